package files

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"syscall"

	"github.com/agentdeck/agentdeck/internal/api"
)

// local is a root on this computer. os.Root keeps every path inside it, even while links are being swapped.
type local string

func (l local) root() (*os.Root, error) {
	root, err := os.OpenRoot(string(l))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, errNoRoot
	} else if err != nil {
		return nil, err
	}
	// OpenRoot itself follows links.
	resolved, _ := filepath.EvalSymlinks(string(l))
	named, _ := os.Lstat(string(l))
	if opened, _ := root.Stat("."); resolved != string(l) || !os.SameFile(opened, named) {
		return nil, errors.Join(errNoRoot, root.Close())
	}
	return root, nil
}

// openIn opens a plain file or a folder. It doesn't wait for the other end of a pipe.
func openIn(root *os.Root, name string) (*os.File, fs.FileInfo, error) {
	file, err := root.OpenFile(name, os.O_RDONLY|syscall.O_NONBLOCK|syscall.O_NOCTTY, 0)
	switch {
	case errors.Is(err, syscall.ENXIO), errors.Is(err, syscall.EOPNOTSUPP):
		return nil, nil, errSpecial
	case err != nil && !errors.As(err, new(syscall.Errno)):
		// Package os doesn't export its error for an escape, which is the only one that isn't the system's.
		return nil, nil, errOutside
	case err != nil:
		return nil, nil, err
	}
	info, err := file.Stat()
	if err == nil && !info.IsDir() && !info.Mode().IsRegular() {
		err = errSpecial
	}
	if err != nil {
		return nil, nil, errors.Join(err, file.Close())
	}
	return file, info, nil
}

func (l local) open(_ context.Context, name string) (io.ReadCloser, int64, error) {
	root, err := l.root()
	if err != nil {
		return nil, 0, err
	}
	defer root.Close()
	file, info, err := openIn(root, name)
	if err != nil {
		return nil, 0, err
	}
	if info.IsDir() {
		return nil, 0, errors.Join(errFolder, file.Close())
	}
	return file, info.Size(), nil
}

func (l local) list(ctx context.Context, name string, deep bool) (api.Listing, error) {
	root, err := l.root()
	if err != nil {
		return api.Listing{}, err
	}
	defer root.Close()
	listing := api.Listing{Kind: api.EntryFolder}
	// Breadth first, so that a search which is cut short has seen the nearest names.
	for queue := []string{"."}; len(queue) > 0 && !listing.Partial; queue = queue[1:] {
		folder := queue[0]
		file, info, err := openIn(root, path.Join(name, folder))
		if err != nil && folder == "." {
			return api.Listing{}, err
		} else if err != nil {
			continue
		}
		if !info.IsDir() && folder == "." {
			return api.Listing{Kind: api.EntryFile, Size: info.Size()}, file.Close()
		}
		entries, _ := file.ReadDir(maxNames - len(listing.Entries)) // what could be read is still worth showing
		if err := errors.Join(ctx.Err(), file.Close()); err != nil {
			return api.Listing{}, err
		}
		for _, entry := range entries {
			// remote.sh skips the same two.
			if deep && (entry.Name() == ".git" || entry.Name() == "node_modules") {
				continue
			}
			found := api.Entry{Path: path.Join(folder, entry.Name()), Kind: kindOf(entry)}
			if listing.Entries = append(listing.Entries, found); deep && entry.IsDir() {
				queue = append(queue, found.Path)
			}
		}
		listing.Partial = len(listing.Entries) >= maxNames
	}
	return listing, nil
}

func kindOf(entry fs.DirEntry) api.EntryKind {
	switch {
	case entry.IsDir():
		return api.EntryFolder
	case entry.Type()&fs.ModeSymlink != 0:
		return api.EntryLink
	}
	return api.EntryFile
}
