package e2e

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/agentdeck/agentdeck/internal/api"
)

// newConversation types the CLI's command for one, and waits until the chat is empty.
func (s *session) newConversation(agent string) {
	s.t.Helper()
	if agent == "claude" {
		s.send("/clear")
	} else {
		s.send("/new")
		s.choose(s.awaitPrompt("Where should"), "Use current", "")
	}
	s.eventually("an empty chat", func() bool { return len(s.chat().Messages) == 0 })
}

func TestChatFollowsItsOwnConversation(t *testing.T) {
	onBothAgents(t, func(t *testing.T, agent string) {
		d := startDeck(t)
		one, other := d.open(agent), d.open(agent)
		if chat := one.chat(); chat.Log != "" || len(chat.Messages) > 0 {
			t.Errorf("a new session has the chat %+v", chat)
		}
		one.converse("first")
		other.converse("the other")
		one.newConversation(agent)
		one.converse("second")
		other.converse("the other again")
		one.wantSaid(api.RoleAssistant, "second")
		other.wantSaid(api.RoleAssistant, "the other", "the other again")

		t.Log("a stopped session keeps its chat, and the picker continues it")
		d.run("rm", one.id)
		d.run("stop", other.id)
		d.crashAndRestart()
		other.wantSaid(api.RoleAssistant, "the other", "the other again")
		picked := d.create(api.NewSession{Agent: agent, Cwd: d.Project, Pick: true})
		d.eventually("the cursor to be on that conversation", func() bool {
			prompt := picked.awaitPrompt("the other")
			for line := range strings.Lines(prompt.Detail) {
				if strings.ContainsAny(line, "❯›") && strings.Contains(line, "the other") {
					return picked.answer(api.Answer{Prompt: prompt.ID, Key: api.KeyEnter}) == nil
				}
			}
			_ = picked.answer(api.Answer{Prompt: prompt.ID, Key: api.KeyDown})
			return false
		})
		picked.converse("continued")
		picked.wantSaid(api.RoleAssistant, "the other", "the other again", "continued")
	})
}

func TestAStoredBindingToAReviewersLogIsDropped(t *testing.T) {
	t.Parallel()
	s := startDeck(t).open("codex")
	s.converse("bound")
	s.signal(syscall.SIGTERM)
	logs, _ := filepath.Glob(filepath.Join(s.Home, ".codex/sessions/*/*/*/*.jsonl"))
	content, err := os.ReadFile(logs[0])
	s.must(err)
	s.must(os.WriteFile(logs[0], bytes.Replace(content, []byte(`"source":"cli"`), []byte(`"source":{"subagent":{"other":"guardian"}}`), 1), 0o600))
	s.start()
	if chat := s.chat(); chat.Log != "" || len(chat.Messages) > 0 || s.view().Preview != "" {
		t.Errorf("got %+v", chat)
	}
}

func TestClaudeRewind(t *testing.T) {
	t.Parallel()
	s := startDeck(t).open("claude")
	s.converse("kept")
	s.converse("dropped")
	s.send("/rewind")
	s.must(s.answer(api.Answer{Prompt: s.awaitPrompt("Restore the code").ID, Key: api.KeyUp}))
	s.must(s.answer(api.Answer{Prompt: s.awaitPrompt("❯ say: dropped").ID, Key: api.KeyEnter}))
	s.choose(s.awaitPrompt("Restore to the point"), "Restore conversation", "")
	s.replaceRewoundDraft()
}

func TestCodexRewindAndFork(t *testing.T) {
	t.Parallel()
	s := startDeck(t).open("codex")
	s.converse("kept")
	s.converse("dropped")
	s.desk("Escape")
	s.awaitScreen("esc again")
	s.desk("Escape")
	s.awaitScreen("rewind")
	s.desk("Enter")
	s.replaceRewoundDraft()

	before := s.chat().Log
	s.send("/fork")
	s.choose(s.awaitPrompt("Where should"), "Use current", "")
	s.eventually("the fork's log", func() bool { return s.chat().Log != before })
	s.converse("forked")
	s.wantSaid(api.RoleAssistant, "kept", "instead", "forked")
}

// replaceRewoundDraft discards the prompt that a rewind puts back in the box, and sends another.
func (s *session) replaceRewoundDraft() {
	s.t.Helper()
	s.awaitScreen("say: dropped\n─")
	s.send("say: instead")
	s.await("the old prompt as a draft", func(view api.Session) bool { return view.Draft == "say: dropped" })
	call[api.Session](s.deck, "POST", s.path+"/discard-draft", api.DraftDiscard{Draft: "say: dropped"})
	s.awaitReply("instead")
	s.wantSaid(api.RoleAssistant, "kept", "instead")
}
