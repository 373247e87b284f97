package session

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"path"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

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
	// Host is empty on this computer. It keeps a deck from adopting the sessions of another that uses the same tmux server.
	Host string `json:"host,omitempty"`
}

// Create starts a session. from is the id of the session that asks, and empty for the owner.
func (m *Manager) Create(ctx context.Context, request api.NewSession, from string) (*Session, error) {
	o, err := m.findOffer(request.Host, request.Agent)
	if err != nil {
		return nil, err
	}
	return m.create(ctx, o, request, from, Past{})
}

func (m *Manager) create(ctx context.Context, o offer, request api.NewSession, from string, past Past) (*Session, error) {
	granted, err := m.admit(o, request, from)
	if err != nil {
		return nil, err
	}
	name, err := cleanName(request.Name)
	if err != nil {
		return nil, err
	}
	if _, err := o.machine.reach(ctx); err != nil {
		return nil, err
	}
	cwd, err := o.folder(ctx, request.Cwd)
	if err != nil {
		return nil, err
	}
	token := rand.Text()
	start := origin{standing: granted, Agent: o.id, Kind: o.kind, Cwd: cwd, TokenHash: digest(token), Home: past.Home}
	if o.profile != nil {
		start.Profile, start.Home = true, m.expand(o.profile.Home)
	}
	// From here on, a client that hangs up must not leave half a session.
	ctx = context.WithoutCancel(ctx)
	launch, err := o.launch(ctx, start.Home, agent.LaunchRequest{Pick: request.Pick, Conversation: past.Conversation, Log: past.Log})
	if err != nil {
		return nil, err
	}
	start.CreatedAt = time.Now().UTC().Truncate(time.Millisecond)
	s := m.newSession(record{
		origin: start, ID: idFor(request.ID, from), Host: o.machine.id, Name: name, ActiveAt: start.CreatedAt, Conversation: launch.Conversation,
		FirstPrompt: oneLine(past.Title, api.MaxNameRunes),
	})
	if o.profile != nil && s.logger == nil {
		s.record.Title = oneLine(o.name, api.MaxNameRunes)
	}
	if err := m.start(ctx, s, launch, token); err != nil {
		return nil, err
	}
	m.noteRecent(api.Recent{Agent: o.id, Host: o.machine.id, Cwd: cwd})
	if strings.TrimSpace(request.Prompt) != "" {
		// An agent that has exited already says why on its own card.
		if _, err := s.Send(api.NewMessage{Text: request.Prompt}, from); err != nil && !errors.Is(err, errExited) {
			return nil, err
		}
	}
	return s, nil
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

func (m *Manager) start(ctx context.Context, s *Session, launch agent.Launch, token string) error {
	release, err := m.takePlace()
	if err != nil {
		return err
	}
	defer release()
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
	client, err := s.machine.reach(ctx)
	if err != nil {
		return nil, err
	}
	kept, env := note{origin: r.origin, Conversation: launch.Conversation}, config.SessionEnv(s.id, token, s.m.options.DataDir)
	if s.machine.remote() {
		// There is no daemon there for a token to be shown to.
		kept.Host, env = s.machine.id, nil
	}
	tag, err := json.Marshal(kept)
	if err != nil {
		return nil, err
	}
	spec := tmux.Spec{ID: s.id, Name: r.Name, Note: tag, Dir: r.Cwd, Argv: s.withStanding(launch.Argv, r.standing), Env: env}
	// A profile's wrapper sets HOME itself, and may need the real one to do so.
	if r.Home != "" && (!r.Profile || path.Base(launch.Argv[0]) == r.Kind) {
		spec.Env = append(spec.Env, "HOME="+r.Home)
		if names := s.info.HomeVariables; len(names) > 0 {
			// To a CLI, an empty variable is not an absent one.
			spec.Argv = append([]string{"/bin/sh", "-c", "unset " + strings.Join(names, " ") + `; exec "$@"`, "sh"}, spec.Argv...)
		}
	}
	created, err := client.Create(ctx, spec)
	if unreachable(err) {
		return nil, api.Errorf(api.CodeUnavailable, "The link to %s dropped while the session was starting; if it did start, it is listed once the host is back.", s.machine.id)
	}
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
	signal(s.machine.hurry)
}

// adopt rebuilds the record of a session of ours that the database doesn't have.
func (mc *machine) adopt(ctx context.Context, client *tmux.Client, seen *tmux.Session) *Session {
	m, id := mc.m, seen.ID()
	name, tag := seen.Tags()
	var kept note
	_ = json.Unmarshal(tag, &kept) // without its note, it is still a terminal that the owner can use
	if cmp.Or(kept.Host, api.LocalHost) != mc.id {
		return nil
	}
	// Ask again: the survey may have seen a session that has been deleted since.
	if m.loaded {
		var err error
		if seen, err = client.Adopt(ctx, id); err != nil {
			return nil
		}
	}
	s := m.newSession(record{
		origin: kept.origin, ID: id, Host: mc.id, Name: oneLine(name, api.MaxNameRunes),
		ActiveAt: kept.CreatedAt, Conversation: kept.Conversation,
	})
	s.tmux, s.saved = seen, record{}
	m.add(s)
	return s
}
