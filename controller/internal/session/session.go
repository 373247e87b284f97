package session

import (
	"cmp"
	"errors"
	"path"
	"reflect"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/agentdeck/agentdeck/controller/internal/events"
	"github.com/agentdeck/agentdeck/hosts"
	"github.com/agentdeck/agentdeck/internal/agent"
	"github.com/agentdeck/agentdeck/internal/api"
	"github.com/agentdeck/agentdeck/tmux"
)

// Session is one agent in tmux, or what is left of one that has exited.
type Session struct {
	m       *Manager
	machine *machine
	id      string
	home    string
	adapter agent.Adapter
	info    agent.Info
	// logger is nil for an agent that has no chat.
	logger agent.Logger

	// Readers take these snapshots, so that no list waits on a session's I/O.
	view   atomic.Pointer[api.Session]
	status atomic.Pointer[tmux.Status]
	claim  atomic.Pointer[claim]

	hasChores, delivering atomic.Bool
	// keyAt is when a viewer last pressed a key.
	keyAt atomic.Pointer[time.Time]
	// life is held while the agent is being stopped or resumed. Take it before mu.
	life sync.Mutex
	// hands is held from looking at the screen until the keys that it called for have taken effect. Take it before mu.
	hands sync.Mutex

	mu            sync.Mutex
	record, saved record
	savedScreen   string
	tmux          *tmux.Session
	// since is when this process learned of the session. An older survey says nothing about it.
	since time.Time
	// stopping keeps the watcher away while the tmux session is being ended or replaced.
	stopping, deleted bool
	// outage is why the host is out of reach, from a failure until a survey finds the session again.
	outage error
	// deadSince is when the pane was first seen dead with no exit status.
	deadSince time.Time
	sight     sight
	prompt    *openPrompt
	log       logState
	// queue is the deliveries that the chat still shows, in the order of typing.
	queue []*delivery
}

func (m *Manager) newSession(stored record) *Session {
	adapter := m.adapterOfKind(cmp.Or(stored.Kind, stored.Agent))
	logger, _ := adapter.(agent.Logger)
	return &Session{
		m: m, machine: m.machine(stored.Host), id: stored.ID, home: stored.Home, adapter: adapter, info: adapter.Info(), logger: logger,
		record: stored, saved: stored, since: time.Now(),
		sight: sight{reading: agent.Reading{State: api.StateStarting}},
	}
}

// ID returns the session's UUID.
func (s *Session) ID() string { return s.id }

// host returns the machine as the agent sees it.
func (s *Session) host() *hosts.Host { return s.info.AtHome(s.machine.host(), s.home) }

// View returns the session as the API shows it.
func (s *Session) View() api.Session { return *s.view.Load() }

// publishLocked brings the view up to date, and announces it if it changed.
func (s *Session) publishLocked() {
	r := s.record
	view := api.Session{
		ID: s.id, Name: cmp.Or(r.Name, r.Title, r.FirstPrompt, oneLine(path.Base(r.Cwd), api.MaxNameRunes)),
		Agent: r.Agent, Host: r.Host, Cwd: r.Cwd, Tmux: tmux.SessionName(s.id), State: api.StateExited,
		Chat: s.logger != nil, Preview: r.Preview, Unseen: r.Unseen, Muted: r.Muted, Exit: r.Exit,
		ReadOnly: r.ReadOnly, Mail: r.Mail && s.m.options.Server != nil,
		Archived: r.Archived, Limit: r.Limit, MatchedByTime: r.MatchedByTime, CreatedAt: r.CreatedAt, ActiveAt: r.ActiveAt,
	}
	s.publishClaimLocked()
	for _, d := range s.queue {
		if d.State == api.DeliveryQueued {
			view.Queued++
		}
	}
	if view.Outage = s.outageLocked(); view.Outage != nil {
		// A prompt that can't be checked against the screen must not be answered.
		view.State, view.PID, view.Exit = api.StateReconnecting, s.sight.pane.PID, nil
	} else if r.Exit == nil {
		view.State, view.Prompt = s.stateLocked()
		view.PID = s.sight.pane.PID
		if reading := s.sight.reading; s.inFlightLocked() == nil && (view.Queued > 0 || reading.Dialog != nil) {
			view.Draft = reading.Draft
		}
	}
	if old := s.view.Swap(&view); !reflect.DeepEqual(old, &view) {
		s.m.options.Bus.Publish(events.Topic(s.id))
	}
}

// touchLocked notes input, output or an opening.
func (s *Session) touchLocked() { s.record.ActiveAt = time.Now().UTC().Truncate(time.Millisecond) }

// outputLocked notes something new from the agent.
func (s *Session) outputLocked() {
	s.touchLocked()
	s.record.Unseen = !s.m.Watched(s.id)
}

var errExited = api.Errorf(api.CodeExited, "This session has ended; resume it to go on.")

// live returns the tmux session of an agent that is still running.
func (s *Session) live() (*tmux.Session, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.record.Exit == nil && s.outage != nil {
		return nil, s.outage
	}
	if s.record.Exit != nil || s.tmux == nil {
		return nil, errExited
	}
	return s.tmux, nil
}

// explain turns the loss of the tmux session into the error that callers know.
func explain(err error) error {
	if errors.Is(err, tmux.ErrGone) {
		return errExited
	}
	return err
}

// oneLine fits text into a name or a preview.
func oneLine(text string, limit int) string {
	// Cut first: the text can be megabytes.
	return clip(strings.Join(strings.Fields(agent.Clean(clip(text, 8*limit))), " "), limit)
}

func clip(text string, limit int) string {
	count := 0
	for i := range text {
		if count++; count > limit {
			return text[:i] + "…"
		}
	}
	return text
}
