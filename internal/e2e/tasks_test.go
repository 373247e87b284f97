package e2e

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/agentdeck/agentdeck/internal/api"
	"github.com/agentdeck/agentdeck/internal/client"
)

// waiter is a task command that is running in the project.
type waiter struct {
	*exec.Cmd
	deck           *deck
	stdout, stderr bytes.Buffer
}

func (d *deck) startWaiter(args ...string) *waiter {
	d.t.Helper()
	w := &waiter{Cmd: d.Command(binary(), append([]string{"task"}, args...)...), deck: d}
	w.Dir, w.Stdout, w.Stderr = d.Project, &w.stdout, &w.stderr
	d.must(w.Start())
	d.t.Cleanup(func() { _ = w.Process.Kill() })
	return w
}

// wantExit returns the output.
func (w *waiter) wantExit(status int) string {
	w.deck.t.Helper()
	impatience := time.AfterFunc(time.Minute, func() { _ = w.Process.Kill() })
	defer impatience.Stop()
	_ = w.Wait()
	if got := w.ProcessState.ExitCode(); got != status {
		w.deck.t.Fatalf("%q ended with %d, want %d:\n%s%s", w.Args[1:], got, status, &w.stdout, &w.stderr)
	}
	return w.stdout.String()
}

// awaitTask returns the newest task once it has this text and this status, and a session.
func (d *deck) awaitTask(text string, status api.TaskStatus) (task api.Task) {
	d.t.Helper()
	d.eventually("a task to be "+string(status), func() bool {
		tasks := call[[]api.Task](d, "GET", "/tasks", nil)
		at := slices.IndexFunc(tasks, func(task api.Task) bool { return task.Text == text })
		if at >= 0 {
			task = tasks[at]
		}
		return at >= 0 && task.Status == status && task.Steps[0].Session != ""
	})
	return task
}

func (d *deck) sessionOf(step api.TaskStep) *session {
	return &session{deck: d, id: step.Session, path: client.SessionPath(step.Session), pane: "=adeck-" + step.Session + ":"}
}

func TestAPlanGoesFromClaudeToCodexAndAFanOutMerges(t *testing.T) {
	t.Parallel()
	d := startDeckWithMessaging(t)
	settings := d.agentSettings()
	w := d.startWaiter("go", "Refactor the greeting.\nsay: 1. write: greeting.txt hello")
	if out := w.wantExit(0); out != "Wrote greeting.txt.\n" || !strings.Contains(w.stderr.String(), `mode plan with claude, codex, because it says "refactor"`) {
		t.Errorf("got %q and %q", out, &w.stderr)
	}
	plan := runJSON[api.Task](d, "task", "status", runJSON[[]api.Task](d, "task", "list")[0].ID[:6])
	thinker, worker := d.sessionOf(plan.Steps[0]).view(), d.sessionOf(plan.Steps[1]).view()
	if plan.Steps[0].Result != "1. write: greeting.txt hello" || !d.exists("greeting.txt") ||
		!thinker.ReadOnly || worker.ReadOnly || !thinker.Archived || !worker.Archived {
		t.Errorf("got %+v\nwith %+v\nand %+v", plan, thinker, worker)
	}

	t.Log("neither thinker can write")
	claude, codex := d.startWaiter("run", "--wait", "--mode", "think", "write: thought.txt no"), d.startWaiter("run", "--mode", "think", "--agent", "codex", "write: idea.txt no")
	claude.wantExit(0)
	codex.wantExit(0)
	d.run("task", "cancel", d.awaitTask("write: idea.txt no", api.TaskStuck).ID)
	if d.run("inbox"); d.exists("thought.txt") || d.exists("idea.txt") {
		t.Error("a thinker wrote a file")
	}

	d.commitProject()
	out := d.startWaiter("run", "--wait", "--worktree", "--subtask", "say: one, two", "--subtask", "say: 둘", "--subtask", "say: three", "Count.").wantExit(0)
	if want := "## 1. say: one, two\n\none, two\n\n## 2. say: 둘\n\n둘\n\n## 3. say: three\n\nthree\n"; out != want {
		t.Errorf("got %q, want %q", out, want)
	}
	folders := map[string]bool{d.Project: true}
	for _, step := range runJSON[[]api.Task](d, "task", "list")[0].Steps {
		folders[d.sessionOf(step).view().Cwd] = true
	}
	if len(folders) != 4 {
		t.Errorf("with a worktree each, the folders are %v", folders)
	}
	if unread, all := runJSON[[]api.Task](d, "inbox"), runJSON[[]api.Task](d, "inbox", "--all"); len(unread) != 0 || len(all) != 4 {
		t.Errorf("after waiters printed them, %d of %d results are unread", len(unread), len(all))
	}
	if d.agentSettings() != settings {
		t.Errorf("the settings went from\n%s\nto\n%s", settings, d.agentSettings())
	}
}

func TestATaskOutlivesTheDaemonAndItsWaiter(t *testing.T) {
	onBothAgents(t, func(t *testing.T, agent string) {
		d := startDeck(t)
		const job = "run: echo once >> ran"
		args := []string{"run", "--agent", agent, "--keep", "--wait", job}
		first := d.startWaiter(args...)
		task := d.awaitTask(job, api.TaskStuck)
		s := d.sessionOf(task.Steps[0])
		again := d.startWaiter(args...)
		if again.wantExit(1); !strings.Contains(again.stderr.String(), "running already, as task "+task.ID) {
			t.Errorf("the same request got %q", &again.stderr)
		}
		d.refuses("is busy", "task", "ask", s.id, "say: hello")

		t.Log("the turn ends, and another follows, while nothing of ours runs")
		d.must(first.Process.Kill())
		d.signal(syscall.SIGKILL)
		pane := func() string { return d.MustTmux(t, "capture-pane", "-p", "-t", s.pane) }
		d.eventually("the turn to end", func() bool {
			// Claude Code ignores keys for a moment after it draws a menu.
			if strings.Contains(pane(), "1. Yes") {
				s.desk("Enter")
			}
			return strings.Contains(pane(), "step is over") && !strings.Contains(pane(), "esc to interrupt")
		})
		s.desk("-l", "\x1b[200~say: unrelated\x1b[201~\r")
		d.eventually("the next turn", func() bool { return strings.Count(pane(), " unrelated") >= 2 })
		d.start()
		d.awaitTask(job, api.TaskCompleted)
		d.crashAndRestart()
		if inbox := runJSON[[]api.Task](d, "inbox", "--peek"); len(inbox) != 1 || inbox[0].Result != "The command step is over." {
			t.Errorf("the inbox is %+v", inbox)
		}
		if first, second := d.run("inbox"), d.run("inbox"); !strings.Contains(first, task.ID+" completed: "+job) || second != "No unread results.\n" {
			t.Errorf("the digest is %q, and then %q", first, second)
		}
		if ran, _ := os.ReadFile(filepath.Join(d.Project, "ran")); string(ran) != "once\n" || len(s.said(api.RoleUser)) != 2 {
			t.Errorf("it wrote %q, and was told %q", ran, s.said(api.RoleUser))
		}

		t.Log("a waiter's exit status tells each outcome, also across a restart")
		s.awaitState(api.StateIdle)
		var asked api.Task
		// A plan has more lines than an input box shows.
		tall := strings.Repeat("One more step.\n", 80)
		d.must(json.Unmarshal([]byte(d.startWaiter("ask", "--json", s.id, tall+"say: forty-two").wantExit(0)), &asked))
		if asked.Result != "forty-two" {
			t.Errorf("got %+v", asked)
		}
		give := func(more ...string) *waiter {
			return d.startWaiter(append([]string{"run", "--wait", "--session", s.id}, more...)...)
		}
		refused := give("run: touch refused")
		s.choose(s.awaitPrompt("touch refused"), "No", "")
		refused.wantExit(2)
		corrected := give("run: touch corrected")
		s.choose(s.awaitPrompt("touch corrected"), "No", "say: as you wish")
		if out := corrected.wantExit(0); out != "as you wish\n" {
			t.Errorf("after a refusal with a reason, the result is %q", out)
		}
		if agent == "claude" {
			delegating := give("subagent: run: touch helped")
			s.choose(s.awaitPrompt("touch helped"), "Yes", "")
			if out := delegating.wantExit(0); out != "The subagent has reported.\n" {
				t.Errorf("with a subagent at work, the result is %q", out)
			}
		}
		give("fail hard").wantExit(2)

		slow := give("be slow")
		s.eventually("the slow turn", func() bool { return strings.Contains(d.Model.LastTurn(), "be slow") })
		give("--timeout", "1s", "say: never typed").wantExit(4)
		d.signal(syscall.SIGTERM)
		d.start()
		d.run("task", "cancel", d.awaitTask("be slow", api.TaskRunning).ID)
		slow.wantExit(5)
		s.awaitState(api.StateIdle)

		lost := give("run: touch lost")
		s.awaitPrompt("touch lost")
		d.run("stop", s.id)
		lost.wantExit(3)
		if strings.Contains(strings.Join(s.said(api.RoleUser), "\n"), "never typed") {
			t.Error("a task was typed after it had timed out")
		}
	})
}
