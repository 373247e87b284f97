// Package files lists, searches and reads what is inside one folder on any host, and nothing outside it.
package files

import (
	"cmp"
	"context"
	"errors"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"
	"syscall"
	"time"

	"golang.org/x/text/unicode/norm"

	"github.com/agentdeck/agentdeck/hosts"
	"github.com/agentdeck/agentdeck/internal/api"
)

const (
	// maxNames bounds the names that one listing or search looks at.
	maxNames    = 300_000
	listTimeout = 25 * time.Second
)

var (
	errOutside = api.Errorf(api.CodeBadRequest, "That path leads outside this folder.")
	errSpecial = api.Errorf(api.CodeBadRequest, "That is neither a plain file nor a folder.")
	errFolder  = api.Errorf(api.CodeBadRequest, "That is a folder, not a file.")
	errNoRoot  = api.Errorf(api.CodeNotFound, "The folder is gone, or has been replaced by a link.")
)

// Root is a folder. Path is its real path.
type Root struct {
	Host *hosts.Host
	Path string
}

// tree is how a root is reached. Names are clean and relative.
type tree interface {
	// list returns a file's size, or a folder's entries by their paths from it. deep includes those further down.
	list(ctx context.Context, name string, deep bool) (api.Listing, error)
	open(ctx context.Context, name string) (content io.ReadCloser, size int64, err error)
}

func (r Root) tree() tree {
	if r.Host.IsRemote() {
		return remote(r)
	}
	return local(r.Path)
}

// relative checks how a path is spelled. Where it leads is checked as it is opened.
func (r Root) relative(name string) (string, error) {
	if name = path.Clean(name); path.IsAbs(name) {
		rest, inside := strings.CutPrefix(name+"/", strings.TrimSuffix(r.Path, "/")+"/")
		if !inside {
			return "", errOutside
		}
		name = path.Clean(rest)
	}
	if !fs.ValidPath(name) || strings.Contains(name, "\x00") {
		return "", errOutside
	}
	return name, nil
}

// List describes a file, or returns a page of a folder with its folders first. With a query, the page is of everything
// below the folder whose name has that text; or whose path has, if the text has a slash.
func (r Root) List(ctx context.Context, name, query string, offset int) (api.Listing, error) {
	name, err := r.relative(name)
	if err != nil {
		return api.Listing{}, err
	}
	ctx, cancel := context.WithTimeout(ctx, listTimeout)
	defer cancel()
	query = fold(strings.TrimSpace(query))
	listing, err := r.tree().list(ctx, name, query != "")
	if err != nil {
		return api.Listing{}, explain(err)
	}
	if name != "." {
		listing.Path = name
	}
	listing.Office = listing.Kind == api.EntryFile && isOffice(name)
	found := arrange(listing.Entries, query)
	listing.Entries, listing.Total = []api.Entry{}, len(found)
	for _, entry := range found[min(offset, len(found)):min(offset+api.PageFiles, len(found))] {
		listing.Entries = append(listing.Entries, api.Entry{Path: path.Join(name, entry.Path), Kind: entry.Kind})
	}
	return listing, nil
}

// fold evens out case, and the decomposed letters in which macOS programs often save names.
func fold(text string) string { return norm.NFC.String(strings.ToLower(text)) }

type sortedEntry struct {
	api.Entry
	key string
}

func arrange(entries []api.Entry, query string) (found []sortedEntry) {
	for _, entry := range entries {
		key := fold(entry.Path)
		subject := key
		if !strings.Contains(query, "/") {
			subject = path.Base(key)
		}
		if !strings.Contains(subject, query) {
			continue
		}
		if entry.Kind == api.EntryFolder {
			key = "\x00" + key
		}
		found = append(found, sortedEntry{entry, key})
	}
	slices.SortFunc(found, func(a, b sortedEntry) int {
		return cmp.Or(strings.Compare(a.key, b.key), strings.Compare(a.Path, b.Path))
	})
	return found
}

// Open returns the first limit bytes of a file. With a negative limit it returns all of it, or refuses one that is too large.
func (r Root) Open(ctx context.Context, name string, limit int64) (io.ReadCloser, error) {
	content, size, err := r.open(ctx, name)
	if err != nil {
		return nil, err
	}
	if limit >= 0 {
		size = min(size, limit)
	}
	if size > api.MaxFileBytes {
		return nil, errors.Join(api.Errorf(api.CodeTooLarge, "The file is larger than the limit of %d MB.", api.MaxFileBytes>>20), content.Close())
	}
	return struct {
		io.Reader
		io.Closer
	}{io.LimitReader(content, size), content}, nil
}

func (r Root) open(ctx context.Context, name string) (io.ReadCloser, int64, error) {
	name, err := r.relative(name)
	if err != nil {
		return nil, 0, err
	}
	content, size, err := r.tree().open(ctx, name)
	return content, size, explain(err)
}

func explain(err error) error {
	switch {
	case errors.Is(err, fs.ErrNotExist), errors.Is(err, syscall.ENOTDIR), errors.Is(err, syscall.ELOOP), errors.Is(err, syscall.ENAMETOOLONG):
		return api.Errorf(api.CodeNotFound, "There is no such file or folder.")
	case errors.Is(err, fs.ErrPermission):
		return api.Errorf(api.CodeBadRequest, "That can't be read; check its permissions.")
	case errors.Is(err, context.DeadlineExceeded):
		return api.Errorf(api.CodeUnavailable, "Reading the folder took too long; try one further down.")
	}
	return err
}
