package session

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/google/uuid"

	"github.com/agentdeck/agentdeck/controller/internal/events"
	"github.com/agentdeck/agentdeck/internal/agent"
	"github.com/agentdeck/agentdeck/internal/api"
	"github.com/agentdeck/agentdeck/internal/config"
	"github.com/agentdeck/agentdeck/tmux"
)

// note is the JSON that tmux keeps for a session.
type note struct {
	origin
	Conversation string `json:"conversation,omitempty"`
}

// Create starts a session. from is the id of the session that asks, and empty for the owner.
func (m *Manager) Create(ctx context.Context, request api.NewSession, from string) (*Session, error) {
	return m.create(ctx, request, from, Past{})
}

func (m *Manager) create(ctx context.Context, request api.NewSession, from string, past Past) (*Session, error) {
	adapter, err := m.checkRequest(request, from)
	if err != nil {
		return nil, err
	}
	name, err := cleanName(request.Name)
	if err != nil {
		return nil, err
	}
	cwd, err := m.resolveFolder(ctx, request.Cwd)
	if err != nil {
		return nil, err
	}
	program, err := m.findProgram(ctx, adapter.Info())
	if err != nil {
		return nil, err
	}
	// From here on, a client that hangs up must not leave half a session.
	ctx = context.WithoutCancel(ctx)
	launch := adapter.Launch(ctx, adapter.Info().AtHome(m.options.Host, past.Home), agent.LaunchRequest{
		Program: program, Pick: request.Pick, Conversation: past.Conversation, Log: past.Log,
	})
	now, token := time.Now().UTC().Truncate(time.Millisecond), rand.Text()
	s := m.newSession(record{
		origin: origin{Agent: request.Agent, Cwd: cwd, CreatedAt: now, TokenHash: digest(token), Home: past.Home},
		ID:     uuid.NewString(), Host: m.options.Host.ID(), Name: name, ActiveAt: now, Conversation: launch.Conversation,
		FirstPrompt: oneLine(past.Title, api.MaxNameRunes),
	})
	if err := m.start(ctx, s, launch, token); err != nil {
		return nil, err
	}
	m.noteRecent(api.Recent{Agent: request.Agent, Host: m.options.Host.ID(), Cwd: cwd})
	if strings.TrimSpace(request.Prompt) != "" {
		// An agent that has exited already says why on its own card.
		if _, err := s.Send(api.NewMessage{Text: request.Prompt}, from); err != nil && !errors.Is(err, errExited) {
			return nil, err
		}
	}
	return s, nil
}

func (m *Manager) checkRequest(request api.NewSession, from string) (agent.Adapter, error) {
	adapter, known := m.adapter(request.Agent)
	if !known {
		var ids []string
		for _, other := range m.options.Adapters {
			ids = append(ids, other.Info().ID)
		}
		return nil, api.Errorf(api.CodeBadRequest, "There is no agent %q; choose one of %s.", clip(request.Agent, 40), strings.Join(ids, ", "))
	}
	switch info := adapter.Info(); {
	case request.Host != "" && request.Host != m.options.Host.ID():
		return nil, api.Errorf(api.CodeBadRequest, "There is no host %q; leave it out to use this computer.", clip(request.Host, 40))
	case from != "" && info.RunsInput:
		return nil, api.Errorf(api.CodeForbidden, "Only the owner may start %s, and this call came from inside an agent's session.", info.ID)
	case request.Pick && !info.Picker:
		return nil, api.Errorf(api.CodeBadRequest, "%s has no earlier conversations to continue.", info.Name)
	}
	return adapter, checkSize(request.Prompt)
}

func cleanName(name string) (string, error) {
	name = strings.TrimSpace(name)
	if utf8.RuneCountInString(name) > api.MaxNameRunes {
		return "", api.Errorf(api.CodeBadRequest, "A name can have at most %d characters.", api.MaxNameRunes)
	}
	if strings.ContainsFunc(name, unicode.IsControl) {
		return "", api.Errorf(api.CodeBadRequest, "A name must be one line, without control characters.")
	}
	return name, nil
}

func (m *Manager) start(ctx context.Context, s *Session, launch agent.Launch, token string) (err error) {
	m.mu.Lock()
	m.creating[s.id] = true
	m.mu.Unlock()
	defer func() {
		m.mu.Lock()
		defer m.mu.Unlock()
		delete(m.creating, s.id)
	}()
	if s.tmux, err = s.spawn(ctx, s.record, launch, token); err != nil {
		return err
	}
	if err := s.saveLocked(); err != nil {
		return errors.Join(err, s.tmux.Kill(ctx))
	}
	m.add(s)
	_, _ = s.look(ctx) // only so that the reply has the pid
	return nil
}

// spawn makes the tmux session in which the agent of this record runs.
func (s *Session) spawn(ctx context.Context, r record, launch agent.Launch, token string) (*tmux.Session, error) {
	tag, err := json.Marshal(note{origin: r.origin, Conversation: launch.Conversation})
	if err != nil {
		return nil, err
	}
	spec := tmux.Spec{ID: s.id, Name: r.Name, Note: tag, Dir: r.Cwd, Argv: launch.Argv, Env: config.SessionEnv(s.id, token, s.m.options.DataDir)}
	if r.Home != "" {
		spec.Env = append(spec.Env, "HOME="+r.Home)
		if names := s.info.HomeVariables; len(names) > 0 {
			// To a CLI, an empty variable is not an absent one.
			spec.Argv = append([]string{"/bin/sh", "-c", "unset " + strings.Join(names, " ") + `; exec "$@"`, "sh"}, spec.Argv...)
		}
	}
	created, err := s.m.options.Tmux.Create(ctx, spec)
	if err != nil {
		return nil, api.Errorf(api.CodeUnavailable, "tmux couldn't start the session: %v.", err)
	}
	return created, nil
}

// add registers a session that no other goroutine has yet.
func (m *Manager) add(s *Session) {
	s.since = time.Now()
	s.publishLocked()
	m.mu.Lock()
	m.sessions[s.id] = s
	m.mu.Unlock()
	m.options.Bus.Publish(events.Topic(s.id))
	signal(m.hurry)
}

// adopt rebuilds the record of a session of ours that the database doesn't have.
func (m *Manager) adopt(ctx context.Context, id string) *Session {
	// Ask again: the survey may have seen a session that has been deleted since.
	found, err := m.options.Tmux.Adopt(ctx, id)
	if err != nil {
		return nil
	}
	name, tag := found.Tags()
	var kept note
	_ = json.Unmarshal(tag, &kept) // without its note, it is still a terminal that the owner can use
	s := m.newSession(record{
		origin: kept.origin, ID: id, Host: m.options.Host.ID(), Name: oneLine(name, api.MaxNameRunes),
		ActiveAt: kept.CreatedAt, Conversation: kept.Conversation,
	})
	s.tmux, s.saved = found, record{}
	m.add(s)
	return s
}
