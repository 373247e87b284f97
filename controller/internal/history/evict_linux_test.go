package history

import (
	"errors"
	"os"
	"testing"

	"golang.org/x/sys/unix"
)

// evict takes the files' contents out of the page cache. Their names and sizes stay cached.
func evict(b *testing.B, paths []string) {
	for _, path := range paths {
		file, err := os.Open(path)
		if err == nil {
			err = errors.Join(unix.Fdatasync(int(file.Fd())), unix.Fadvise(int(file.Fd()), 0, 0, unix.FADV_DONTNEED), file.Close())
		}
		if err != nil {
			b.Fatal(err)
		}
	}
}
