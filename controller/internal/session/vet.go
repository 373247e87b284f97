package session

import (
	"context"

	"github.com/agentdeck/agentdeck/internal/api"
)

// CheckChat says why this agent or profile couldn't be given a Relay. It doesn't try the host.
func (m *Manager) CheckChat(host, id string) error {
	o, err := m.findOffer(host, id)
	if err == nil && !o.choice().Chat {
		return api.Errorf(api.CodeBadRequest, "%s is not an agent with a chat, so it can't be given work.", o.name)
	}
	return err
}

// LocalFolder returns the real path of a folder on this computer that a session may start in.
func (m *Manager) LocalFolder(ctx context.Context, path string) (string, error) {
	return m.machine(api.LocalHost).resolveFolder(ctx, path)
}
