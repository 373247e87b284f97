package session

import (
	"context"
	"strings"
	"time"

	"github.com/agentdeck/agentdeck/hosts"
	"github.com/agentdeck/agentdeck/internal/agent"
	"github.com/agentdeck/agentdeck/internal/api"
)

// claim is what others may know of a session without taking its lock.
type claim struct {
	tokenHash, conversation string
	// awaited is the gist of the message whose log is being looked for.
	awaited string
}

func (s *Session) publishClaimLocked() {
	next := claim{tokenHash: s.record.TokenHash, conversation: s.record.Conversation}
	if _, needed := s.adapter.(agent.Recogniser); needed {
		if d := s.inFlightLocked(); d != nil {
			next.awaited = agent.Gist(s.typing(d).Text)
		}
	}
	s.claim.Store(&next)
}

// sameConversation allows for a CLI that shows only the start of a UUID.
func sameConversation(a, b string) bool {
	const uniqueStart = 24
	return a != "" && a == b || min(len(a), len(b)) >= uniqueStart && (strings.HasPrefix(a, b) || strings.HasPrefix(b, a))
}

// Holder returns the session that has this conversation, a running one before any other, or nil.
func (m *Manager) Holder(conversation string) (holder *Session) {
	for _, s := range m.all() {
		if !sameConversation(s.claim.Load().conversation, conversation) {
			continue
		}
		if s.View().Exit == nil {
			return s
		}
		if holder == nil || s.View().ActiveAt.After(holder.View().ActiveAt) {
			holder = s
		}
	}
	return holder
}

// checkVacant refuses a conversation that a CLI outside the deck has open, since two writers would tangle its log.
func checkVacant(ctx context.Context, adapter agent.Adapter, host *hosts.Host, conversation string) error {
	occupier, ok := adapter.(agent.Occupier)
	// An agent whose terminal has just closed takes a moment to let go.
	for deadline := time.Now().Add(3 * time.Second); ok && occupier.Occupied(ctx, host, conversation); {
		if time.Now().After(deadline) {
			return api.Errorf(api.CodeConflict, "This conversation is open in %s outside the deck; quit it there first.", adapter.Info().Name)
		}
		if err := pause(ctx, fastTick); err != nil {
			return err
		}
	}
	return nil
}

// recogniseLogLocked binds the session to the one log that has received the message just typed, if there is no doubt.
func (s *Session) recogniseLogLocked(ctx context.Context) {
	recogniser, ok := s.adapter.(agent.Recogniser)
	d := s.inFlightLocked()
	if !ok || d == nil || s.sight.reading.Conversation != "" {
		return
	}
	text := s.typing(d).Text
	found := recogniser.Recognise(ctx, s.host(), agent.Sent{Cwd: s.record.Cwd, Text: text, At: d.TypedAt})
	if len(found) != 1 {
		return
	}
	for _, other := range s.m.all() {
		if other == s || other.info.ID != s.info.ID || other.View().Exit != nil {
			continue
		}
		if theirs := other.claim.Load(); theirs.conversation == found[0] || theirs.awaited == agent.Gist(text) {
			return
		}
	}
	before := s.record.LogPath
	if s.followLogLocked(ctx, found[0]); s.record.LogPath != before && d.State == api.DeliveryTyping && d.attempt.submits > 0 {
		s.receiveUntimedLocked(ctx, d)
	}
}

// receiveUntimedLocked takes the message by which a log was recognised as its own receipt.
// In a log that has no times, the first reading of it can't tell that message from an old one.
func (s *Session) receiveUntimedLocked(ctx context.Context, d *delivery) {
	last := agent.LastFromUser(ctx, s.host(), s.logger, s.record.LogPath)
	if last == nil || !last.Time.IsZero() {
		return
	}
	var record agent.Record
	record.Message = last
	changed := s.receiveLocked(record)
	if d.State == api.DeliverySent {
		d.Receipt.At = last.At
	}
	s.rememberLocked(changed...)
	s.dropClosedLocked()
}
