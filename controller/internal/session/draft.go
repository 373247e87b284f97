package session

import (
	"context"
	"math"
	"slices"
	"time"

	"github.com/agentdeck/agentdeck/internal/agent"
	"github.com/agentdeck/agentdeck/internal/api"
	"github.com/agentdeck/agentdeck/tmux"
)

// eraseKeys empty several lines of an input box from any cursor position, and do nothing to an empty box or a menu.
// Ctrl+C would do it at once, but on an empty box it quits Codex.
func eraseKeys() []string { return slices.Repeat([]string{"C-k", "DC", "C-u", "BSpace"}, 10) }

// DiscardDraft empties the agent's input box, if it still holds the draft that the owner saw.
func (s *Session) DiscardDraft(ctx context.Context, draft string) error {
	s.hands.Lock()
	defer s.hands.Unlock()
	session, err := s.live()
	if err != nil {
		return err
	}
	seen, err := s.look(ctx)
	if err != nil {
		return err
	}
	if !seen.reading.Composer || agent.Gist(seen.reading.Draft) != agent.Gist(draft) {
		return api.Errorf(api.CodeConflict, "The text in the agent's input box has changed, so it was kept.")
	}
	return explain(s.erase(ctx, session, seen))
}

// erase empties the input box. The caller holds hands.
func (s *Session) erase(ctx context.Context, session *tmux.Session, seen sight) error {
	for seen.reading.Composer && seen.reading.Draft != "" {
		before := seen.reading.Draft
		if err := session.Press(ctx, eraseKeys()...); err != nil {
			return err
		}
		var changed bool
		var err error
		if seen, changed, err = s.lookUntil(ctx, keyPatience, func(now sight) bool { return now.reading.Draft != before }); err != nil {
			return err
		}
		if !changed {
			return api.Errorf(api.CodeUnavailable, "The agent's input box didn't clear; try its terminal.")
		}
	}
	return nil
}

// Interrupt ends the agent's turn. It does nothing to an idle agent, where two Escapes would open its rewind menu.
func (s *Session) Interrupt(ctx context.Context) error {
	ctx = context.WithoutCancel(ctx)
	s.hands.Lock()
	defer s.hands.Unlock()
	session, err := s.live()
	if err != nil {
		return err
	}
	// A turn that was sent a moment ago may not show yet.
	before, working, err := s.lookUntil(ctx, 500*time.Millisecond, func(now sight) bool { return now.reading.State != api.StateIdle })
	switch {
	case err != nil:
		return err
	case s.info.RunsInput:
		return explain(session.Press(ctx, s.info.InterruptKey))
	case before.reading.Dialog != nil:
		return api.Errorf(api.CodePromptChanged, "The agent has stopped to ask something; answer that instead.")
	case !working || before.reading.State != api.StateWorking:
		return nil
	}
	if err := session.Press(ctx, s.info.InterruptKey); err != nil {
		return explain(err)
	}
	if _, _, err := s.lookUntil(ctx, 2*time.Second, func(now sight) bool { return now.reading.State != api.StateWorking }); err != nil {
		return err
	}
	// Claude puts a prompt that it had not begun to answer back in the box, where it would hold up the next message.
	after, _, err := s.lookUntil(ctx, 300*time.Millisecond, func(now sight) bool { return now.reading.Draft != "" })
	if err != nil || before.reading.Draft != "" || !agent.Shows(after.reading.Draft, s.lastPrompt(ctx)) {
		return err
	}
	return explain(s.erase(ctx, session, after))
}

// lastPrompt returns the last message in the log if it is the user's, and otherwise "".
func (s *Session) lastPrompt(ctx context.Context) string {
	chat, _ := s.Chat(ctx, math.MaxInt64, 1, true) // unread, the draft is kept
	if len(chat.Messages) == 0 || chat.Messages[0].Role != api.RoleUser {
		return ""
	}
	return chat.Messages[0].Text
}
