package files

import (
	"bytes"
	"context"
	_ "embed"
	"fmt"
	"io"
	"io/fs"
	"strconv"
	"strings"

	"github.com/agentdeck/agentdeck/hosts"
	"github.com/agentdeck/agentdeck/internal/api"
)

//go:embed remote.sh
var remoteScript string

const (
	maxListingBytes = 16 << 20
	// chunkBytes keeps one download from holding a host's shared link for long.
	chunkBytes = 1 << 20
)

// remote is a root on a host that has only a shell and the usual tools.
type remote Root

type remoteAnswer struct {
	folder bool
	size   int64
	data   []byte
}

func (r remote) ask(ctx context.Context, name, action string, offset, count int64) (remoteAnswer, error) {
	out, err := r.Host.Run(ctx, hosts.Command{Argv: []string{
		"/bin/sh", "-c", remoteScript, "sh", r.Path, name, action, strconv.FormatInt(offset+1, 10), strconv.FormatInt(count, 10),
	}})
	if err != nil {
		return remoteAnswer{}, err
	}
	first, data, _ := bytes.Cut(out, []byte("\n"))
	word, digits, _ := strings.Cut(string(first), " ")
	switch word {
	case "folder":
		return remoteAnswer{folder: true, data: data}, nil
	case "file":
		size, err := strconv.ParseInt(digits, 10, 64)
		return remoteAnswer{size: size, data: data}, err
	case "missing":
		err = fs.ErrNotExist
	case "forbidden":
		err = fs.ErrPermission
	case "outside":
		err = errOutside
	case "special":
		err = errSpecial
	case "noroot":
		err = errNoRoot
	default:
		err = fmt.Errorf("the host answered %.40q", first)
	}
	return remoteAnswer{}, err
}

func (r remote) list(ctx context.Context, name string, deep bool) (api.Listing, error) {
	action := "list"
	if deep {
		action = "search"
	}
	answer, err := r.ask(ctx, name, action, 0, maxListingBytes)
	if err != nil || !answer.folder {
		return api.Listing{Kind: api.EntryFile, Size: answer.size}, err
	}
	listing := api.Listing{Kind: api.EntryFolder}
	kinds := []api.EntryKind{api.EntryFolder, api.EntryLink, api.EntryFile}
	for rest := string(answer.data); len(kinds) > 0; {
		entry, after, whole := strings.Cut(rest, "\x00")
		if rest = after; !whole || len(listing.Entries) == maxNames {
			listing.Partial = true
			break
		}
		if entry == "" {
			kinds = kinds[1:]
		} else {
			listing.Entries = append(listing.Entries, api.Entry{Path: strings.TrimPrefix(entry, "./"), Kind: kinds[0]})
		}
	}
	return listing, nil
}

func (r remote) open(ctx context.Context, name string) (io.ReadCloser, int64, error) {
	answer, err := r.ask(ctx, name, "read", 0, chunkBytes)
	if err == nil && answer.folder {
		err = errFolder
	}
	next := func(offset int64) ([]byte, error) {
		more, err := r.ask(ctx, name, "read", offset, chunkBytes)
		if err == nil && len(more.data) == 0 {
			err = io.ErrUnexpectedEOF
		}
		return more.data, err
	}
	return io.NopCloser(&chunks{pending: answer.data, size: answer.size, next: next}), answer.size, err
}

// chunks reads a remote file, a call at a time.
type chunks struct {
	pending      []byte
	offset, size int64
	next         func(offset int64) ([]byte, error)
}

func (c *chunks) Read(p []byte) (n int, err error) {
	if c.offset >= c.size {
		return 0, io.EOF
	}
	if len(c.pending) == 0 {
		if c.pending, err = c.next(c.offset); err != nil {
			return 0, err
		}
	}
	n = copy(p, c.pending)
	c.pending, c.offset = c.pending[n:], c.offset+int64(n)
	return n, nil
}
