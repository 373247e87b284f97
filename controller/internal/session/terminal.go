package session

import (
	"context"
	"time"

	"github.com/agentdeck/agentdeck/tmux"
)

// Terminal returns the tmux session for a viewer to attach to.
func (s *Session) Terminal() (*tmux.Session, error) { return s.live() }

// TerminalStatus returns what the last survey saw. It is zero before the first.
func (s *Session) TerminalStatus() tmux.Status {
	if status := s.status.Load(); status != nil {
		return *status
	}
	return tmux.Status{}
}

// SelectWindow brings a window to the front, but not while a message is being typed, which goes to the one in front.
func (s *Session) SelectWindow(ctx context.Context, index int) error {
	s.hands.Lock()
	defer s.hands.Unlock()
	defer signal(s.machine.hurry)
	session, err := s.live()
	if err != nil {
		return err
	}
	return explain(session.SelectWindow(ctx, index))
}

// Typed notes keys from a viewer. It never waits, since it is on the path of every keystroke.
func (s *Session) Typed() {
	s.keyAt.Store(new(time.Now()))
	signal(s.machine.hurry)
	const pace = 5 * time.Second
	if time.Since(s.View().ActiveAt) > pace && s.mu.TryLock() {
		defer s.mu.Unlock()
		s.touchLocked()
		s.publishLocked()
	}
}

// typingElsewhere is true while a viewer is typing in another window. A message would bring the agent's to the front,
// and the viewer's next keys would go to the agent.
func (s *Session) typingElsewhere() bool {
	const patience = 5 * time.Second
	at := s.keyAt.Load()
	return at != nil && time.Since(*at) < patience && s.TerminalStatus().Behind
}
