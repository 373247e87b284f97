package session

import (
	"context"
	"slices"
	"time"

	"github.com/agentdeck/agentdeck/internal/agent"
	"github.com/agentdeck/agentdeck/internal/api"
)

const (
	matchWindow = 15 * time.Minute
	matchPace   = time.Second
)

// matchByTimeLocked finds the log of an agent that doesn't name its conversation, as happens under a wrapper that drops
// our arguments. It goes on looking, because the session's own log appears only with its first message.
func (s *Session) matchByTimeLocked(ctx context.Context) (conversation string) {
	dater, ok := s.adapter.(agent.Dater)
	r, now := &s.record, &s.sight
	if now.reading.Conversation != "" {
		r.MatchedByTime = false
		return now.reading.Conversation
	}
	wrapped := r.Profile || s.machine.remote()
	if !ok || !wrapped || !now.reading.Composer || r.Conversation != "" && !r.MatchedByTime || now.at.Sub(s.log.matchedAt) < matchPace {
		return ""
	}
	s.log.matchedAt = now.at
	began := r.CreatedAt
	found := slices.DeleteFunc(dater.BegunIn(ctx, s.host(), r.Cwd, began.Add(-matchWindow), began.Add(matchWindow)), s.isAnothersLocked)
	if len(found) == 0 {
		return ""
	}
	r.MatchedByTime = true
	return slices.MinFunc(found, func(a, b agent.Begun) int { return int(a.At.Sub(began).Abs() - b.At.Sub(began).Abs()) }).Conversation
}

// isAnothersLocked is true for a log that another session has, or that began closer to another that is still looking.
func (s *Session) isAnothersLocked(log agent.Begun) bool {
	return slices.ContainsFunc(s.machine.sessions(), func(other *Session) bool {
		theirs, view := other.claim.Load(), other.View()
		if other == s || other.info.ID != s.info.ID {
			return false
		}
		looking := view.State != api.StateExited && view.Cwd == s.record.Cwd && (theirs.conversation == "" || view.MatchedByTime)
		if looking && log.At.Sub(view.CreatedAt).Abs() < log.At.Sub(s.record.CreatedAt).Abs() {
			return true
		}
		return sameConversation(theirs.conversation, log.Conversation)
	})
}
