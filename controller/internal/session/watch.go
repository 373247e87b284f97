package session

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/agentdeck/agentdeck/hosts"
	"github.com/agentdeck/agentdeck/internal/api"
	"github.com/agentdeck/agentdeck/tmux"
)

const (
	fastTick = 120 * time.Millisecond
	slowTick = time.Second
	// restTick takes over once every agent has been idle and still for restAfter.
	restTick, restAfter = 3 * time.Second, 10 * time.Second
	flushEvery          = 10 * time.Second
	// afterglow is how long a pane is still read after its last output. tmux times output only to the second,
	// and an agent writes its log and its manifest a little after it draws.
	afterglow = 2 * time.Second
)

// watch looks at the machine's tmux often while something is happening, and seldom while all rest.
func (mc *machine) watch(ctx context.Context) {
	var failing bool
	var retry time.Duration
	for flushed := time.Now(); ctx.Err() == nil; {
		var busy bool
		var err error
		if mc.wanted() {
			busy, err = mc.tick(ctx)
		} else {
			mc.host().Disconnect()
		}
		if err != nil && !failing && ctx.Err() == nil {
			mc.logFailure(err)
		}
		if failing = err != nil; time.Since(flushed) > flushEvery {
			mc.flush()
			flushed = time.Now()
		}
		if unreachable(err) && ctx.Err() == nil {
			retry = nextRetry(retry, err)
			mc.sitOut(ctx, err, retry)
			continue
		}
		if retry = 0; err == nil && mc.remote() {
			mc.finishPending(ctx)
		}
		if pause(ctx, fastTick) != nil || busy {
			continue
		}
		select {
		case <-time.After(mc.calmTick() - fastTick):
		case <-mc.hurry:
		case <-mc.wake:
		case <-ctx.Done():
		}
	}
}

// calmTick returns the time between ticks while no change is expected.
func (mc *machine) calmTick() time.Duration {
	if slices.ContainsFunc(mc.sessions(), (*Session).stirring) {
		return slowTick
	}
	return restTick
}

func (s *Session) stirring() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	state, _ := s.stateLocked()
	return state != api.StateExited && (state != api.StateIdle || s.awaitsReceiptLocked() || time.Since(s.sight.changedAt) < restAfter)
}

func (mc *machine) logFailure(err error) {
	if down, ok := errors.AsType[*hosts.UnreachableError](err); ok {
		mc.m.options.Log.Warn("a host can't be reached", "host", mc.id, "reason", down.Reason, "ssh", down.Detail)
	} else {
		mc.m.options.Log.Warn("tmux did not answer; sessions keep their last state", "host", mc.id, "error", err)
	}
}

func pause(ctx context.Context, duration time.Duration) error {
	select {
	case <-time.After(duration):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// tick surveys every pane with one call to tmux, and reads those that moved with one more.
func (mc *machine) tick(ctx context.Context) (busy bool, err error) {
	mc.ticking.Lock()
	defer mc.ticking.Unlock()
	// A link that has dropped since the last tick is shown as such before the wait for a new one.
	if err := mc.host().Err(); err != nil {
		mc.lose(err)
	}
	client, err := mc.connect(ctx)
	if err != nil {
		return false, err
	}
	began := time.Now()
	statuses, err := client.Survey(ctx)
	if err != nil {
		return false, err
	}
	present := map[*Session]bool{}
	moved := map[*tmux.Session]*Session{}
	var toRead []*tmux.Session
	for _, status := range statuses {
		if s := mc.sessionOf(ctx, client, status); s != nil {
			present[s] = true
			if s.surveyed(ctx, status, began) {
				moved[status.Session], toRead = s, append(toRead, status.Session)
			}
		}
	}
	for _, s := range mc.sessions() {
		if !present[s] {
			s.missed(ctx, began)
		}
	}
	if len(toRead) == 0 {
		return false, nil
	}
	began = time.Now()
	captures, err := client.Capture(ctx, toRead...)
	for session, capture := range captures {
		s := moved[session]
		s.mu.Lock()
		s.observeLocked(ctx, capture, began)
		busy = busy || s.busyLocked()
		s.mu.Unlock()
	}
	return busy, err
}

func (mc *machine) sessionOf(ctx context.Context, client *tmux.Client, status tmux.Status) *Session {
	m, id := mc.m, status.Session.ID()
	m.mu.Lock()
	s, creating := m.sessions[id], m.creating[id]
	m.mu.Unlock()
	if s == nil && !creating {
		return mc.adopt(ctx, client, status.Session)
	}
	if s != nil && s.machine != mc {
		// Two entries lead to the same computer.
		return nil
	}
	return s
}

// surveyed takes in the session's status, and reports whether its screen should be read.
func (s *Session) surveyed(ctx context.Context, status tmux.Status, began time.Time) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	// A survey from before a resume saw the earlier process.
	if s.stopping || status.Session != s.tmux && began.Before(s.since) {
		return false
	}
	s.status.Store(&status)
	s.tmux = status.Session
	regained := s.regainLocked()
	running := status.Pane != nil && !status.Pane.Dead
	if exit := s.record.Exit; exit != nil && exit.Reason == api.ExitVanished && running {
		// It was only out of reach, as when the daemon ran with another socket.
		s.record.Exit, s.record.Archived = nil, false
	}
	if s.record.Exit == nil && !running {
		s.endedLocked(ctx, status)
	}
	if s.record.Exit != nil {
		// Windows that the owner opened stay until the session is stopped or deleted.
		if !running && status.OtherPanes == 0 && s.saved.Exit != nil {
			_ = status.Session.Kill(ctx) // the next tick tries again
		}
		return false
	}
	s.liftLimitIfResetLocked()
	if status.Shrunk {
		_ = status.Session.Rest(ctx) // likewise
	}
	return regained || !running || *status.Pane != s.sight.pane || s.sight.at.Sub(status.Pane.Activity) < afterglow || s.unsettledLocked()
}

// missed notes that a survey that began at this time did not find the session.
func (s *Session) missed(ctx context.Context, began time.Time) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.stopping && s.since.Before(began) {
		s.tmux, s.outage = nil, nil
		s.exitLocked(ctx, api.Exit{Reason: api.ExitVanished, Interrupted: true}, "")
	}
}

// unsettledLocked is true while time alone can change something, even if the pane stays still.
func (s *Session) unsettledLocked() bool {
	state, _ := s.stateLocked()
	return state == api.StateStarting || s.prompt != nil && state != api.StateWaiting ||
		s.sight.reading.Unrecognised && s.prompt == nil || s.awaitsReceiptLocked() || s.TerminalStatus().Behind && s.nextLocked() != nil
}

// busyLocked is true while the next change is likely to come soon. A waiting agent blinks, which is no such sign.
func (s *Session) busyLocked() bool {
	state, _ := s.stateLocked()
	return s.sight.pane.Dead || s.prompt != nil && state != api.StateWaiting || s.inFlightLocked() != nil ||
		state != api.StateWaiting && time.Since(s.sight.changedAt) < afterglow
}
