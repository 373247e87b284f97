package session

import (
	"github.com/google/uuid"

	"github.com/agentdeck/agentdeck/internal/agent"
	"github.com/agentdeck/agentdeck/internal/api"
)

// Admits says why a request would be refused, as far as that is known without trying it.
func (m *Manager) Admits(request api.NewSession, from string) error {
	o, err := m.findOffer(request.Host, request.Agent)
	if err == nil {
		_, err = m.admit(o, request, from)
	}
	return err
}

// admit checks a request, and returns the standing that its session gets.
func (m *Manager) admit(o offer, request api.NewSession, from string) (standing, error) {
	_, teammate := o.adapter.(agent.Teammate)
	_, restrainer := o.adapter.(agent.Restrainer)
	granted := standing{
		Parent: from, ReadOnly: request.ReadOnly || m.isReadOnly(from), Mail: teammate && m.options.Server != nil && !o.machine.remote(),
	}
	// A profile or another host may have more permissions than the session that asks.
	reserved := o.adapter.Info().RunsInput || !request.Appointed && (o.profile != nil || o.machine.remote())
	switch {
	case from != "" && reserved:
		name := o.id
		if o.machine.remote() {
			name += " on " + o.machine.id
		}
		return granted, api.Errorf(api.CodeForbidden, "Only the owner may start %s, and this call came from inside an agent's session.", name)
	case request.Worktree && m.isReadOnly(from):
		return granted, api.Errorf(api.CodeForbidden, "This session is read-only, so it can't have a worktree made.")
	case request.Pick && !o.picker():
		return granted, api.Errorf(api.CodeBadRequest, "%s has no earlier conversations to continue.", o.name)
	case granted.ReadOnly && !restrainer:
		return granted, api.Errorf(api.CodeBadRequest, "%s can't be made read-only; choose another agent.", o.name)
	}
	return granted, checkSize(request.Prompt)
}

func (m *Manager) isReadOnly(id string) bool {
	s := m.Get(id)
	return s != nil && s.View().ReadOnly
}

// idFor returns a new session's id. Being derived from the request's, it also finds the session again after a restart.
func idFor(requestID, from string) string {
	if requestID == "" {
		return uuid.NewString()
	}
	return uuid.NewSHA1(uuid.Nil, []byte(from+"/"+requestID)).String()
}

// Once calls start, which must pass the id on as NewSession.ID, unless a request with that id has its session already.
func (m *Manager) Once(requestID, from string, start func() (*Session, error)) (*Session, error) {
	if !api.ValidID(requestID) {
		return nil, api.ErrID
	}
	id := idFor(requestID, from)
	started, err, _ := m.requests.Do(id, func() (any, error) {
		if s := m.Get(id); s != nil {
			return s, nil
		}
		return start()
	})
	return started.(*Session), err
}
