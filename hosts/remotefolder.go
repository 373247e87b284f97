package hosts

import (
	"cmp"
	"context"
	"slices"
	"strings"
)

// enterScript enters the folder $1, if it is really inside $2 or $3.
const enterScript = insideScript + `[ -e "$1" ] || exit 70
[ -d "$1" ] || exit 72
cd -P -- "$1" || exit 71
inside "$2" "$3" || exit 73
`

func (h *Host) inFolder(ctx context.Context, dir, script string) (string, error) {
	answer, err := h.remote.call(ctx, enterScript+script, dir, h.Home(), fromHome(h.Home(), h.remote.Workspace))
	if err != nil {
		return "", err
	}
	return string(answer.stdout), answer.refusal(dir)
}

func (h *Host) remoteFolders(ctx context.Context, dir string, limit int) ([]Folder, error) {
	// A slash is the one character that no name holds.
	const script = `[ -r . ] || exit 71
for f in * .[!.]* ..?*; do
	[ -d "./$f" ] || continue
	[ ! -h "./$f" ] || (cd -P -- "./$f" && inside "$2" "$3") || continue
	if [ -e "./$f/.git" ]; then printf 'g%s/' "$f"; else printf 'f%s/' "$f"; fi
done`
	out, err := h.inFolder(ctx, dir, script)
	if err != nil {
		return nil, err
	}
	var folders []Folder
	for entry := range strings.FieldsFuncSeq(out, func(r rune) bool { return r == '/' }) {
		folders = append(folders, Folder{Name: entry[1:], Git: entry[0] == 'g'})
	}
	slices.SortStableFunc(folders, func(a, b Folder) int { return cmp.Compare(sortKey(a.Name), sortKey(b.Name)) })
	return folders[:min(len(folders), limit)], nil
}
