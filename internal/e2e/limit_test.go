package e2e

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/agentdeck/agentdeck/internal/api"
)

func (s *session) awaitLimit() *api.Limit {
	s.t.Helper()
	return s.await("the limit", func(view api.Session) bool { return view.Limit != nil }).Limit
}

func TestLimitHoldsTheQueue(t *testing.T) {
	t.Parallel()
	s := startDeck(t).open("codex")
	s.send("hit the limit")
	if resets := s.awaitLimit().ResetsAt; !resets.After(s.view().CreatedAt) {
		t.Errorf("it resets at %v", resets)
	}
	held := s.send("say: afterwards")
	call[api.Session](s.deck, http.MethodPut, s.path+"/limit", api.LimitChoice{Continue: api.ContinueAtReset})

	s.crashAndRestart()
	if view := s.awaitState(api.StateIdle); view.Limit == nil || !view.Limit.Continue || s.delivery(held).State != api.DeliveryQueued {
		t.Fatalf("after a restart it is %+v", view)
	}
	call[api.Session](s.deck, http.MethodPut, s.path+"/limit", api.LimitChoice{Continue: api.ContinueNow})
	s.awaitReply("afterwards")
	s.wantSaid(api.RoleUser, "hit the limit", "say: afterwards")
}

// With an API key the real Claude Code never reports a subscription's limit, so the test writes that record.
func TestContinueAtTheReset(t *testing.T) {
	t.Parallel()
	s := startDeck(t).open("claude")
	s.converse("before")
	logs, _ := filepath.Glob(filepath.Join(s.Home, ".claude/projects/*/*.jsonl"))
	log, err := os.OpenFile(logs[0], os.O_WRONLY|os.O_APPEND, 0)
	s.must(err)
	defer log.Close()
	// An odd second, since a whole minute is taken to be rounded down.
	resets := time.Now().Add(8*time.Second).Unix() | 1
	_, err = fmt.Fprintf(log, `{"type":"assistant","isApiErrorMessage":true,"timestamp":%q,"message":{"content":"Claude AI usage limit reached|%d"}}`+"\n",
		time.Now().Format(time.RFC3339Nano), resets)
	s.must(err)
	s.chat()
	s.awaitLimit()
	call[api.Session](s.deck, http.MethodPut, s.path+"/limit", api.LimitChoice{Continue: api.ContinueAtReset})
	s.send("say: afterwards")

	s.eventually("both messages", func() bool { return len(s.said(api.RoleUser)) == 3 })
	s.wantSaid(api.RoleUser, "say: before", "Continue where you left off.", "say: afterwards")
	for _, message := range s.chat().Messages[3:] {
		if message.Time.Unix() < resets {
			t.Errorf("%q came before the reset", message.Text)
		}
	}
}
