package session

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/agentdeck/agentdeck/internal/agent"
	"github.com/agentdeck/agentdeck/internal/api"
)

const (
	matchWindow = 15 * time.Minute
	matchPace   = time.Second
	// earlyHandicap is for sessions that start seconds apart. An agent takes a moment to begin its log,
	// which can then be nearer to the start of the next session than to that of its own.
	earlyHandicap = 10 * time.Second
)

// distanceFrom says how far a log's beginning is from a session's.
func distanceFrom(start time.Time, log agent.Begun) time.Duration {
	if log.At.Before(start) {
		return start.Sub(log.At) + earlyHandicap
	}
	return log.At.Sub(start)
}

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
	return slices.MinFunc(found, func(a, b agent.Begun) int { return cmp.Compare(distanceFrom(began, a), distanceFrom(began, b)) }).Conversation
}

// isAnothersLocked is true for a log that another session has, or that began closer to another that is still looking.
func (s *Session) isAnothersLocked(log agent.Begun) bool {
	return slices.ContainsFunc(s.machine.sessions(), func(other *Session) bool {
		theirs, view := other.claim.Load(), other.View()
		if other == s || other.info.ID != s.info.ID {
			return false
		}
		looking := view.State != api.StateExited && view.Cwd == s.record.Cwd && (theirs.conversation == "" || view.MatchedByTime)
		if looking && distanceFrom(view.CreatedAt, log) < distanceFrom(s.record.CreatedAt, log) {
			return true
		}
		return sameConversation(theirs.conversation, log.Conversation)
	})
}
