package session

import (
	"time"

	"github.com/agentdeck/agentdeck/internal/agent"
	"github.com/agentdeck/agentdeck/internal/api"
)

// continueText is what an agent is told when the owner has it go on after a limit.
const continueText = "Continue where you left off."

// noteLimitLocked starts a hold when the log says that the allowance is used up, and ends it when the talk goes on.
func (s *Session) noteLimitLocked(record agent.Record) {
	switch {
	case record.Limit != nil:
		// A limit from before this process says nothing about the account that it has now.
		if s.record.Exit == nil && !record.Time.Before(s.record.started()) {
			s.record.Limit = record.Limit
		}
	case record.Message != nil && record.Message.Role != api.RoleError:
		s.record.Limit = nil
	}
}

// limitHoldsLocked lets only the owner's slash commands through, since /model or /login may be the way out.
func (s *Session) limitHoldsLocked(d *delivery) bool {
	return s.record.Limit != nil && (d.From != "" || !agent.IsSlashCommand(d.Text))
}

func (s *Session) liftLimitIfResetLocked() {
	limit := s.record.Limit
	if limit == nil || limit.ResetsAt.IsZero() {
		return
	}
	due := limit.ResetsAt
	if due.Second() == 0 {
		// The CLI gave only the minute.
		due = due.Add(time.Minute)
	}
	if time.Now().After(due) {
		if err := s.liftLimitLocked(limit.Continue); err != nil {
			s.m.options.Log.Error("a session could not be told to continue", "session", s.id, "error", err)
		}
	}
}

// liftLimitLocked lets the queue go, after telling the agent to finish the turn that was cut off if nudge is true.
func (s *Session) liftLimitLocked(nudge bool) error {
	defer s.publishLocked()
	defer s.scheduleLocked()
	s.record.Limit = nil
	if !nudge {
		return s.saveLocked()
	}
	_, err := s.enqueueLocked(api.Delivery{Text: continueText}, true)
	return err
}

// ChooseAtLimit says when a session that has hit its limit is to go on.
func (s *Session) ChooseAtLimit(when api.ContinueWhen) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	limit := s.record.Limit
	switch {
	case when != api.ContinueNow && when != api.ContinueAtReset && when != api.ContinueNever:
		return api.Errorf(api.CodeBadRequest, "continue must be now, reset or never.")
	case limit == nil:
		return api.Errorf(api.CodeConflict, "This session is not at a limit.")
	case when == api.ContinueNow:
		return s.liftLimitLocked(s.nextLocked() == nil)
	case when == api.ContinueAtReset && limit.ResetsAt.IsZero():
		return api.Errorf(api.CodeConflict, "The agent didn't say when its limit resets; try again later instead.")
	}
	s.record.Limit = &api.Limit{ResetsAt: limit.ResetsAt, Continue: when == api.ContinueAtReset}
	err := s.saveLocked()
	if err != nil {
		s.record.Limit = limit
	}
	s.publishLocked()
	return err
}
