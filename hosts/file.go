package hosts

import (
	"context"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"time"
)

// File is a regular file as it was when it was looked up. It holds no descriptor, so it needs no closing.
type File struct {
	// host is nil for a file on this computer.
	host     *Host
	path     string
	size     int64
	modified time.Time
}

// File looks up a regular file.
func (h *Host) File(ctx context.Context, path string) (*File, error) {
	if h.remote != nil {
		return h.remoteFile(ctx, path)
	}
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() {
		return nil, fmt.Errorf("%s is not a regular file", path)
	}
	return &File{path: path, size: info.Size(), modified: info.ModTime()}, nil
}

// Size returns the file's length when it was looked up.
func (f *File) Size() int64 { return f.size }

// ModTime returns when the file was last written, as of the same moment.
func (f *File) ModTime() time.Time { return f.modified }

// ReadAt implements io.ReaderAt.
func (f *File) ReadAt(p []byte, offset int64) (int, error) {
	if f.host != nil {
		return f.host.readRange(context.Background(), f.path, p, offset)
	}
	file, err := os.Open(f.path)
	if err != nil {
		return 0, err
	}
	defer file.Close()
	return file.ReadAt(p, offset)
}

// ReadHead returns a file's first bytes, up to limit.
func (h *Host) ReadHead(ctx context.Context, path string, limit int64) ([]byte, error) {
	if h.remote != nil && limit <= maxRangeBytes {
		return h.read(ctx, path, logScript+`head -c "$3" <"$2"`, path, strconv.FormatInt(limit, 10))
	}
	file, err := h.File(ctx, path)
	if err != nil {
		return nil, err
	}
	head := make([]byte, min(limit, file.size))
	_, err = io.ReadFull(io.NewSectionReader(file, 0, file.size), head)
	return head, err
}

// Glob returns the sorted paths under dir that match pattern. Only the pattern is special: dir is taken literally.
func (h *Host) Glob(ctx context.Context, dir, pattern string) ([]string, error) {
	if h.remote != nil {
		return h.remoteGlob(ctx, dir, pattern)
	}
	matches, err := fs.Glob(os.DirFS(dir), pattern)
	for i, match := range matches {
		matches[i] = filepath.Join(dir, match)
	}
	return matches, err
}

// ReadTexts returns the start, up to limit, of each text file in dir that matches pattern. On a remote host that is
// one round trip, and at most 2 MB.
func (h *Host) ReadTexts(ctx context.Context, dir, pattern string, limit int64) (texts [][]byte, err error) {
	if h.remote != nil {
		return h.remoteTexts(ctx, dir, pattern, limit)
	}
	paths, err := h.Glob(ctx, dir, pattern)
	for _, path := range paths {
		if text, err := h.ReadHead(ctx, path, limit); err == nil && len(text) > 0 {
			texts = append(texts, text)
		}
	}
	return texts, err
}
