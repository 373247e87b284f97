package e2e

import (
	"bytes"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"

	"github.com/agentdeck/agentdeck/internal/api"
	"github.com/agentdeck/agentdeck/internal/client"
)

// past waits for the one conversation that a search finds.
func (d *deck) past(query string) (found api.Conversation) {
	d.t.Helper()
	d.eventually("History to have "+query, func() bool {
		rows := runJSON[[]api.Conversation](d, "history", query)
		if len(rows) == 1 {
			found = rows[0]
		}
		return len(rows) == 1
	})
	return found
}

func (d *deck) continued(conversation string) *session {
	d.t.Helper()
	view := runJSON[api.Session](d, "resume", conversation)
	return &session{deck: d, id: view.ID, path: client.SessionPath(view.ID), pane: "=" + view.Tmux + ":"}
}

func (d *deck) onlyFile(pattern string) (path string, content []byte) {
	d.t.Helper()
	paths, _ := filepath.Glob(filepath.Join(d.Home, pattern))
	if len(paths) != 1 {
		d.t.Fatalf("%s matches %q", pattern, paths)
	}
	content, err := os.ReadFile(paths[0])
	d.must(err)
	return paths[0], content
}

func TestAConversationFromOutsideIsReadLiveAndThenContinued(t *testing.T) {
	onBothAgents(t, func(t *testing.T, agent string) {
		d := startDeck(t)
		command := map[string]string{"claude": "claude 'say: outside'", "codex": "codex --no-daemon 'say: outside'"}[agent]
		d.MustTmux(t, "new-session", "-d", "-s", "desk", "-c", d.Project, command)
		past := d.past("outside")
		path := "/history/" + past.ID
		if status := call[api.ConversationStatus](d, http.MethodGet, path, nil); !status.Outside || past.Agent != agent || past.Cwd != d.Project {
			t.Errorf("the conversation is %+v", status)
		}
		d.eventually("its answer", func() bool { return len(call[api.Chat](d, http.MethodGet, path+"/chat", nil).Messages) == 2 })
		d.refuses("outside the deck", "resume", past.ID)

		d.MustTmux(t, "kill-session", "-t", "=desk")
		d.eventually("it to be let go", func() bool { return !call[api.ConversationStatus](d, http.MethodGet, path, nil).Outside })
		s := d.continued(past.ID)
		s.converse("inside")
		s.wantSaid(api.RoleAssistant, "outside", "inside")
		if again := d.continued(past.ID); again.id != s.id || d.past("inside").Session != s.id || s.view().Cwd != d.Project {
			t.Errorf("continuing it again led to %+v", again.view())
		}

		t.Log("deleting the session leaves the conversation")
		d.run("rm", s.id)
		if left := d.past("inside"); left.ID != past.ID || left.Session != "" {
			t.Errorf("what is left is %+v", left)
		}
	})
}

func TestContinueUnderAnotherHome(t *testing.T) {
	t.Parallel()
	d := newDeck(t)
	home := filepath.Join(d.Home, ".homes", "work")
	_, state := d.onlyFile(".claude.json")
	d.must(d.WriteFile(".homes/work/.claude.json", string(state)))
	earlier := d.Command("/bin/sh", "-c", `HOME=$1 claude -p "say: at work"`, "sh", home)
	earlier.Dir = d.Project
	d.must(earlier.Run())
	// The daemon's own Claude keeps its logs elsewhere, which the continued one must not inherit.
	d.Env["CLAUDE_CONFIG_DIR"] = filepath.Join(d.Home, "elsewhere")
	d.start()

	s := d.continued(d.past("at work").ID)
	s.converse("still at work")
	s.wantSaid(api.RoleAssistant, "at work", "still at work")
	if _, log := d.onlyFile(".homes/work/.claude/projects/*/*.jsonl"); !bytes.Contains(log, []byte("still at work")) {
		t.Error("it went on in another log")
	}
}

func TestContinueAnArchivedAndCompressedCodexThread(t *testing.T) {
	t.Parallel()
	d := startDeck(t)
	first := d.open("codex")
	first.converse("long ago")
	d.run("rm", first.id)
	id := d.past("long ago").ID
	d.must(d.Command("/bin/sh", "-c", `codex archive "$1"`, "sh", id).Run())
	path, plain := d.onlyFile(".codex/archived_sessions/*")
	packed := zstd.EncodeTo(nil, plain)
	d.must(os.WriteFile(path+".zst", packed, 0o600))
	d.must(os.Remove(path))

	s := d.continued(d.past("long ago").ID)
	prompt := s.awaitPrompt("archived")
	if _, now := d.onlyFile(".codex/archived_sessions/*"); !bytes.Equal(now, packed) || !slices.Equal(s.said(api.RoleAssistant), []string{"long ago"}) {
		t.Errorf("before the owner has answered, the chat is %+v", s.chat())
	}
	s.choose(prompt, "Unarchive", "")
	s.converse("today")
	s.wantSaid(api.RoleAssistant, "long ago", "today")
	if text := d.run("history"); strings.Count(text, id) != 1 {
		t.Errorf("History is\n%s", text)
	}
}

func TestHistoryHasProfilesHomesAndIDsThatNeedEscaping(t *testing.T) {
	t.Parallel()
	d := newDeck(t)
	d.must(d.WriteFile("work/.claude/projects/-a/00000000-0000-4000-8000-000000000001.jsonl", `{"type":"user","message":{"content":"at the office"}}`+"\n"))
	const awkward = "feishu:oc/1 %41"
	d.must(d.WriteFile("skills/chatlog/conversations-data.json",
		`{"conversations":[{"source":"cc-connect","sessionId":"`+awkward+`","messages":[{"role":"user","text":"relayed"}]}]}`))
	d.start()
	d.writeData("profiles.json", []entry{{"id": "work", "command": []string{"claude"}, "agent": "claude", "home": "~/work"}})
	if found := d.past("office"); found.Title != "at the office" {
		t.Errorf("found %+v", found)
	}
	if status := call[api.ConversationStatus](d, http.MethodGet, "/history/"+url.PathEscape(awkward), nil); status.Conversation.Title != "relayed" {
		t.Errorf("got %+v", status)
	}
}
