package session

import (
	"slices"
	"sync"
	"time"

	"github.com/agentdeck/agentdeck/internal/api"
)

// presence knows which sessions someone is looking at. Being connected or attached doesn't count: a page must keep saying so.
type presence struct {
	mu      sync.Mutex
	viewers map[*Viewer]bool
}

// Viewer is one open page.
type Viewer struct {
	m       *Manager
	marking sync.WaitGroup
	// Both are guarded by presence.mu.
	sessions []string
	until    time.Time
}

// NewViewer adds a page. Close it when its socket closes.
func (m *Manager) NewViewer() *Viewer {
	v := &Viewer{m: m}
	m.presence.mu.Lock()
	defer m.presence.mu.Unlock()
	if m.presence.viewers == nil {
		m.presence.viewers = map[*Viewer]bool{}
	}
	m.presence.viewers[v] = true
	return v
}

// View says that the page is showing these sessions to someone, and marks their output as seen.
func (v *Viewer) View(ids []string) {
	v.m.presence.mu.Lock()
	before := v.sessions
	// Wall time, so that it lapses during sleep.
	v.sessions, v.until = ids, time.Now().Round(0).Add(api.ViewingSeconds*time.Second)
	v.m.presence.mu.Unlock()
	for _, id := range ids {
		if s := v.m.Get(id); s != nil {
			opened := !slices.Contains(before, id)
			if s.machine.remote() {
				// A host that hangs holds its sessions' locks, and the page has other sessions to ask about.
				v.marking.Go(func() { s.markSeen(opened) })
			} else {
				s.markSeen(opened)
			}
		}
	}
}

func (s *Session) markSeen(opened bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.record.Unseen = false; opened {
		s.touchLocked()
	}
	s.publishLocked()
}

// Close removes the page.
func (v *Viewer) Close() {
	defer v.marking.Wait()
	v.m.presence.mu.Lock()
	defer v.m.presence.mu.Unlock()
	delete(v.m.presence.viewers, v)
}

// Watched reports whether someone is actively looking at the session.
func (m *Manager) Watched(id string) bool {
	m.presence.mu.Lock()
	defer m.presence.mu.Unlock()
	for v := range m.presence.viewers {
		if time.Now().Before(v.until) && slices.Contains(v.sessions, id) {
			return true
		}
	}
	return false
}
