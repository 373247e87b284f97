package hosts

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
)

// The reasons that a path can't be a session's folder, besides fs.ErrNotExist and fs.ErrPermission.
var (
	ErrOutsideHome = errors.New("outside the home folder")
	ErrNotFolder   = errors.New("not a folder")
)

// Folder is one folder inside another.
type Folder struct {
	Name string
	// Git is true for the top of a git repository or worktree.
	Git bool
}

// ResolveFolder returns the real path of a folder that is home or below it, after symlinks.
// A path that is relative or starts with ~ is taken from home.
func (h *Host) ResolveFolder(ctx context.Context, path string) (string, error) {
	path = fromHome(h.Home(), path)
	if h.remote != nil {
		return h.inFolder(ctx, path, `printf %s "$PWD"`)
	}
	resolved, err := filepath.EvalSymlinks(path)
	if errors.Is(err, syscall.ENOTDIR) {
		return "", ErrNotFolder
	}
	if err != nil {
		return "", err
	}
	if !h.holds(resolved) {
		return "", ErrOutsideHome
	}
	// The trailing dot also asks for the right to enter it.
	if _, err := os.Stat(resolved + "/."); errors.Is(err, syscall.ENOTDIR) {
		return "", ErrNotFolder
	} else if err != nil {
		return "", err
	}
	return resolved, nil
}

func fromHome(home, path string) string {
	if path == "~" || strings.HasPrefix(path, "~/") {
		path = strings.TrimLeft(path[1:], "/")
	}
	if filepath.IsAbs(path) {
		return path
	}
	// Not Join, which would apply ".." before the symlinks that precede it.
	return home + "/" + path
}

// holds compares files, not strings, because macOS ignores case and Unicode normalisation.
func (h *Host) holds(path string) bool {
	home, err := os.Stat(h.Home())
	if err != nil {
		return false
	}
	for ; ; path = filepath.Dir(path) {
		if info, err := os.Stat(path); err == nil && os.SameFile(info, home) {
			return true
		}
		if path == filepath.Dir(path) {
			return false
		}
	}
}

// Folders lists at most limit of the folders in dir that ResolveFolder would accept, by name, with hidden ones last.
func (h *Host) Folders(ctx context.Context, dir string, limit int) ([]Folder, error) {
	if h.remote != nil {
		return h.remoteFolders(ctx, dir, limit)
	}
	type listing struct {
		folders []Folder
		err     error
	}
	// macOS blocks a listing for as long as its privacy dialog is open.
	done := make(chan listing, 1)
	go func() {
		folders, err := h.folders(ctx, dir, limit)
		done <- listing{folders, err}
	}()
	select {
	case result := <-done:
		return result.folders, result.err
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func (h *Host) folders(ctx context.Context, dir string, limit int) ([]Folder, error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	var folders []Folder
	for _, entry := range entries {
		if entry.Type()&fs.ModeSymlink != 0 {
			if _, err := h.ResolveFolder(ctx, filepath.Join(dir, entry.Name())); err != nil {
				continue
			}
		} else if !entry.IsDir() {
			continue
		}
		folders = append(folders, Folder{Name: entry.Name()})
	}
	slices.SortStableFunc(folders, func(a, b Folder) int { return cmp.Compare(sortKey(a.Name), sortKey(b.Name)) })
	folders = folders[:min(len(folders), limit)]
	for i := range folders {
		_, err := os.Stat(filepath.Join(dir, folders[i].Name, ".git"))
		folders[i].Git = err == nil
	}
	return folders, nil
}

func sortKey(name string) string {
	if strings.HasPrefix(name, ".") {
		return "1" + strings.ToLower(name)
	}
	return "0" + strings.ToLower(name)
}
