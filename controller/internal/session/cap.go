package session

import "github.com/agentdeck/agentdeck/internal/api"

// takePlace counts a session that is about to start against the cap, until release.
func (m *Manager) takePlace() (release func(), err error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	running := m.starting
	for _, s := range m.sessions {
		if s.View().Exit == nil {
			running++
		}
	}
	if limit := m.options.MaxSessions; limit > 0 && running >= limit {
		return nil, api.Errorf(api.CodeConflict, "The limit on running sessions is %d; stop one, or raise AGENT_DECK_MAX_SESSIONS.", limit)
	}
	m.starting++
	return func() {
		m.mu.Lock()
		defer m.mu.Unlock()
		m.starting--
	}, nil
}
