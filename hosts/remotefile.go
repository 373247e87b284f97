package hosts

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"
)

const (
	maxRangeBytes = 2_000_000
	readTimeout   = time.Minute
)

// The statuses by which the fixed scripts refuse a path.
const (
	statusMissing = 70 + iota
	statusForbidden
	statusNotFolder
	statusOutside
)

func (a reply) refusal(name string) error {
	switch a.status {
	case 0:
		return nil
	case statusMissing:
		return fmt.Errorf("%s: %w", name, fs.ErrNotExist)
	case statusForbidden:
		return fmt.Errorf("%s: %w", name, fs.ErrPermission)
	case statusNotFolder:
		return ErrNotFolder
	case statusOutside:
		return ErrOutsideHome
	}
	return fmt.Errorf("%s: %s (exit status %d)", name, a.stderr, a.status)
}

// insideScript defines a test of whether the working folder is one of its arguments or below it.
// It compares files, not strings, because macOS ignores case and Unicode normalisation.
const insideScript = `inside() {
	d=$PWD
	while :; do
		for root; do [ "$d" -ef "$root" ] && return 0; done
		[ "$d" = / ] && return 1
		d=${d%/*}; d=${d:-/}
	done
}
`

// logScript admits the file $2 only if it is really inside the folder $1, whatever links lead there.
const logScript = insideScript + `[ -f "$2" ] || exit 70
[ ! -h "$2" ] && [ -r "$2" ] && cd -P -- "${2%/*}" && inside "$1" || exit 71
`

// read runs a read-only script on a path in a readable folder, which it gets as $1.
// It outlasts its caller, so that a failure is either the truth about the path or a link that is down.
func (h *Host) read(ctx context.Context, name, script string, args ...string) ([]byte, error) {
	r := h.remote
	l, err := r.current()
	if err != nil {
		return nil, err
	}
	var roots []string
	if r.Readable != nil {
		roots = r.Readable(h)
	}
	i := slices.IndexFunc(roots, func(root string) bool { return strings.HasPrefix(name, path.Clean(root)+"/") })
	if i < 0 || name != path.Clean(name) {
		return nil, fmt.Errorf("%s is outside the agents' log folders: %w", name, fs.ErrPermission)
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), readTimeout)
	defer cancel()
	answer, err := r.call(ctx, script, slices.Concat([]string{roots[i]}, args)...)
	if errors.Is(err, errSlow) {
		l.drop(errSilent)
		return nil, errSilent
	} else if err != nil {
		return nil, err
	}
	return answer.stdout, answer.refusal(name)
}

func (h *Host) remoteFile(ctx context.Context, name string) (*File, error) {
	file, era := h.remote.files.get(name)
	if file != nil && h.Err() == nil {
		return file, nil
	}
	out, err := h.read(ctx, name, logScript+`echo $(wc -c <"$2") $(date -r "$2" +%s || echo 0)`, name)
	if err != nil {
		return nil, err
	}
	var size, modified int64
	if _, err := fmt.Sscan(string(out), &size, &modified); err != nil {
		return nil, fmt.Errorf("the size of %s: %w", name, err)
	}
	file = &File{host: h, path: name, size: size, modified: h.LocalTime(time.Unix(modified, 0))}
	h.remote.files.put(file, era)
	return file, nil
}

// readRange reads until p is full or the file ends, with a call for each 2 MB.
func (h *Host) readRange(ctx context.Context, name string, p []byte, offset int64) (n int, err error) {
	for n < len(p) {
		want := min(len(p)-n, maxRangeBytes)
		out, err := h.read(ctx, name, logScript+`tail -c "+$3" <"$2" | head -c "$4"`, name, strconv.FormatInt(offset+int64(n)+1, 10), strconv.Itoa(want))
		if err != nil {
			return n, err
		}
		if n += copy(p[n:], out); len(out) < want {
			return n, io.EOF
		}
	}
	return n, nil
}

func (h *Host) remoteGlob(ctx context.Context, dir, pattern string) ([]string, error) {
	// An expanded variable is matched against file names, and nothing in it is run.
	const script = `cd -- "$2" 2>/dev/null || exit 0
IFS=
for f in $3; do [ -e "$f" ] && printf '%s\000' "$f"; done; exit 0`
	dir = path.Clean(dir)
	out, err := h.read(ctx, dir+"/"+pattern, script, dir, pattern)
	var matches []string
	for name := range strings.FieldsFuncSeq(string(out), func(r rune) bool { return r == 0 }) {
		matches = append(matches, path.Join(dir, name))
	}
	slices.Sort(matches)
	return matches, err
}

func (h *Host) remoteTexts(ctx context.Context, dir, pattern string, limit int64) ([][]byte, error) {
	const script = insideScript + `cd -P -- "$2" 2>/dev/null && inside "$1" || exit 0
IFS=
for f in $3; do [ -f "$f" ] && [ ! -h "$f" ] && head -c "$4" <"$f" && printf '\000'; done | head -c "$5"`
	if strings.Contains(pattern, "/") {
		return nil, fmt.Errorf("%s: %w", pattern, fs.ErrInvalid)
	}
	out, err := h.read(ctx, path.Join(dir, pattern), script, dir, pattern, strconv.FormatInt(limit, 10), strconv.Itoa(maxRangeBytes))
	return bytes.FieldsFunc(out, func(r rune) bool { return r == 0 }), err
}
