package git

import (
	"os"
	"path/filepath"
	"testing"
)

// Each trap is set in a worktree, with $trap as the program. The plain git command that follows must spring it, which
// shows that the trap works.
func TestViewingRunsNothingAndWritesNothing(t *testing.T) {
	t.Parallel()
	const attributes = `echo '*.txt filter=x diff=x merge=x' >.gitattributes; `
	for name, trap := range map[string]struct{ set, spring string }{
		"fsmonitor":           {`git config core.fsmonitor "$trap"`, `git status`},
		"external diff":       {`git config diff.external "$trap"`, `git diff`},
		"diff driver":         {attributes + `git config diff.x.command "$trap"`, `git diff`},
		"textconv":            {attributes + `git config diff.x.textconv "$trap"`, `git diff`},
		"clean filter":        {attributes + `git config filter.x.clean "$trap"`, `git diff`},
		"smudge filter":       {attributes + `git config filter.x.smudge "$trap"`, `git checkout a.txt`},
		"process filter":      {attributes + `git config filter.x.process "$trap"`, `git diff`},
		"the owner's filter":  {attributes + `git config --global filter.x.clean "$trap"`, `git diff`},
		"info/attributes":     {`echo '* filter=x' >"$common/info/attributes"; git config filter.x.clean "$trap"`, `git diff`},
		"merge driver":        {attributes + `git config merge.x.driver "$trap"`, `git commit -qam x; git merge main`},
		"default merge":       {`git config merge.default x; git config merge.x.driver "$trap"`, `git commit -qam x; git merge main`},
		"pager":               {`git config core.pager "$trap"; for c in diff log config rev-parse; do git config pager.$c true; done`, `$(git var GIT_PAGER)`},
		"hooks":               {`for h in post-index-change reference-transaction pre-commit pre-auto-gc; do cp "$trap" "$common/hooks/$h"; done`, `git add a.txt`},
		"hooksPath":           {`mkdir h; cp "$trap" h/post-index-change; git config core.hooksPath "$PWD/h"`, `git add a.txt`},
		"include.path":        {attributes + `git config -f ~/included filter.x.clean "$trap"; git config include.path ~/included`, `git diff`},
		"worktree config":     {attributes + `git config extensions.worktreeConfig true; git config --worktree filter.x.clean "$trap"`, `git diff`},
		"signing":             {`git config commit.gpgSign true; git config log.showSignature true; git config gpg.program "$trap"`, `git commit -am x`},
		"a smuggled setting":  {`git config core.excludesFile "$(printf 'x\ncore.fsmonitor %s' "$trap")"`, `"$trap"`},
		"a program in PATH=.": {`for p in git sed mktemp; do cp "$trap" $p; done`, `./git`},
		"submodule": {`git init -q sub; (cd sub; echo 1 >s.txt; ` + attributes + `git add -A; git -c user.name=x -c user.email=x@example.com commit -qm x)
			git add sub; git config -f .gitmodules submodule.sub.path sub; git config -f .gitmodules submodule.sub.ignore none
			git config diff.submodule diff; git commit -qm sub; cd sub; echo 2 >s.txt
			git config filter.x.clean "$trap"; git config core.fsmonitor "$trap"`, `git status`},
		"lazy fetch": {`git config core.repositoryformatversion 1; git config extensions.partialClone origin; git config remote.origin.promisor true
			git config remote.origin.url ~/nowhere; git config remote.origin.uploadpack "$trap"
			rm -f "$common/objects/$(git rev-parse HEAD:a.txt | sed 's|..|&/|')"`, `GIT_NO_LAZY_FETCH=0 git diff`},
	} {
		t.Run(name, func(t *testing.T) {
			r := localRepo(t)
			w, inside := r.addWorktree("w")
			w.Host = w.Host.With("PATH=.:" + os.Getenv("PATH"))
			r.sh(`echo theirs >a.txt; git commit -qam theirs; printf '#!/bin/sh\ntouch "%s/RAN"\n' "$HOME" >~/trap; chmod +x ~/trap`)
			const names = `trap=$HOME/trap common=$(git rev-parse --git-common-dir); `
			inside.sh(names + `echo ours >a.txt; echo new >new.txt; touch b.txt; ` + trap.set)
			ran := func() bool { return os.Remove(filepath.Join(r.home, "RAN")) == nil }
			ran()
			before := r.at(r.home).fingerprint()

			_, changesErr := w.Changes(t.Context(), "main", 0)
			_, diffErr := new(Differ).Diff(t.Context(), w.Folder, DiffRequest{Base: "main", Path: "a.txt"})
			check, checkErr := w.Check(t.Context())
			must(w.Origin(t.Context()))(t)
			same(t, "viewing ran the program", ran(), false)
			same(t, "the files after viewing", r.at(r.home).fingerprint(), before)
			if name == "lazy fetch" {
				wantRefusal(t, diffErr, "unable to read")
			} else if changesErr != nil || diffErr != nil || checkErr != nil || check.Conflicts.Total != 1 {
				t.Errorf("viewing gave %v, %v, %v and %+v", changesErr, diffErr, checkErr, check)
			}

			inside.sh(names + `(` + trap.spring + `) || true`)
			same(t, "plain git ran the program", ran(), true)
		})
	}
}
