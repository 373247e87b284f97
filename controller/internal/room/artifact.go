package room

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/agentdeck/agentdeck/controller/internal/files"
	"github.com/agentdeck/agentdeck/controller/internal/git"
	"github.com/agentdeck/agentdeck/hosts"
	"github.com/agentdeck/agentdeck/internal/api"
)

const (
	gatherLimit = 30 * time.Second
	namedFiles  = 50
	longestPath = 400
	// clockSlack allows for file systems and hosts that keep whole seconds.
	clockSlack = time.Second
)

// pathShapes match a path in backticks, quotes or a link, which may have spaces; a bare one; and the ASCII part of a
// bare one, since Korean and Chinese put no space after it.
var pathShapes = []*regexp.Regexp{
	regexp.MustCompile("[`\"“「(]([^`\"“”「」()\\n]+?)(?::\\d+)*[`\"”」)]"),
	regexp.MustCompile(`([\pL\pN\pM_./~@+-]*\.[A-Za-z0-9]+)`),
	regexp.MustCompile(`([\w./~@+-]*\.[A-Za-z0-9]+)`),
}

// namedPaths returns what looks like a file's name in a message. Only looking can tell.
func namedPaths(text string) (paths []string) {
	for _, shape := range pathShapes {
		for _, match := range shape.FindAllStringSubmatch(text, namedFiles) {
			if len(match[1]) <= longestPath && !slices.Contains(paths, match[1]) {
				paths = append(paths, match[1])
			}
		}
	}
	return paths
}

// gather returns the files in a member's folder that were written since then, among those that its message names and
// those that git shows as changed. A file that can't be looked at is left out.
func (m *Manager) gather(ctx context.Context, member api.Session, said string, since time.Time) (found []api.Artifact) {
	ctx, cancel := context.WithTimeout(ctx, gatherLimit)
	defer cancel()
	host, err := m.Sessions.Connected(ctx, member.Host)
	if err != nil {
		return nil
	}
	review, err := m.Review(member.ID)
	if err != nil {
		return nil
	}
	var paths []string
	for _, name := range namedPaths(said) {
		if rest, inHome := strings.CutPrefix(name, "~/"); inHome {
			name = path.Join(host.Home(), rest)
		} else if !path.IsAbs(name) {
			name = path.Join(member.Cwd, name)
		}
		paths = append(paths, path.Clean(name))
	}
	changes, _ := git.Folder{Host: host, Path: review.Root}.Changes(ctx, cmp.Or(review.Worktree, &api.Worktree{}).Base, 0)
	for _, change := range changes.Files {
		paths = append(paths, path.Join(review.Root, change.Path))
	}
	slices.Sort(paths)
	for _, file := range measure(ctx, host, slices.Compact(paths)) {
		if file.UpdatedAt.After(since.Add(-clockSlack)) && canOpen(ctx, files.Root{Host: host, Path: review.Root}, file.Path) {
			file.Name, file.Host, file.Session = strings.TrimPrefix(file.Path, review.Root+"/"), member.Host, member.ID
			found = append(found, file)
		}
	}
	return found
}

// measureScript prints the place among its arguments, the size and the time of each that is a plain file.
const measureScript = `n=0; for f; do [ -f "$f" ] && echo $n $(wc -c <"$f") $(date -r "$f" +%s); n=$((n+1)); done; true`

// measure returns the path, size and time of those of the absolute paths that are plain files.
func measure(ctx context.Context, host *hosts.Host, paths []string) (found []api.Artifact) {
	if !host.IsRemote() {
		for _, name := range paths {
			if file, err := host.File(ctx, name); err == nil {
				found = append(found, api.Artifact{Path: name, Size: file.Size(), UpdatedAt: file.ModTime().UTC()})
			}
		}
		return found
	}
	out, _ := host.Run(ctx, hosts.Command{Argv: append([]string{"/bin/sh", "-c", measureScript, "sh"}, paths...)})
	for line := range strings.Lines(string(out)) {
		var n, size, seconds int64
		if _, err := fmt.Sscan(line, &n, &size, &seconds); err == nil && n >= 0 && n < int64(len(paths)) {
			found = append(found, api.Artifact{Path: paths[n], Size: size, UpdatedAt: host.LocalTime(time.Unix(seconds, 0)).UTC()})
		}
	}
	return found
}

// canOpen asks as the Files panel will, which refuses a path or a link that leads outside.
func canOpen(ctx context.Context, root files.Root, name string) bool {
	content, err := root.Open(ctx, name, 0)
	if err == nil {
		_ = content.Close() // nothing was written
	}
	return err == nil
}

// collect adds a member's files to the room's list.
func (l *ledger) collect(session string, found []api.Artifact) error {
	author := l.memberWith(session)
	if author == nil || len(found) == 0 {
		return nil
	}
	list, _, err := artifactTable.Get(l.tx, l.ID)
	if err != nil {
		return err
	}
	for _, file := range found {
		if i := slices.IndexFunc(list, func(known api.Artifact) bool { return known.Host == file.Host && known.Path == file.Path }); i >= 0 {
			if list[i].UpdatedAt.Equal(file.UpdatedAt) {
				continue // naming another member's file is not writing it
			}
			file.Authors = list[i].Authors
			list = slices.Delete(list, i, i+1)
		}
		if !slices.Contains(file.Authors, author.Name) {
			file.Authors = append(file.Authors, author.Name)
		}
		list = append(list, file)
	}
	slices.SortStableFunc(list, func(a, b api.Artifact) int { return b.UpdatedAt.Compare(a.UpdatedAt) })
	return artifactTable.Put(l.tx, l.ID, list[:min(len(list), api.MaxRoomArtifacts)])
}

// Artifacts returns the files that a room's members have written, newest first.
func (m *Manager) Artifacts(room, caller string) ([]api.Artifact, error) {
	r, err := m.Get(room, caller)
	if err != nil {
		return nil, err
	}
	list := []api.Artifact{}
	err = m.read(r.ID, func(l *ledger) error {
		stored, _, err := artifactTable.Get(l.tx, l.ID)
		list = append(list, stored...)
		return err
	})
	return list, err
}
