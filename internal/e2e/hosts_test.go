package e2e

import (
	"encoding/json"
	"io/fs"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/agentdeck/agentdeck/internal/api"
	"github.com/agentdeck/agentdeck/internal/decktest"
)

func TestTheMainJobOnARemoteHost(t *testing.T) {
	onBothAgents(t, func(t *testing.T, agent string) {
		d := startHostDeck(t)
		s := d.openFar(agent)
		first := s.view()
		if first.Host != "devbox" || first.Cwd != d.far.Project || s.format("#{pane_pid} #{@agent_deck_uuid}") != strconv.Itoa(first.PID)+" "+s.id {
			t.Errorf("the session is %+v", first)
		}
		s.converse("안녕 from afar")

		s.send("run: touch approved")
		prompt := s.awaitPrompt("touch approved")
		d.crashAndRestart()
		if again := s.awaitPrompt("touch approved"); s.exists("approved") || again.Question != prompt.Question {
			t.Errorf("after a restart the prompt is %+v", again)
		}
		s.choose(s.awaitPrompt("touch approved"), "Yes", "")
		s.awaitReply("The command step is over.")
		if !s.exists("approved") || d.exists("approved") || s.view().PID != first.PID {
			t.Error("the command did not run on the host, in the same process")
		}

		viewer := s.watch(100, 40)
		// One word, since tmux may draw a space as a move of the cursor.
		viewer.awaitOutput("step")
		s.newConversation(agent)
		attachment := s.upload("notes.txt", []byte("for the agent"))
		call[api.Delivery](s.deck, http.MethodPost, s.path+"/messages", api.NewMessage{Text: "read this", Attachments: []string{attachment}})
		copied := filepath.Join(d.far.Home, ".cache/agent-deck/attachments", s.id, attachment, "notes.txt")
		s.eventually("the agent to be given the host's copy", func() bool {
			said := s.said(api.RoleAssistant)
			return len(said) == 1 && strings.Contains(said[0], copied)
		})
		if content, _ := os.ReadFile(copied); string(content) != "for the agent" {
			t.Errorf("the host's copy has %q", content)
		}
		s.awaitState(api.StateIdle)

		d.run("stop", s.id)
		d.run("resume", s.id)
		s.converse("resumed")
		if said := s.said(api.RoleUser); len(said) != 2 || s.view().MatchedByTime {
			t.Errorf("the resumed chat has %q", said)
		}

		told, _ := json.Marshal([]any{s.view(), s.chat(), call[api.Choices](d.deck, http.MethodGet, "/choices", nil)})
		for _, secret := range []string{d.far.Keys, "-tt", ".jsonl", "wrapper"} {
			if strings.Contains(string(told), secret) {
				t.Errorf("the API told %q", secret)
			}
		}
		pid := strconv.Itoa(s.view().PID)
		d.run("rm", s.id)
		if _, err := os.Stat(copied); err == nil || decktest.Running(pid) {
			t.Error("the agent or its attachment outlived the session")
		}
	})
}

func TestContinuingRemotelyNeedsResumeInTheHostsEntry(t *testing.T) {
	t.Parallel()
	d := startHostDeck(t)
	d.refuses("no earlier conversations", "new", "codex", "--host", "devbox", "--pick")
	d.refuses("choose one of claude, codex, deaf, shell", "new", "pi", "--host", "devbox")
	d.refuses("choose one of local, devbox", "new", "claude", "--host", "other")
	earlier := d.openFar("claude")
	earlier.converse("remember me")
	d.run("rm", earlier.id)

	s := d.handleFar(runJSON[api.Session](d.deck, "new", "claude", "--host", "devbox", "--pick"))
	s.awaitScreen("remember me")
	s.desk("Enter")
	s.awaitReply("remember me")
}

func TestACodexThatNamesNoThreadIsMatchedByTime(t *testing.T) {
	t.Parallel()
	d := startHostDeck(t)
	// The two start only seconds apart, and in one folder.
	silent := d.handleFar(runJSON[api.Session](d.deck, "new", "deaf", "--host", "devbox"))
	silent.awaitFormat("#{pane_title}", "project")
	d.openFar("codex").converse("someone else's")
	talker := d.openFar("deaf")
	talker.converse("mine")
	talker.wantSaid(api.RoleUser, "say: mine")
	// A redraw makes the deck look for this one's log again.
	silent.desk("x")
	silent.awaitScreen("› x")
	silent.desk("BSpace")
	d.crashAndRestart()
	silent.awaitState(api.StateIdle)
	if chat := silent.chat(); chat.Log != "" || silent.view().MatchedByTime || !talker.view().MatchedByTime {
		t.Errorf("the silent session has %+v", chat)
	}
	silent.converse("at last")
	silent.wantSaid(api.RoleUser, "say: at last")
	talker.wantSaid(api.RoleUser, "say: mine")
}

func TestAwkwardRemoteFoldersWorkAndNothingInThemRuns(t *testing.T) {
	t.Parallel()
	d := startHostDeck(t)
	for _, name := range []string{"two  words", `it's "quoted"`, "$(touch ran)", "`touch ran`", "#(touch ran)", "a#[b;", "한글 폴더", "-n\nline"} {
		dir := filepath.Join(d.far.Project, name)
		d.must(os.Mkdir(dir, 0o700))
		listed := call[api.FolderList](d.deck, http.MethodGet, "/folders?host=devbox", nil)
		inside := call[api.FolderList](d.deck, http.MethodGet, "/folders?host=devbox&path="+url.QueryEscape(dir), nil)
		if !slices.Contains(listed.Folders, api.Folder{Name: name, Path: dir}) || inside.Path != dir || inside.Parent != d.far.Project {
			t.Errorf("%q is listed as %+v and %+v", name, listed, inside)
		}
		s := d.openFar("shell", "--cwd", dir, "--name", "x"+strings.ReplaceAll(name, "\n", " "))
		s.send("echo here >where")
		s.eventually("the shell to write in "+name, func() bool { return s.exists(name + "/where") })
		d.run("rm", s.id)
	}
	for _, home := range []string{d.far.Home, d.Home} {
		_ = filepath.WalkDir(home, func(path string, file fs.DirEntry, err error) error {
			if err == nil && file.Name() == "ran" {
				t.Errorf("a folder's name was run, and made %s", path)
			}
			return nil
		})
	}
	d.refuses("outside your home", "new", "shell", "--host", "devbox", "--cwd", d.Project)

	plain := d.hostEntry()
	plain["defaultCwd"] = "project"
	d.writeData("hosts.json", []entry{plain})
	if cwd := d.openFar("shell").view().Cwd; cwd != d.far.Home {
		t.Errorf("with no absolute folder it started in %s", cwd)
	}
}

func TestDeletingARemoteSessionSparesLookAlikesAndOtherDecks(t *testing.T) {
	t.Parallel()
	d := startHostDeck(t)
	twin := d.hostEntry()
	twin["id"] = "twin"
	d.writeData("hosts.json", []entry{d.hostEntry(), twin})
	deleted, replaced := d.openFar("shell"), d.openFar("shell")
	kept := runJSON[api.Session](d.deck, "new", "shell", "--host", "twin")
	longer, impostor := deleted.view().Tmux+"-mine", replaced.view().Tmux
	d.far.MustTmux(t, "new-session", "-d", "-s", longer, "sh")

	// While the deck can't see it, the owner puts a session of their own under one of its names.
	d.far.Cut()
	replaced.awaitState(api.StateReconnecting)
	d.run("rm", replaced.id)
	d.far.MustTmux(t, "kill-session", "-t", replaced.pane, ";", "new-session", "-d", "-s", impostor, "sh")
	d.mend()
	d.run("rm", deleted.id)
	d.eventually("only the twin's session to be listed", func() bool {
		left := runJSON[[]api.Session](d.deck, "ls")
		return len(left) == 1 && left[0].ID == kept.ID && left[0].Host == "twin"
	})
	names, want := strings.Fields(d.far.MustTmux(t, "list-sessions", "-F", "#S")), []string{longer, impostor, kept.Tmux}
	if slices.Sort(want); !slices.Equal(names, want) {
		t.Errorf("the host has %q, want %q", names, want)
	}
}
