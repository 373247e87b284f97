package e2e

import "testing"

func TestClaudeIsAnsweredBesideItsDiffPanel(t *testing.T) {
	t.Parallel()
	d := startDeck(t)
	d.commitProject()
	s := d.open("claude")
	s.send("write: report.md two")
	s.choose(s.awaitPrompt("report.md"), "Yes", "")
	s.awaitScreen("1 file changed")
	s.send("run: touch beside")
	s.choose(s.awaitPrompt("touch beside"), "Yes", "")
	s.awaitReply("The command step is over.")
	s.send("ask me one")
	s.choose(s.awaitPrompt("Which database"), "SQLite", "")
	s.awaitReply("Thanks for choosing.")
	if !d.exists("beside") {
		t.Error("the command didn't run")
	}
}

// commitProject gives the project the first commit that worktrees and diffs need.
func (d *deck) commitProject() {
	d.t.Helper()
	d.must(d.Command("git", "-C", d.Project, "add", ".").Run())
	d.must(d.Command("git", "-C", d.Project, "-c", "user.name=Test", "-c", "user.email=test@example.com", "commit", "-m", "Start").Run())
}
