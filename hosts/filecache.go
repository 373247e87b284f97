package hosts

import (
	"sync"
	"time"
)

const filesLast = 400 * time.Millisecond

// fileCache lets those who poll a remote log share a round trip. Running any command empties it,
// so a size is never older than a screen that was read before it.
type fileCache struct {
	mu sync.Mutex
	// era counts the emptyings, so that an answer from before one isn't kept.
	era   int
	since time.Time
	files map[string]*File
}

func (c *fileCache) get(name string) (file *File, era int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if len(c.files) > 0 && time.Since(c.since) > filesLast {
		c.era, c.files = c.era+1, nil
	}
	return c.files[name], c.era
}

func (c *fileCache) put(file *File, era int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	// Two answers can cross, and a log that seems to shrink is read again from its start.
	if other := c.files[file.path]; era != c.era || other != nil && other.size > file.size {
		return
	}
	if c.files == nil {
		c.files, c.since = map[string]*File{}, time.Now()
	}
	c.files[file.path] = file
}

func (c *fileCache) forget() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.era, c.files = c.era+1, nil
}
