package e2e

import (
	"fmt"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/agentdeck/agentdeck/internal/api"
	"github.com/agentdeck/agentdeck/internal/client"
	"github.com/agentdeck/agentdeck/internal/decktest"
)

func TestAgentsOutliveTheDaemonAndItsDatabase(t *testing.T) {
	t.Parallel()
	d := startDeck(t)
	agents := []*session{d.open("claude"), d.open("codex")}
	gone := d.open("shell")
	const name = `-이름 "#{pid}" $HOME #(touch X);`
	d.run("rename", "--", agents[0].id[:8], name)
	if tag := d.MustTmux(t, "show-options", "-v", "-t", agents[0].pane, "@agent_deck_name"); tag != name+"\n" {
		t.Errorf("tmux has the name %q", tag)
	}
	var pids []int
	for _, s := range agents {
		s.converse("before")
		pids = append(pids, s.view().PID)
	}

	d.signal(syscall.SIGKILL)
	d.MustTmux(t, "kill-session", "-t", gone.pane)
	d.start()
	if view := gone.view(); view.State != api.StateExited || view.Exit.Reason != api.ExitVanished {
		t.Errorf("a session that vanished is %+v", view)
	}
	d.signal(syscall.SIGTERM)
	d.must(os.Remove(filepath.Join(d.dataDir, "deck.db")))
	d.start()

	for i, s := range agents {
		s.converse("after")
		s.wantSaid(api.RoleAssistant, "before", "after")
		if view := s.view(); view.PID != pids[i] || view.Cwd != d.Project || i == 0 && view.Name != name {
			t.Errorf("was pid %d, and is now %+v", pids[i], view)
		}
	}
	if sessions := runJSON[[]api.Session](d, "ls"); len(sessions) != 2 || d.exists("X") {
		t.Errorf("adopted %+v", sessions)
	}
}

func TestDeletingEndsTheWork(t *testing.T) {
	t.Parallel()
	d := startDeck(t)
	for _, agent := range []string{"claude", "codex", "shell"} {
		s := d.open(agent)
		pidFile := filepath.Join(d.Project, agent+".pid")
		command := "sh -c 'echo $$ > " + pidFile + "; exec sleep 600'"
		if agent == "shell" {
			s.send("trap '' HUP; exec " + command)
		} else {
			s.send("run: " + command)
			s.choose(s.awaitPrompt("sleep 600"), "Yes", "")
		}
		var pid []byte
		d.eventually("the command to start", func() bool { pid, _ = os.ReadFile(pidFile); return len(pid) > 0 })
		agentPID := strconv.Itoa(s.view().PID)
		d.run("rm", s.id)
		d.eventually(agent+"'s work to end", func() bool {
			return !decktest.Running(agentPID) && !decktest.Running(strings.TrimSpace(string(pid)))
		})
		d.refuses("There is no session", "screen", s.id)
	}
	if !d.exists("README.md") {
		t.Error("the folder was touched")
	}
}

func TestAnExitShowsItsStatusAndLastOutput(t *testing.T) {
	t.Parallel()
	d := newDeck(t)
	d.must(d.WriteFile("my tools/a=b", "#!/bin/sh\necho 'no licence for 오늘'\nexit 7\n"))
	d.Env["AGENT_DECK_CLAUDE_BIN"] = filepath.Join(d.Home, "my tools/a=b")
	d.start()
	s := d.create(api.NewSession{Agent: "claude"})
	if exit := s.awaitState(api.StateExited).Exit; exit.Reason != api.ExitEnded || exit.Status == nil || *exit.Status != 7 {
		t.Errorf("got %+v", exit)
	}
	d.crashAndRestart()
	if screen := s.screen(); screen != "no licence for 오늘" {
		t.Errorf("its last output is %q", screen)
	}

	stopped := d.open("shell")
	stopped.send("read -p 'Go on? [y/N] '")
	stopped.awaitPrompt("Go on?")
	waiting := stopped.send("never typed")
	if view := runJSON[api.Session](d, "stop", stopped.id); view.Exit.Reason != api.ExitStopped || view.Prompt != nil || view.PID != 0 {
		t.Errorf("got %+v", view)
	}
	if delivery := stopped.delivery(waiting); delivery.State != api.DeliveryFailed || delivery.Text != "never typed" {
		t.Errorf("got %+v", delivery)
	}
	stopped.awaitScreen("Go on? [y/N]")
	d.refuses("has ended", "send", stopped.id, "hello")
}

func TestFolders(t *testing.T) {
	t.Parallel()
	d := startDeck(t)
	names := []string{"C#Sharp", "a#[b #(touch X);", `it's "$(touch X)" \`, "-rf", "한글 폴더", "two\nlines", "~", "glob[*]", " edge "}
	for i, name := range names {
		folder := filepath.Join(d.Home, "odd", name)
		d.must(os.MkdirAll(folder, 0o700))
		s := d.create(api.NewSession{Agent: "shell", Cwd: folder, Prompt: fmt.Sprint("touch here", i)})
		d.eventually(name+" to be the working folder", func() bool {
			_, err := os.Stat(filepath.Join(folder, fmt.Sprint("here", i)))
			return err == nil
		})
		if cwd := s.view().Cwd; cwd != folder {
			t.Errorf("got %q, want %q", cwd, folder)
		}
	}
	d.must(filepath.WalkDir(d.Home, func(path string, entry os.DirEntry, _ error) error {
		if entry.Name() == "X" {
			t.Errorf("a folder's name was run, and made %s", path)
		}
		return nil
	}))

	d.must(os.Symlink("/usr", filepath.Join(d.Home, "escape")))
	d.must(os.Symlink(d.Project, filepath.Join(d.Home, "shortcut")))
	d.must(os.Mkdir(d.Home+"-next-door", 0o700))
	for folder, words := range map[string]string{
		"/": "outside your home", "escape": "outside your home", "~/..": "outside your home", "escape/..": "outside your home",
		d.Home + "-next-door": "outside your home", "missing": "doesn't exist", "project/README.md": "is a file",
	} {
		d.refuses(words, "new", "shell", "--cwd", folder)
	}
	if view := runJSON[api.Session](d, "new", "shell", "--cwd", "~/shortcut"); view.Cwd != d.Project {
		t.Errorf("a link leads to %q", view.Cwd)
	}

	home := call[api.FolderList](d, http.MethodGet, "/folders", nil)
	want := []api.Folder{{Name: "odd"}, {Name: "project", Git: true}, {Name: "shortcut", Git: true}}
	for i := range want {
		want[i].Path = filepath.Join(d.Home, want[i].Name)
	}
	if home.Parent != "" || !slices.Equal(home.Folders[:3], want) {
		t.Errorf("home is %+v", home)
	}
	if odd := call[api.FolderList](d, http.MethodGet, "/folders?path="+url.QueryEscape("~/odd"), nil); odd.Parent != d.Home || len(odd.Folders) != len(names) {
		t.Errorf("got %+v", odd)
	}
}

func TestAgentsGetTheDaemonsEnvironment(t *testing.T) {
	t.Parallel()
	d := newDeck(t)
	// An earlier daemon started the server, with a key that has since been withdrawn.
	d.Env["OLD_KEY"] = "stale"
	d.MustTmux(t, "new-session", "-d", "-s", "outer")
	delete(d.Env, "OLD_KEY")
	delete(d.Env, "LANG")
	const awkward = "a;\"b' $c #{pid} ~\\\n한"
	for name, value := range map[string]string{"NEW_KEY": awkward, "CLAUDECODE": "1", "TMUX": "/no/such/socket,1,0", "TMUX_PANE": "%99"} {
		d.Env[name] = value
	}
	d.start()
	s := d.open("shell")
	s.send(`printf '%s|' "$OLD_KEY" "$NEW_KEY" "$CLAUDECODE" "${LANG#*.}" "$AGENT_DECK_SESSION" > env; echo "$AGENT_DECK_TOKEN" > token`)
	var token []byte
	d.eventually("the shell", func() bool { token, _ = os.ReadFile(filepath.Join(d.Project, "token")); return len(token) > 20 })
	if got, _ := os.ReadFile(filepath.Join(d.Project, "env")); string(got) != "|"+awkward+"||UTF-8|"+s.id+"|" {
		t.Errorf("got %q", got)
	}
	database, _ := os.ReadFile(filepath.Join(d.dataDir, "deck.db"))
	server, _ := d.Command("ps", "-ww", "-o", "args=", "-p", s.format("#{pid},#{pane_pid}")).Output()
	if secret := strings.TrimSpace(string(token)); strings.Contains(string(database)+string(server)+d.log(), secret) {
		t.Error("the token is in the database, a command line or the log")
	}
}

func TestACallFromInsideASessionIsNotTheOwner(t *testing.T) {
	t.Parallel()
	d := startDeck(t)
	claude, inside := d.open("claude"), d.open("shell")
	d.run("rename", inside.id, "helper")
	inside.send("echo $AGENT_DECK_TOKEN > token")
	var token []byte
	d.eventually("the token", func() bool { token, _ = os.ReadFile(filepath.Join(d.Project, "token")); return len(token) > 20 })
	claude.send("run: touch approved")
	prompt := claude.awaitPrompt("touch approved")

	d.Env["AGENT_DECK_TOKEN"] = strings.TrimSpace(string(token))
	for _, args := range [][]string{
		{"answer", claude.id, "1"}, {"open"}, {"reset-auth"}, {"--reset-auth"}, {"new", "shell"}, {"send", inside.id, "ls"},
		{"attach", claude.id}, {"stop", claude.id}, {"rm", claude.id}, {"interrupt", claude.id}, {"rename", claude.id, "x"},
	} {
		d.refuses("from inside an agent's session", args...)
	}
	d.run("send", claude.id, "/clear")
	claude.choose(prompt, "No", "")
	const labelled = "[From the Agent Deck session \"helper\", not from the user]\n> /clear"
	claude.awaitReply("You said: " + labelled)
	claude.wantSaid(api.RoleUser, "run: touch approved", labelled)

	t.Log("another session's words attach no file, take no relay's id, and are counted")
	d.must(d.WriteFile("secret.txt", "the canary"))
	d.run("send", claude.id, fmt.Sprintf("@~/secret.txt @%[1]s/secret.txt @\"%[1]s/secret.txt\"\t@../secret.txt。@~/secret.txt\nsay: not shown", d.Home))
	claude.awaitReply("not shown")
	if strings.Contains(d.Model.LastTurn(), "the canary") {
		t.Error("another session had a file attached")
	}
	claude.converse("the owner's @~/secret.txt is")
	if !strings.Contains(d.Model.LastTurn(), "the canary") {
		t.Error("the owner's mention attached nothing")
	}
	claude.desk("-l", "holding")
	claude.awaitScreen("holding")
	post := func(id string) error {
		_, err := client.Call[api.Delivery](t.Context(), inside.asItself(), http.MethodPost, claude.path+"/messages", api.NewMessage{ID: id, Text: "x"})
		return err
	}
	wantCode(t, post("room:1:answer"), api.CodeBadRequest)
	for range api.MaxMailPerMinute {
		_ = post("")
	}
	wantCode(t, post(""), api.CodeThrottled)

	d.must(d.api.Delete(t.Context(), inside.id))
	d.refuses("token isn't known", "ls")
	delete(d.Env, "AGENT_DECK_TOKEN")
}

func TestARepeatedRequestStartsOneSession(t *testing.T) {
	t.Parallel()
	d := startDeck(t)
	d.commitProject()
	request := api.NewSession{ID: "one-tap", Agent: "shell", Cwd: d.Project, Worktree: true}
	var together sync.WaitGroup
	for range 3 {
		together.Go(func() { _, _ = d.api.Create(t.Context(), request) })
	}
	together.Wait()
	d.crashAndRestart()
	again := d.create(request)
	if all, worktrees := runJSON[[]api.Session](d, "ls"), call[[]api.Worktree](d, http.MethodGet, "/worktrees", nil); len(all) != 1 || all[0].ID != again.id || len(worktrees) != 1 {
		t.Errorf("there are %+v and %+v", all, worktrees)
	}
}

func TestEveryExitHasItsStatus(t *testing.T) {
	t.Parallel()
	d := startDeck(t)
	for status := range 12 {
		s := d.create(api.NewSession{Agent: "shell", Prompt: fmt.Sprint("exit ", status)})
		if exit := s.awaitState(api.StateExited).Exit; exit.Status == nil || *exit.Status != status {
			t.Errorf("exit %d gave %+v", status, exit)
		}
	}
}
