package git

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/agentdeck/agentdeck/internal/api"
)

const (
	listedUntracked = 200_000
	// countedUntracked keeps a forgotten node_modules from being read whole.
	countedUntracked = 1000
	submoduleMode    = "160000"
)

// Changes returns a page of the files in the folder that differ from the last commit.
// With a base, they are compared with where HEAD parted from that branch instead.
func (f Folder) Changes(ctx context.Context, base string, offset int) (api.Changes, error) {
	r, err := f.look(ctx, "changes", base, strconv.Itoa(listedUntracked), strconv.Itoa(countedUntracked))
	if errors.Is(err, errNoRepository) {
		return api.Changes{Files: []api.Change{}}, nil
	} else if err != nil {
		return api.Changes{}, err
	}
	files, at := parseChanges(r.body)
	untracked := r.paths("untracked")
	for n, name := range untracked {
		name, nested := strings.CutSuffix(name, "/")
		if i, compared := at[name]; compared && files[i].Kind == api.ChangeAdded {
			files[i].Kind = api.ChangeUntracked
		} else if !compared && (nested || n >= countedUntracked) {
			files = append(files, api.Change{Path: name, Kind: api.ChangeUntracked, Repository: nested, Uncounted: !nested})
		}
	}
	for _, name := range r.paths("conflicted") {
		if i, compared := at[name]; compared {
			files[i].Kind = api.ChangeConflicted
		} else {
			files = append(files, api.Change{Path: name, Kind: api.ChangeConflicted})
		}
	}
	// A forged index can name any path.
	files = slices.DeleteFunc(files, func(c api.Change) bool { return !filepath.IsLocal(c.Path) })
	slices.SortFunc(files, func(a, b api.Change) int { return cmp.Or(rank(a)-rank(b), strings.Compare(a.Path, b.Path)) })

	changes := api.Changes{Git: true, Branch: r.one("branch"), Total: len(files), Partial: len(untracked) == listedUntracked}
	for _, file := range files {
		changes.Added += file.Added
		changes.Removed += file.Removed
	}
	changes.Files = page(files, offset, api.PageChanges)
	return changes, nil
}

// rank puts untracked files last, so that a flood of them doesn't bury the edits.
func rank(c api.Change) int {
	switch c.Kind {
	case api.ChangeConflicted:
		return 0
	case api.ChangeUntracked:
		return 2
	}
	return 1
}

func page[T any](all []T, offset, size int) []T {
	rest := all[min(offset, len(all)):]
	return append([]T{}, rest[:min(size, len(rest))]...)
}

// parseChanges reads the output of "git diff --raw --numstat -z", and indexes it by path.
func parseChanges(out string) (files []api.Change, at map[string]int) {
	at = map[string]int{}
	next := func() (field string) {
		field, out, _ = strings.Cut(out, "\x00")
		return field
	}
	for out != "" {
		record := next()
		if raw, ok := strings.CutPrefix(record, ":"); ok {
			change := api.Change{Path: next(), Kind: api.ChangeModified, Repository: slices.Contains(strings.Fields(raw), submoduleMode)}
			switch status := raw[strings.LastIndexByte(raw, ' ')+1:]; {
			case status == "A":
				change.Kind = api.ChangeAdded
			case status == "D":
				change.Kind = api.ChangeDeleted
			case strings.HasPrefix(status, "R"):
				change.Kind, change.From, change.Path = api.ChangeRenamed, change.Path, next()
			}
			at[change.Path] = len(files)
			files = append(files, change)
			continue
		}
		added, record, _ := strings.Cut(record, "\t")
		removed, name, _ := strings.Cut(record, "\t")
		if name == "" {
			_, name = next(), next()
		}
		if i, ok := at[name]; ok && !files[i].Repository {
			// A binary file has dashes for numbers.
			files[i].Binary = added == "-"
			files[i].Added, _ = strconv.Atoi(added)
			files[i].Removed, _ = strconv.Atoi(removed)
		}
	}
	return files, at
}
