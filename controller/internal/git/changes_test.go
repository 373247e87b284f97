package git

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/agentdeck/agentdeck/internal/api"
)

func (r repo) changes() api.Changes {
	r.t.Helper()
	return must(r.Changes(r.t.Context(), "", 0))(r.t)
}

// diff returns a file's diff on one line.
func (r repo) diff(path, from string) string {
	r.t.Helper()
	var lines []string
	for _, line := range must(new(Differ).Diff(r.t.Context(), r.Folder, DiffRequest{Path: path, From: from}))(r.t).Lines {
		if line.Kind != api.LineContext && line.Kind != api.LineHunk {
			lines = append(lines, fmt.Sprintf("%s %d:%d %s", line.Kind, line.Old, line.New, line.Text))
		}
	}
	return strings.Join(lines, "|")
}

func TestChangesCoverEveryKindOfFile(t *testing.T) {
	hereAndThere(t, func(t *testing.T, r repo) {
		const awkward = ":(top)[x]* \"한글\"\t\\\n-.txt"
		r.sh(`seq 200 230 >moved.txt; echo bye >gone; printf 'a\0b' >image.bin; echo run >run.sh; echo ignored >.gitignore
			printf 'a\r\n-- b\r\n' >dos.txt; echo '*.txt -diff' >.gitattributes; git add -A; git commit -qm more
			sed 's/^7$/seven/' a.txt >t; mv t a.txt; git mv b.txt c.txt; echo 121 >>c.txt; mv moved.txt by-hand.txt
			rm gone; mkdir gone; echo inner >gone/file; printf 'a\0c' >image.bin; chmod +x run.sh; echo x >ignored
			printf 'a\r\n++ b' >dos.txt; echo staged >staged.txt; git add staged.txt; : >empty
			echo secret >../secret; ln -s ../secret link; git init -q nested; echo x >nested/x; touch .gitignore`)
		must(0, os.WriteFile(filepath.Join(r.Path, awkward), []byte("odd\n"), 0o600))(t)
		want := []api.Change{
			{Path: "a.txt", Kind: api.ChangeModified, Added: 1, Removed: 1},
			{Path: "by-hand.txt", From: "moved.txt", Kind: api.ChangeRenamed},
			{Path: "c.txt", From: "b.txt", Kind: api.ChangeRenamed, Added: 1},
			{Path: "dos.txt", Kind: api.ChangeModified, Added: 1, Removed: 1},
			{Path: "gone", Kind: api.ChangeDeleted, Removed: 1},
			{Path: "image.bin", Kind: api.ChangeModified, Binary: true},
			{Path: "run.sh", Kind: api.ChangeModified},
			{Path: "staged.txt", Kind: api.ChangeAdded, Added: 1},
			{Path: awkward, Kind: api.ChangeUntracked, Added: 1},
			{Path: "empty", Kind: api.ChangeUntracked},
			{Path: "gone/file", Kind: api.ChangeUntracked, Added: 1},
			{Path: "link", Kind: api.ChangeUntracked, Added: 1},
			{Path: "nested", Kind: api.ChangeUntracked, Repository: true},
		}
		if got := r.changes(); !slices.Equal(got.Files, want) || got.Branch != "main" || got.Added != 7 || got.Removed != 3 {
			t.Errorf("got  %+v\nwant %+v", got, want)
		}
		same(t, "an edit", r.diff("a.txt", ""), "removed 7:0 7|added 0:7 seven")
		same(t, "a rename", r.diff("c.txt", "b.txt"), "added 0:22 121")
		same(t, "CRLF", r.diff("dos.txt", ""), "removed 2:0 -- b|added 0:2 ++ b|note 0:0 No newline at end of file")
		same(t, "a file that became a folder", r.diff("gone", ""), "removed 1:0 bye")
		same(t, "a mode", r.diff("run.sh", ""), "note 0:0 Mode changed from 100644 to 100755")
		same(t, "an awkward name", r.diff(awkward, ""), "added 0:1 odd")
		same(t, "a link", r.diff("link", ""), "note 0:0 A symbolic link|added 0:1 ../secret|note 0:0 No newline at end of file")
		same(t, "a binary", must(new(Differ).Diff(t.Context(), r.Folder, DiffRequest{Path: "image.bin"}))(t).Binary, true)
	})
}

func TestChangesStayInsideTheFolder(t *testing.T) {
	r := localRepo(t)
	r.sh(`mkdir -p sub/dir ../outside; echo 1 >sub/dir/f; git add -A; git commit -qm sub
		echo 2 >>a.txt; echo new >new.txt; echo new >sub/new.txt; echo secret >../outside/f; rm -r sub/dir; ln -s ../../outside sub/dir`)
	sub := r.at(r.Path + "/sub")
	var paths []string
	for _, file := range sub.changes().Files {
		paths = append(paths, file.Path)
	}
	same(t, "the files", strings.Join(paths, " "), "dir/f dir new.txt")
	same(t, "a file behind a link", sub.diff("dir/f", ""), "removed 1:0 1")
	for _, path := range []string{"../a.txt", r.Path + "/a.txt", "", ".", "a\x00b"} {
		_, err := new(Differ).Diff(t.Context(), sub.Folder, DiffRequest{Path: path})
		wantRefusal(t, err, "inside this folder")
	}

	r.sh(`git config core.worktree "$HOME/outside"`)
	same(t, "a repository that points elsewhere", r.changes().Git, false)
	r.sh(`mv sub real; ln -s ../outside sub`)
	_, err := sub.Changes(t.Context(), "", 0)
	wantRefusal(t, err, "replaced by a link")
}

func TestChangesOfUnusualRepositories(t *testing.T) {
	r := localRepo(t)
	for name, script := range map[string]string{
		"unborn":   `git init -q .; seq 2 >f`,
		"sha256":   `git init -q --object-format=sha256 .; seq 2 >f`,
		"split":    `git clone -q "$source" .; git update-index --split-index; seq 2 >f`,
		"shallow":  `git clone -q --depth 1 "file://$source" .; git checkout -q --detach; seq 2 >f`,
		"sparse":   `git clone -q "$source" .; git sparse-checkout set --no-cone /a.txt; seq 2 >f`,
		"autocrlf": `git clone -q -c core.autocrlf=true "$source" .; touch a.txt; seq 2 >f`,
		"excludes": `git clone -q "$source" .; echo x >~/excl; git config core.excludesFile '~/excl'; echo y >.git/info/exclude; touch x y; seq 2 >f`,
	} {
		r.sh(`source=$PWD; mkdir ../` + name + `; cd ../` + name + `; ` + script)
		got := r.at(filepath.Join(r.home, name)).changes().Files
		if !slices.Equal(got, []api.Change{{Path: "f", Kind: api.ChangeUntracked, Added: 2}}) {
			t.Errorf("%s: got %+v", name, got)
		}
	}
	same(t, "no repository", r.at(r.home).changes().Git, false)
	r.sh(`git switch -qc other; echo x >a.txt; git commit -qam x; git switch -q main; echo y >a.txt; git commit -qam y; git merge other || true`)
	same(t, "a conflict", r.changes().Files[0], api.Change{Path: "a.txt", Kind: api.ChangeConflicted, Added: 4})
}

func TestALongDiffIsPagedFromOneVersion(t *testing.T) {
	r := localRepo(t)
	r.sh(`seq 50000 >long.txt; head -c 100000 /dev/zero | tr '\0' x >wide.txt`)
	var differ Differ
	request := DiffRequest{Path: "long.txt"}
	first := must(differ.Diff(t.Context(), r.Folder, request))(t)
	same(t, "the total", first.Total, 50_001)
	r.sh(`echo changed >long.txt`)
	request.Version = first.Version
	for request.Offset = 1; request.Offset < first.Total; request.Offset += api.PageDiffLines {
		lines := must(differ.Diff(t.Context(), r.Folder, request))(t).Lines
		same(t, "a page's length", len(lines), api.PageDiffLines)
		same(t, "a page's first line", lines[0], api.DiffLine{Kind: api.LineAdded, New: request.Offset, Text: strconv.Itoa(request.Offset)})
	}
	_, err := new(Differ).Diff(t.Context(), r.Folder, request)
	wantRefusal(t, err, "has changed")
	wide := must(differ.Diff(t.Context(), r.Folder, DiffRequest{Path: "wide.txt"}))(t).Lines[1]
	same(t, "a clipped line", wide.Clipped && len(wide.Text) == longestLine, true)
}

func TestAFloodOfUntrackedFilesIsListedButNotRead(t *testing.T) {
	r := localRepo(t)
	r.sh(`echo 21 >>b.txt; mkdir 0; cd 0; for i in $(seq 1000 2199); do echo $i >$i; done`)
	first, last := r.changes(), must(r.Changes(t.Context(), "", 1200))(t)
	same(t, "the first page", fmt.Sprint(first.Total, len(first.Files), first.Added, " ", first.Files[0].Path), "1201 200 1001 b.txt")
	same(t, "the last file", last.Files[0], api.Change{Path: "0/2199", Kind: api.ChangeUntracked, Uncounted: true})
	same(t, "its diff", r.diff("0/2199", ""), "added 0:1 2199")
}
