//go:build !linux

package tmux

import "os"

// pollable leaves the terminal blocking, as the pty package made it: polling one has been tried on Linux only.
func pollable(terminal *os.File) *os.File { return terminal }
