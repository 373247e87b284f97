package auth

import (
	"context"
	"time"
)

const (
	// sweepEvery is a poll and not a timer per login, because timers stand still while the computer sleeps.
	sweepEvery = 2 * time.Second
	// saveActivityAfter is the most idle time that a crash can cost a login. Each save is a disk flush.
	saveActivityAfter = time.Minute
)

// Run ends logins as they expire and stores their activity, until ctx ends.
// Without it the limits still hold, but Ended fires only when a login is next used.
func (m *Manager) Run(ctx context.Context) error {
	ticker := time.NewTicker(sweepEvery)
	defer ticker.Stop()
	for {
		select {
		case <-ticker.C:
			_ = m.sweep(saveActivityAfter) // the next tick tries again, and the last one reports
		case <-ctx.Done():
			return m.sweep(0)
		}
	}
}

func (m *Manager) sweep(allowedLag time.Duration) error {
	m.writing.Lock()
	defer m.writing.Unlock()
	m.mu.Lock()
	for id := range m.logins {
		if login := m.liveLocked(id); login != nil && login.ActiveAt.Sub(login.savedActiveAt) > allowedLag {
			m.unsaved = true
		}
	}
	unsaved := m.unsaved
	m.mu.Unlock()
	if !unsaved {
		return nil
	}
	return m.saveLoginsLocked()
}

// liveLocked returns nil for a login that has ended, and ends one that is past a limit.
func (m *Manager) liveLocked(id string) *liveLogin {
	login := m.logins[id]
	if login == nil {
		return nil
	}
	// A login from the future ends too, or a clock that was set back would extend it by as much.
	if at := now(); at.Sub(login.ActiveAt).Abs() >= m.options.IdleLimit || at.Sub(login.CreatedAt) >= m.options.AbsoluteLimit {
		m.dropLocked(login)
		return nil
	}
	return login
}

// Touch restarts a login's idle time and reports whether it is still live. It does no I/O.
func (m *Manager) Touch(id string) bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	login := m.liveLocked(id)
	if login != nil {
		login.ActiveAt = now()
	}
	return login != nil
}

// Ended returns a channel that is closed once the login has ended, for whatever reason.
func (m *Manager) Ended(id string) <-chan struct{} {
	m.mu.Lock()
	defer m.mu.Unlock()
	if login := m.liveLocked(id); login != nil {
		return login.ended
	}
	ended := make(chan struct{})
	close(ended)
	return ended
}
