package e2e

import (
	"bytes"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/agentdeck/agentdeck/internal/api"
	"github.com/agentdeck/agentdeck/internal/client"
)

func TestWhatStopsTheDaemonGetsOneSentence(t *testing.T) {
	t.Parallel()
	d := newDeck(t)
	d.refuses("is not running", "ls")
	d.refuses("install tmux 3.2 or later", "--tmux-bin", "no-such-tmux")
	d.must(d.WriteFile("old-tmux", "#!/bin/sh\necho tmux 3.1c\n"))
	d.refuses("tmux 3.1c is too old; install 3.2", "serve", "--tmux-bin", filepath.Join(d.Home, "old-tmux"))
	d.refuses("a name, not a path", "--tmux-socket", "/a/b")
	d.refuses("AGENT_DECK_PORT", "--port", "70000")
	d.refuses("AGENT_DECK_DATA_DIR", "--data-dir", "project/README.md")
	busy, err := net.Listen("tcp", "127.0.0.1:"+d.Env["AGENT_DECK_PORT"])
	d.must(err)
	d.refuses("is in use; stop the program that has it or set AGENT_DECK_PORT")
	d.must(busy.Close())

	d.start()
	d.refuses("another Agent Deck is running on "+d.dataDir, "--port", "0", "--remote-port", "0")
	d.run("ls")
	d.signal(syscall.SIGTERM)

	database := filepath.Join(d.dataDir, "deck.db")
	content, err := os.ReadFile(database)
	d.must(err)
	content = content[:len(content)/4]
	d.must(os.WriteFile(database, content, 0o600))
	d.refuses("is damaged")
	d.refuses("is damaged", "reset-auth")
	if after, _ := os.ReadFile(database); !bytes.Equal(after, content) {
		t.Error("the damaged database was changed")
	}
}

func TestBadRequests(t *testing.T) {
	t.Parallel()
	d := newDeck(t)
	d.Env["AGENT_DECK_CODEX_BIN"], d.Env["AGENT_DECK_CLAUDE_BIN"] = "no-such-codex", ""
	d.start()
	d.refuses("install it with npm install -g @openai/codex, or set AGENT_DECK_CODEX_BIN", "new", "codex")
	d.refuses("choose one of claude, codex", "new", "cluade")
	d.refuses("There is no host", "new", "shell", "--host", "devbox")
	d.refuses("no earlier conversations", "new", "shell", "--pick")
	d.refuses("one line", "new", "shell", "--name", "a\x1b[2Jb")
	if out := d.run("ls", "--json"); out != "[]\n" {
		t.Errorf("the refusals left %s", out)
	}
	if agents := call[api.Choices](d, http.MethodGet, "/choices", nil).Agents; agents[0].Problem != "" || agents[1].Problem == "" {
		t.Errorf("got %+v", agents)
	}

	s := d.open("shell")
	d.run("new", "shell", "--cwd", "project")
	d.refuses("fits 2 sessions", "stop", "project")
	d.refuses("There is no session", "rm", "")
	d.refuses("is empty", "send", s.id, " \u200b\n")
	d.refuses("no open prompt", "answer", s.id, "1")
	d.refuses("has changed", "answer", s.id, "1", "--prompt", "old")
	for _, size := range []int{api.MaxMessageBytes + 1, api.MaxRequestBytes + 1} {
		_, err := client.Call[api.Delivery](t.Context(), d.api, http.MethodPost, s.path+"/messages", api.NewMessage{Text: strings.Repeat("x", size)})
		wantCode(t, err, api.CodeTooLarge)
	}
	if out := d.run("log", s.id, "--json"); out != "[]\n" {
		t.Errorf("a shell's chat is %s", out)
	}
	send := d.Command(binary(), "send", s.id, "-")
	send.Stdin = strings.NewReader("\ufeffecho from$((1+1))\r\necho stdin$((1+2))\r\n")
	d.must(send.Run())
	s.awaitScreen("stdin3")
	s.awaitScreen("from2")
}

func TestResetAuthKeepsSessionsWithOrWithoutTheDaemon(t *testing.T) {
	t.Parallel()
	d := startDeck(t)
	s := d.open("shell")
	if link := runJSON[api.Link](d, "reset-auth").URL; !strings.HasPrefix(link, d.URL+"/setup#") {
		t.Errorf("got %q", link)
	}
	d.signal(syscall.SIGTERM)
	d.run("--reset-auth")
	d.start()
	s.awaitState(api.StateIdle)
	audit, _ := os.ReadFile(filepath.Join(d.dataDir, "audit.log"))
	if strings.Count(string(audit), "auth_reset") != 2 || strings.Contains(d.log(), "/setup#") {
		t.Errorf("the audit log is\n%s\nand the daemon's\n%s", audit, d.log())
	}
}
