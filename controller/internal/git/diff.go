package git

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"io/fs"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/agentdeck/agentdeck/internal/api"
)

const (
	longestLine = 2000
	keptPatches = 4
)

// DiffRequest names a page of one file's diff.
type DiffRequest struct {
	// Base is as for Changes.
	Base string
	// From is the file's path before a rename.
	Path, From string
	Offset     int
	// Version is that of an earlier page, if there was one.
	Version string
}

// Differ keeps the last few long patches, so that turning a page runs nothing. The zero Differ is ready.
type Differ struct {
	mu   sync.Mutex
	kept []patch
}

type patch struct{ version, text string }

// Diff returns a page of a file's diff.
func (d *Differ) Diff(ctx context.Context, f Folder, request DiffRequest) (api.Diff, error) {
	p, kept := d.find(request.Version)
	if !kept {
		specs, err := pathspecs(request.Path, request.From)
		if err != nil {
			return api.Diff{}, err
		}
		r, err := f.look(ctx, "diff", append([]string{request.Base}, specs...)...)
		if err != nil {
			return api.Diff{}, err
		}
		if p = (patch{version: digest(r.body), text: r.body}); request.Version != "" && request.Version != p.version {
			return api.Diff{}, api.Errorf(api.CodeConflict, "The file has changed since this diff was opened; refresh it.")
		}
	}
	diff := p.page(request.Offset)
	if !kept && diff.Total > api.PageDiffLines {
		d.keep(p)
	}
	return diff, nil
}

func (d *Differ) find(version string) (patch, bool) {
	d.mu.Lock()
	defer d.mu.Unlock()
	for _, p := range d.kept {
		if p.version == version {
			return p, true
		}
	}
	return patch{}, false
}

func (d *Differ) keep(p patch) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.kept = append(slices.DeleteFunc(d.kept, func(other patch) bool { return other.version == p.version }), p)
	d.kept = slices.Delete(d.kept, 0, max(0, len(d.kept)-keptPatches))
}

func digest(parts ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	return hex.EncodeToString(sum[:12])
}

// pathspecs match exactly these files. A literal pathspec would also match all that is in a folder of that name, so each
// is a pattern, with every character escaped.
func pathspecs(path, from string) (specs []string, err error) {
	names := []string{path}
	if from != "" {
		names = append(names, from)
	}
	for _, name := range names {
		if !fs.ValidPath(name) || name == "." || strings.Contains(name, "\x00") {
			return nil, api.Errorf(api.CodeBadRequest, "A diff needs the path of a file inside this folder.")
		}
		spec := []byte(":(glob)")
		for _, b := range []byte(name) {
			if b != '/' && b < 0x80 {
				spec = append(spec, '\\')
			}
			spec = append(spec, b)
		}
		specs = append(specs, string(spec))
	}
	return specs, nil
}

var hunkHeader = regexp.MustCompile(`^@@ -(\d+)(?:,\d+)? \+(\d+)(?:,\d+)? @@`)

// page numbers every line, and holds on to only those of one page.
func (p patch) page(offset int) api.Diff {
	diff := api.Diff{Lines: []api.DiffLine{}, Version: p.version}
	add := func(line api.DiffLine) {
		if diff.Total >= offset && len(diff.Lines) < api.PageDiffLines {
			line.Text, line.Clipped = clip(line.Text, longestLine)
			diff.Lines = append(diff.Lines, line)
		}
		diff.Total++
	}
	var before, after int
	var inHunk bool
	var oldMode string
	for line := range strings.Lines(p.text) {
		line = strings.TrimSuffix(strings.TrimSuffix(line, "\n"), "\r")
		switch {
		case line == "":
		case line[0] == '@':
			if numbers := hunkHeader.FindStringSubmatch(line); numbers != nil {
				before, _ = strconv.Atoi(numbers[1])
				after, _ = strconv.Atoi(numbers[2])
				inHunk = true
				add(api.DiffLine{Kind: api.LineHunk, Text: line})
			}
		case inHunk && line[0] == ' ':
			add(api.DiffLine{Kind: api.LineContext, Old: before, New: after, Text: line[1:]})
			before, after = before+1, after+1
		case inHunk && line[0] == '-':
			add(api.DiffLine{Kind: api.LineRemoved, Old: before, Text: line[1:]})
			before++
		case inHunk && line[0] == '+':
			add(api.DiffLine{Kind: api.LineAdded, New: after, Text: line[1:]})
			after++
		case line[0] == '\\':
			add(api.DiffLine{Kind: api.LineNote, Text: strings.TrimPrefix(line, `\ `)})
		case strings.HasPrefix(line, "Binary files "):
			diff.Binary = true
		case strings.HasPrefix(line, "old mode "):
			oldMode = strings.TrimPrefix(line, "old mode ")
		case strings.HasPrefix(line, "new mode "):
			add(api.DiffLine{Kind: api.LineNote, Text: "Mode changed from " + oldMode + " to " + strings.TrimPrefix(line, "new mode ")})
		case line == "new file mode 120000":
			add(api.DiffLine{Kind: api.LineNote, Text: "A symbolic link"})
		default:
			inHunk = false
		}
	}
	return diff
}
