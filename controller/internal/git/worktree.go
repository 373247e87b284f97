package git

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/agentdeck/agentdeck/internal/api"
)

// BranchPrefix starts the name of every worktree's branch. check.sh knows it too.
const BranchPrefix = "agentdeck/"

// Origin is what a worktree is made from.
type Origin struct {
	// Top is the checkout, and Prefix the folder's path inside it.
	Top, Prefix string
	// GitDir is the repository that all of its checkouts share.
	GitDir string
	Branch string
}

// Origin returns what a worktree of the folder would be made from, or says why there can be none.
func (f Folder) Origin(ctx context.Context) (Origin, error) {
	r, err := f.look(ctx, "origin")
	if errors.Is(err, errNoRepository) {
		err = api.Errorf(api.CodeBadRequest, "A worktree needs a git repository, and %q is not in one.", f.Path)
	}
	return Origin{Top: r.one("top"), Prefix: r.one("prefix"), GitDir: r.one("common"), Branch: r.one("branch")}, err
}

// Worktree is a checkout of its own Branch, which is to be merged into Base.
type Worktree struct {
	Folder
	GitDir, Branch, Base string
}

// Add makes the worktree, at the last commit of its base.
func (w Worktree) Add(ctx context.Context, from Origin) error {
	_, err := Folder{Host: w.Host, Path: from.Top}.change(ctx, "add", w.Path, w.Branch, w.Base, from.Prefix)
	return err
}

const (
	// snapshotUntracked is the most untracked files that a check reads.
	snapshotUntracked = 10_000
	// brokenVersion is the version of a folder that git can say nothing about.
	brokenVersion = "broken"
)

// Check lists the worktree's work, and tries the merge in a scratch repository. It changes nothing.
func (w Worktree) Check(ctx context.Context) (api.WorktreeCheck, error) {
	r, err := w.look(ctx, "check", w.GitDir, w.Branch, w.Base, strconv.Itoa(snapshotUntracked))
	broken := errors.Is(err, errNoRepository) || errors.Is(err, errMissing)
	if err != nil && !broken {
		return api.WorktreeCheck{}, err
	}
	check := api.WorktreeCheck{
		State: cmp.Or(api.MergeState(r.one("state")), api.MergeBlocked), Problem: w.explain(r.one("blocked")),
		Conflicts: names(r.paths("conflict")), Uncommitted: names(r.paths("uncommitted")),
		Unmerged: names(r.values["unmerged"]), Ignored: names(r.paths("ignored")),
		Version: digest(r.one("head"), r.one("own"), r.one("tree"), r.one("uncommitted"), r.one("ignored")),
	}
	check.Loss = describeLoss(check)
	if broken {
		check.Problem = "This folder is no longer a worktree of its repository."
		check.Loss, check.Version = "everything in "+w.Path+", which git can no longer check", brokenVersion
	}
	return check, nil
}

func (w Worktree) explain(blocked string) string {
	return map[string]string{
		"gone":       "The worktree's folder is gone.",
		"base":       "The branch " + w.Base + ", which this was to be merged into, no longer exists.",
		"old":        "Checking a merge needs git 2.38 or later.",
		"unfinished": "A merge or rebase is unfinished in the worktree. It must be committed or aborted first.",
		"many":       fmt.Sprintf("The worktree has more than %d untracked files. Commit or ignore them first.", snapshotUntracked),
		"failed":     "git couldn't try the merge. In a partial clone, some files may not have been fetched yet.",
		"unrelated":  "The worktree's history has nothing in common with " + w.Base + ".",
	}[blocked]
}

func names(all []string) api.Names {
	const listed = 100
	return api.Names{First: page(all, 0, listed), Total: len(all)}
}

func describeLoss(check api.WorktreeCheck) string {
	const named = 5
	var parts []string
	describe := func(noun string, list api.Names) {
		if list.Total == 0 {
			return
		}
		if list.Total > 1 {
			noun += "s"
		}
		shown := page(list.First, 0, named)
		if list.Total > named {
			shown = append(shown, "…")
		}
		parts = append(parts, fmt.Sprintf("%d %s (%s)", list.Total, noun, strings.Join(shown, ", ")))
	}
	describe("uncommitted file", check.Uncommitted)
	describe("unmerged commit", check.Unmerged)
	describe("ignored path", check.Ignored)
	return strings.Join(parts, " and ")
}

// Merge commits what is uncommitted and merges it all into the base, if the work is still at this version and merges
// cleanly. It returns the base's new commit. After a refusal, no branch and no file has changed.
func (w Worktree) Merge(ctx context.Context, version, message string) (string, error) {
	// Staged before the check, so that an edit which the owner hasn't seen can't slip in after it.
	staged, stageErr := w.change(ctx, "stage")
	check, err := w.Check(ctx)
	switch {
	case err != nil:
		return "", err
	case check.State == api.MergeBlocked:
		return "", api.Errorf(api.CodeConflict, "%s", check.Problem)
	case check.Version != version:
		return "", api.Errorf(api.CodeConflict, "The worktree has changed since it was checked, so nothing was merged; look at it again.")
	case check.State == api.MergeNothing:
		return "", api.Errorf(api.CodeConflict, "There is nothing to merge: %s has all of this work.", w.Base)
	case check.State == api.MergeConflicts:
		return "", api.Errorf(api.CodeConflict, "It conflicts with %s in %s, so nothing was merged.", w.Base, strings.Join(check.Conflicts.First, ", "))
	case stageErr != nil:
		return "", stageErr
	}
	r, err := w.change(ctx, "merge", staged.one("head"), staged.one("tree"), w.Base, message)
	return r.one("commit"), err
}

// Remove deletes the worktree and its branch. If that would lose anything, discard must be the version of the check
// that named it.
func (w Worktree) Remove(ctx context.Context, discard string) error {
	check, err := w.Check(ctx)
	if err != nil {
		return err
	}
	if check.Loss != "" && check.Version != discard {
		return api.Errorf(api.CodeConflict, "The worktree was kept: removing it would lose %s.", check.Loss)
	}
	var broken string
	if check.Version == brokenVersion {
		broken = "yes"
	}
	_, err = w.change(ctx, "remove", w.GitDir, w.Branch, broken)
	return err
}
