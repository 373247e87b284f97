//go:build !linux

package history

import "testing"

// evict does nothing where only root can empty the page cache, so there "cold" means only a new process.
func evict(*testing.B, []string) {}
