package session

import (
	"context"
	"time"

	"github.com/agentdeck/agentdeck/internal/api"
	"github.com/agentdeck/agentdeck/tmux"
)

const (
	fastTick   = 120 * time.Millisecond
	slowTick   = time.Second
	flushEvery = 10 * time.Second
	// afterglow is how long a pane is still read after its last output. tmux times output only to the second,
	// and an agent writes its log and its manifest a little after it draws.
	afterglow = 2 * time.Second
)

// watch looks at tmux often while something is happening, and seldom while all rest.
func (m *Manager) watch(ctx context.Context) {
	var failing bool
	for flushed := time.Now(); ctx.Err() == nil; {
		busy, err := m.tick(ctx)
		if err != nil && !failing && ctx.Err() == nil {
			m.options.Log.Warn("tmux did not answer; sessions keep their last state", "error", err)
		}
		failing = err != nil
		if time.Since(flushed) > flushEvery {
			m.flush()
			flushed = time.Now()
		}
		if pause(ctx, fastTick) != nil || busy {
			continue
		}
		select {
		case <-time.After(slowTick - fastTick):
		case <-m.hurry:
		case <-ctx.Done():
		}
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
func (m *Manager) tick(ctx context.Context) (busy bool, err error) {
	began := time.Now()
	statuses, err := m.options.Tmux.Survey(ctx)
	if err != nil {
		return false, err
	}
	present := map[*Session]bool{}
	moved := map[*tmux.Session]*Session{}
	var toRead []*tmux.Session
	for _, status := range statuses {
		if s := m.sessionOf(ctx, status); s != nil {
			present[s] = true
			if s.surveyed(ctx, status, began) {
				moved[status.Session], toRead = s, append(toRead, status.Session)
			}
		}
	}
	for _, s := range m.all() {
		if !present[s] {
			s.missed(ctx, began)
		}
	}
	if len(toRead) == 0 {
		return false, nil
	}
	began = time.Now()
	captures, err := m.options.Tmux.Capture(ctx, toRead...)
	for session, capture := range captures {
		s := moved[session]
		s.mu.Lock()
		s.observeLocked(ctx, capture, began)
		busy = busy || s.busyLocked()
		s.mu.Unlock()
	}
	return busy, err
}

func (m *Manager) sessionOf(ctx context.Context, status tmux.Status) *Session {
	id := status.Session.ID()
	m.mu.Lock()
	s, creating := m.sessions[id], m.creating[id]
	m.mu.Unlock()
	if s == nil && !creating {
		return m.adopt(ctx, id)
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
	return !running || *status.Pane != s.sight.pane || s.sight.at.Sub(status.Pane.Activity) < afterglow || s.unsettledLocked()
}

// missed notes that a survey that began at this time did not find the session.
func (s *Session) missed(ctx context.Context, began time.Time) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.stopping && s.since.Before(began) {
		s.tmux = nil
		s.exitLocked(ctx, api.Exit{Reason: api.ExitVanished, Interrupted: true}, "")
	}
}

// unsettledLocked is true while time alone can change something, even if the pane stays still.
func (s *Session) unsettledLocked() bool {
	state, _ := s.stateLocked()
	return state == api.StateStarting || s.prompt != nil && state != api.StateWaiting ||
		s.sight.reading.Unrecognised && s.prompt == nil || s.awaitsReceiptLocked()
}

// busyLocked is true while the next change is likely to come soon. A waiting agent blinks, which is no such sign.
func (s *Session) busyLocked() bool {
	state, _ := s.stateLocked()
	return s.sight.pane.Dead || s.prompt != nil && state != api.StateWaiting || s.inFlightLocked() != nil ||
		state != api.StateWaiting && time.Since(s.sight.changedAt) < afterglow
}
