package e2e

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/agentdeck/agentdeck/internal/api"
	"github.com/agentdeck/agentdeck/internal/client"
	"github.com/agentdeck/agentdeck/internal/config"
	"github.com/agentdeck/agentdeck/internal/decktest"
)

// shellIn runs a script in a folder of a machine, as its owner would.
func shellIn(t *testing.T, m *decktest.Machine, dir, script string) string {
	t.Helper()
	cmd := m.Command("/bin/sh", "-ec", script)
	cmd.Dir = dir
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", script, err, out)
	}
	return strings.TrimSpace(string(out))
}

const makeRepository = `rm -rf .git; git init -q -b main; git config user.name Owner; git config user.email owner@example.com
mkdir -p src; echo one >src/a.txt; git add -A; git commit -qm start`

func (d *deck) worktrees() []api.Worktree { return runJSON[[]api.Worktree](d, "worktree", "ls") }

func TestWorktreesOutliveTheirSessionsOnlyWithWorkInThem(t *testing.T) {
	t.Parallel()
	d := newDeck(t)
	// The data folder is outside home, where no session may work.
	d.dataDir = filepath.Join(filepath.Dir(d.Home), "data")
	d.Env["AGENT_DECK_DATA_DIR"], d.api = d.dataDir, client.New(d.dataDir, "")
	d.start()
	d.refuses("needs a git repository", "new", "shell", "--worktree", "--cwd", d.Home)
	shellIn(t, d.Machine, d.Project, makeRepository)
	d.refuses("at most", "new", "shell", "--worktree", "--cwd", d.Project, "--name", strings.Repeat("x", 500))
	if left := shellIn(t, d.Machine, d.Project, "git branch"); len(d.worktrees()) != 0 || left != "* main" {
		t.Fatalf("a failed start left %v and %q", d.worktrees(), left)
	}

	start := func(name string) api.Session {
		return runJSON[api.Session](d, "new", "shell", "--worktree", "--cwd", d.Project+"/src", "--name", name)
	}
	first, second, idle := start("Fix the Bug"), start("검토"), start("idle")
	if !strings.Contains(first.Cwd, "/.agent-deck-worktrees/") || filepath.Base(first.Cwd) != "src" {
		t.Errorf("the session works in %s", first.Cwd)
	}
	if recent := call[api.Choices](d, http.MethodGet, "/choices", nil).Recent; len(recent) != 1 || strings.Contains(recent[0].Cwd, "worktrees") {
		t.Errorf("the recent folders are %v", recent)
	}
	shellIn(t, d.Machine, first.Cwd, "echo first >a.txt")
	shellIn(t, d.Machine, second.Cwd, "echo second >a.txt; git commit -qam 'Say second'; echo draft >notes.txt")
	if changes := call[api.Changes](d, http.MethodGet, "/review/"+second.ID+"/changes", nil); changes.Total != 2 || changes.Files[0].Path != "src/a.txt" {
		t.Errorf("the changes are %+v", changes)
	}

	token := strings.TrimPrefix(strings.TrimSpace(d.MustTmux(t, "show-environment", "-t", "="+first.Tmux, config.TokenVariable)), config.TokenVariable+"=")
	for _, route := range []string{
		"POST /worktrees/ID/merge", "POST /worktrees/ID/resolve", "DELETE /worktrees/ID", "GET /review/ID/content?path=src/a.txt", "POST /review/ID/pdf",
	} {
		method, path, _ := strings.Cut(strings.Replace(route, "ID", first.ID, 1), " ")
		_, err := client.Call[any](t.Context(), client.New(d.dataDir, token), method, path, nil)
		wantCode(t, err, api.CodeForbidden)
	}
	d.run("worktree", "merge", "Fix the Bug")
	if got := shellIn(t, d.Machine, d.Project, "cat src/a.txt; git log -1 --format=%s; git status --short"); got != "first\nFix the Bug" {
		t.Errorf("after the merge, the checkout has %q", got)
	}
	d.refuses("conflicts with main in src/a.txt", "worktree", "merge", second.ID)
	d.refuses("No agent with a chat", "worktree", "resolve", second.ID)
	d.refuses("stop it first", "worktree", "rm", idle.ID)

	for _, s := range []api.Session{second, first, idle} {
		d.run("rm", s.ID)
	}
	d.eventually("the worktrees with nothing to lose to go", func() bool { return len(d.worktrees()) == 1 })
	d.crashAndRestart()
	left := d.worktrees()[0]
	if left.Session != "" || left.Path != filepath.Dir(second.Cwd) {
		t.Fatalf("the leftover is %+v", left)
	}
	if listing := call[api.Listing](d, http.MethodGet, "/review/"+left.ID+"/files?path=src", nil); listing.Total != 2 {
		t.Errorf("the leftover has %+v", listing)
	}
	d.refuses("1 uncommitted file (src/notes.txt) and 1 unmerged commit", "worktree", "rm", left.Branch)
	_, err := client.Call[any](t.Context(), d.api, http.MethodDelete, "/worktrees/"+left.ID+"?discard=yes", nil)
	wantCode(t, err, api.CodeConflict)
	d.run("worktree", "rm", left.ID, "--discard", runJSON[api.WorktreeCheck](d, "worktree", "check", left.ID).Version)
	_, err = os.Stat(left.Path)
	if branches := shellIn(t, d.Machine, d.Project, "git branch"); err == nil || branches != "* main" || len(d.worktrees()) != 0 {
		t.Errorf("removing it left the branches %q, and the folder gave %v", branches, err)
	}
	if audit, _ := os.ReadFile(filepath.Join(d.dataDir, "audit.log")); !strings.Contains(string(audit), "worktree_merged") || !strings.Contains(string(audit), "worktree_removed") {
		t.Errorf("the audit log is:\n%s", audit)
	}
}

func TestAWorktreeOnAHostIsReviewedAndMerged(t *testing.T) {
	t.Parallel()
	d := startHostDeck(t)
	shellIn(t, d.far.Machine, d.far.Project, makeRepository)
	s := runJSON[api.Session](d.deck, "new", "shell", "--host", "devbox", "--worktree")
	if !strings.HasPrefix(s.Cwd, d.far.Home+"/.agent-deck-worktrees/") {
		t.Fatalf("the session works in %s", s.Cwd)
	}
	shellIn(t, d.far.Machine, s.Cwd, "echo far >src/a.txt")
	if diff := call[api.Diff](d.deck, http.MethodGet, "/review/"+s.ID+"/diff?path=src/a.txt", nil); diff.Total != 3 || diff.Lines[2].Text != "far" {
		t.Errorf("the diff is %+v", diff)
	}
	if found := call[api.Listing](d.deck, http.MethodGet, "/review/"+s.ID+"/files?q=A.TXT", nil); found.Total != 1 {
		t.Errorf("the search found %+v", found)
	}
	d.run("worktree", "merge", s.ID, "-m", "From afar")
	if got := shellIn(t, d.far.Machine, d.far.Project, "cat src/a.txt; git log -1 --format=%s"); got != "far\nFrom afar" {
		t.Errorf("after the merge, the checkout has %q", got)
	}
	d.run("rm", s.ID)
	d.eventually("the merged worktree to go", func() bool { return len(d.worktrees()) == 0 })
}
