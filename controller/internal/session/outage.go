package session

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/agentdeck/agentdeck/hosts"
	"github.com/agentdeck/agentdeck/internal/api"
)

const (
	firstRetry, lastRetry = 5 * time.Second, time.Minute
	// linger is how long a link stays up with nothing to do.
	linger = time.Minute
)

// nextRetry returns how long to wait after a failure, given the wait before it, which is 0 after a success.
func nextRetry(last time.Duration, failure error) time.Duration {
	if down, ok := errors.AsType[*hosts.UnreachableError](failure); ok && down.Refused {
		// A run of refused logins can get this computer banned.
		return lastRetry
	}
	return min(max(2*last, firstRetry), lastRetry)
}

// wanted is true while the machine is worth a link.
func (mc *machine) wanted() bool {
	return !mc.remote() || time.Since(time.Unix(mc.neededAt.Load(), 0)) < linger ||
		slices.ContainsFunc(mc.sessions(), func(s *Session) bool { return s.View().State != api.StateExited })
}

// sitOut shows the machine's sessions as reconnecting, and waits for the next try.
func (mc *machine) sitOut(ctx context.Context, failure error, wait time.Duration) {
	mc.lose(failure)
	if errors.Is(failure, errUnlisted) {
		mc.finishPending(ctx)
	}
	select {
	case <-time.After(wait):
	case <-mc.wake:
	case <-ctx.Done():
	}
}

func (mc *machine) lose(failure error) {
	for _, s := range mc.sessions() {
		s.mu.Lock()
		s.loseLocked(failure)
		s.mu.Unlock()
	}
}

func (s *Session) loseLocked(failure error) {
	s.outage = s.machine.explain(failure)
	s.publishLocked()
}

// regainLocked ends an outage, and reports whether there was one.
func (s *Session) regainLocked() bool {
	if s.outage == nil {
		return false
	}
	s.outage = nil
	for _, d := range s.queue {
		// The time without a link says nothing about a receipt. A paste that the link lost is like one that a dialog
		// swallowed: with no submit key sent and an empty box, it is safe to type again.
		d.attempt.calmSince = time.Time{}
		d.attempt.metDialog = d.attempt.metDialog || d.State == api.DeliveryTyping && s.info.SubmitKey != ""
	}
	return true
}

// outageLocked returns what the view says about the link, or nil if the session doesn't depend on it now.
func (s *Session) outageLocked() *api.Outage {
	if s.outage == nil || s.record.Exit != nil && s.record.Pending == "" {
		return nil
	}
	outage := &api.Outage{Error: "Its host can't be reached.", Pending: s.record.Pending}
	if known, ok := errors.AsType[*api.Error](s.outage); ok {
		outage.Error = known.Message
	}
	return outage
}

// postpone keeps an ending for when the host is back, if its being out of reach is why that failed.
func (s *Session) postpone(ending api.Pending, failure error) error {
	if !unreachable(failure) {
		return failure
	}
	defer signal(s.machine.hurry)
	s.mu.Lock()
	defer s.mu.Unlock()
	before := s.record.Pending
	if before != api.PendingDelete {
		s.record.Pending = ending
	}
	if err := s.saveLocked(); err != nil {
		s.record.Pending = before
		return err
	}
	s.loseLocked(failure)
	return nil
}

func (mc *machine) finishPending(ctx context.Context) {
	for _, s := range mc.sessions() {
		s.mu.Lock()
		pending := s.record.Pending
		s.mu.Unlock()
		var err error
		switch pending {
		case api.PendingStop:
			err = s.Stop(ctx)
		case api.PendingDelete:
			err = s.Delete(ctx)
		}
		if err != nil {
			mc.m.options.Log.Error("a session could not be ended", "session", s.id, "error", err)
		}
	}
}
