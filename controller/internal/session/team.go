package session

import (
	"context"
	"slices"
	"time"

	"github.com/agentdeck/agentdeck/internal/agent"
	"github.com/agentdeck/agentdeck/internal/api"
)

// standing is what a session may do among the others. It is fixed when the session is made.
type standing struct {
	// Parent is the id of the session that started it, if one did.
	Parent   string `json:"parent,omitempty"`
	ReadOnly bool   `json:"readOnly,omitempty"`
	Mail     bool   `json:"mail,omitempty"`
}

// withStanding adds what a standing calls for to a command, at every start and resume.
func (s *Session) withStanding(argv []string, granted standing) []string {
	if restrainer, ok := s.adapter.(agent.Restrainer); ok && granted.ReadOnly {
		argv = slices.Concat(argv, restrainer.ReadOnlyArgs())
	}
	if teammate, ok := s.adapter.(agent.Teammate); ok && granted.Mail && s.m.options.Server != nil {
		argv = slices.Concat(argv, teammate.ServerArgs(*s.m.options.Server))
	}
	return argv
}

// Parent returns the id of the session that started this one, or "".
func (s *Session) Parent() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.record.Parent
}

// OwnerWroteAt returns when the owner's own words last reached the agent, or the zero time.
func (s *Session) OwnerWroteAt() time.Time {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.record.OwnerWroteAt
}

// noteOwnerLocked takes a logged message for the owner's if it has no label, or was queued with no session behind it.
func (s *Session) noteOwnerLocked(message api.Message, match *delivery) {
	if match != nil && match.From == "" || match == nil && !isLabelled(message.Text) && !s.log.replaying {
		s.record.OwnerWroteAt = time.Now().UTC().Truncate(time.Millisecond)
	}
}

// TakesMailByHand is true for an agent whose mail goes through HandMail. Any other fetches its own.
func (s *Session) TakesMailByHand() bool {
	_, ok := s.adapter.(agent.Courier)
	return ok
}

// HandMail gives text to the agent's conversation, without typing.
func (s *Session) HandMail(ctx context.Context, text string) error {
	courier, ok := s.adapter.(agent.Courier)
	log := s.Position().Log
	if !ok || log == "" {
		return api.Errorf(api.CodeConflict, "The session has no conversation to hand mail to.")
	}
	return courier.Hand(ctx, s.host(), log, text)
}
