package git

import (
	"os"
	"strings"
	"testing"

	"github.com/agentdeck/agentdeck/internal/api"
)

func check(t *testing.T, w Worktree) api.WorktreeCheck {
	t.Helper()
	return must(w.Check(t.Context()))(t)
}

func merge(t *testing.T, w Worktree) error {
	t.Helper()
	_, err := w.Merge(t.Context(), check(t, w).Version, "-the 'work'")
	return err
}

func TestOneWorktreeMergesAndTheOtherConflicts(t *testing.T) {
	hereAndThere(t, func(t *testing.T, r repo) {
		r.sh(`for h in post-checkout pre-commit post-merge reference-transaction post-index-change; do
			printf '#!/bin/sh\ntouch ~/RAN\n' >.git/hooks/$h; chmod +x .git/hooks/$h; done; git config branch.main.mergeOptions --squash`)
		first, inFirst := r.addWorktree("first")
		second, inSecond := r.addWorktree("second")
		same(t, "a new worktree", check(t, first).State, api.MergeNothing)
		inFirst.sh(`echo first >a.txt; echo new >새.txt`)
		inSecond.sh(`echo second >a.txt`)
		same(t, "before the merge", check(t, second).State, api.MergeClean)

		seen := check(t, first)
		inFirst.sh(`echo unseen >새.txt`)
		_, err := first.Merge(t.Context(), seen.Version, "x")
		wantRefusal(t, err, "has changed since it was checked")

		r.sh(`echo mine >>b.txt`)
		must(0, merge(t, first))(t)
		r.sh(`test ! -e ~/RAN; rm .git/hooks/*; git config --unset branch.main.mergeOptions`)
		same(t, "the owner's checkout", r.sh(`cat a.txt 새.txt; git log -1 --format='%an %s'; git status --short`), "first\nunseen\nOwner -the 'work'\n M b.txt")
		same(t, "the merged worktree", inFirst.sh(`git status --short`)+string(check(t, first).State), "nothing")

		conflicted := check(t, second)
		same(t, "the other", string(conflicted.State)+" "+strings.Join(conflicted.Conflicts.First, ","), "conflicts a.txt")
		wantRefusal(t, merge(t, second), "conflicts with main in a.txt")
		inSecond.sh(`git commit -qam second; git merge main || true`)
		wantRefusal(t, merge(t, second), "unfinished")
		inSecond.sh(`echo both >a.txt; git commit -qam resolved`)
		r.sh(`git commit -qam mine`)
		same(t, "the work since the base", must(second.Changes(t.Context(), "main", 0))(t).Total, 1)
		must(0, merge(t, second))(t)
		same(t, "a true merge", r.sh(`cat a.txt; git log -1 --format=%s; git status --short`), "both\nMerge branch 'agentdeck/second' into main")

		must(0, first.Remove(t.Context(), ""))(t)
		must(0, second.Remove(t.Context(), ""))(t)
		same(t, "what is left", r.sh(`git branch; ls ~/worktrees; git worktree list | sed 1d`), "* main")
	})
}

func TestAMergeLeavesTheOwnersWorkAlone(t *testing.T) {
	r := localRepo(t)
	w, inside := r.addWorktree("w")
	inside.sh(`echo agent >a.txt; echo agent >local.env`)
	for _, own := range []string{
		`git config merge.autoStash true; echo mine >>a.txt`,
		`git checkout -q a.txt; echo mine >local.env`,
		`echo local.env >.gitignore`,
	} {
		r.sh(own)
		const state = `git rev-parse --branches; git status --short; cat *`
		before := r.sh(state) + inside.sh(state)
		wantRefusal(t, merge(t, w), "would be overwritten")
		same(t, "after a refused merge", r.sh(state)+inside.sh(state), before)
	}

	r.sh(`git switch -qc elsewhere; git config --remove-section user; git config user.useConfigOnly true`)
	must(0, merge(t, w))(t)
	same(t, "a base that isn't checked out", r.sh(`git show main:a.txt; git log -1 --format=%an main; head -1 a.txt`), "agent\nAgent Deck\n1")
}

func TestAMergeCommitsThroughTheRepositorysFilters(t *testing.T) {
	r := localRepo(t)
	r.sh(`echo '*.secret filter=rot' >.gitattributes; git add -A; git commit -qm attributes
		git config filter.rot.clean 'tr a-z n-za-m'; git config filter.rot.smudge 'tr a-z n-za-m'`)
	w, inside := r.addWorktree("w")
	inside.sh(`echo plain >key.secret`)
	must(0, merge(t, w))(t)
	same(t, "stored and checked out", r.sh(`git show main:key.secret; cat key.secret`), "cynva\nplain")
}

func TestRemovalNamesWhatWouldBeLost(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct{ work, loss string }{
		"an edit":           {`echo x >>a.txt; rm b.txt`, "2 uncommitted files (a.txt, b.txt)"},
		"a new file":        {`mkdir d; echo x >d/새`, "1 uncommitted file (d/새)"},
		"only staged":       {`cp a.txt ~/a; echo x >a.txt; git add a.txt; cp ~/a a.txt`, "1 uncommitted file (a.txt)"},
		"a commit":          {`git commit -q --allow-empty -m Precious`, "Precious"},
		"a detached commit": {`git checkout -q --detach; git commit -q --allow-empty -m Precious`, "Precious"},
		"a branch it left":  {`git commit -q --allow-empty -m Precious; git checkout -q --detach main`, "Precious"},
		"an ignored file":   {`echo .env >"$(git rev-parse --git-common-dir)/info/exclude"; echo x >.env`, "1 ignored path (.env)"},
		"a repository":      {`git init -q inner; echo x >inner/x`, "1 ignored path (inner/)"},
		"assume-unchanged":  {`git update-index --assume-unchanged a.txt; echo x >a.txt`, "1 ignored path (a.txt)"},
		"a deleted folder":  {`git commit -q --allow-empty -m Precious; rm -r "$PWD"`, "Precious"},
		"a lost .git":       {`git init -q ~; rm .git`, "everything in"},
	} {
		t.Run(name, func(t *testing.T) {
			r := localRepo(t)
			w, inside := r.addWorktree("w")
			stale := check(t, w).Version
			inside.sh(c.work)
			wantRefusal(t, w.Remove(t.Context(), stale), c.loss)
			must(0, w.Remove(t.Context(), check(t, w).Version))(t)
			_, err := os.Stat(w.Path)
			same(t, "the folder is gone", os.IsNotExist(err), true)
		})
	}
}

func TestAWorktreeNeedsACommitOnABranch(t *testing.T) {
	r := localRepo(t)
	for _, c := range [][2]string{
		{`git checkout -q --detach`, "none is checked out"}, {`git switch -q --orphan new`, "has none yet"}, {`rm -rf .git`, "is not in one"},
	} {
		r.sh(c[0])
		_, err := r.Origin(t.Context())
		wantRefusal(t, err, c[1])
	}
}
