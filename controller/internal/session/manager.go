// Package session keeps the deck: which agents run, what they are doing, and the input on its way to them.
package session

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"log/slog"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"go.etcd.io/bbolt"
	"golang.org/x/sync/singleflight"

	"github.com/agentdeck/agentdeck/controller/internal/events"
	"github.com/agentdeck/agentdeck/hosts"
	"github.com/agentdeck/agentdeck/internal/agent"
	"github.com/agentdeck/agentdeck/internal/api"
	"github.com/agentdeck/agentdeck/internal/catalog"
	"github.com/agentdeck/agentdeck/tmux"
)

// Options are all required, but for Server.
type Options struct {
	DB      *bbolt.DB
	DataDir string
	Host    *hosts.Host
	Tmux    *tmux.Client
	// TmuxSocket names the tmux server on remote hosts.
	TmuxSocket string
	Catalog    *catalog.Catalog
	// MaxSessions caps the sessions that run at once, unless it is 0.
	MaxSessions int
	// Adapters are offered in this order. The last also reads the screens of sessions whose own agent is unknown.
	Adapters []agent.Adapter
	// Server is given to the local agents that can take it. It is nil while messaging is off.
	Server *agent.Server
	// Bus gets a session's id whenever it changes or is deleted.
	Bus *events.Bus
	Log *slog.Logger
}

// Manager is the registry of sessions.
type Manager struct {
	requests singleflight.Group
	options  Options
	presence presence
	// chores wakes Run, for sessions that have input to deliver and machines that have no watcher.
	chores chan struct{}
	// reading orders the readings of the catalog. Take it before mu.
	reading sync.Mutex
	// retiring is the links that are being closed because their entries have changed.
	retiring sync.WaitGroup
	// loaded is false while Load is the only user.
	loaded bool

	mu       sync.Mutex
	sessions map[string]*Session
	// creating holds the ids that Create will add, so that the watcher doesn't adopt them first.
	creating map[string]bool
	machines map[string]*machine
	// starting counts the sessions that have a place under the cap, and may not be running yet.
	starting int
}

// Load reads the stored sessions and squares this computer's with tmux. It starts nothing.
func Load(ctx context.Context, options Options) (*Manager, error) {
	m := &Manager{
		options: options, chores: make(chan struct{}, 1),
		sessions: map[string]*Session{}, creating: map[string]bool{}, machines: map[string]*machine{},
	}
	err := options.DB.View(func(tx *bbolt.Tx) error {
		return sessionTable.Each(tx, "", func(id string, stored record) error {
			m.sessions[id] = m.newSession(stored)
			return m.sessions[id].loadQueue(tx)
		})
	})
	if err != nil {
		return nil, err
	}
	m.readCatalog()
	for _, s := range m.sessions {
		if s.machine.remote() {
			s.outage = s.machine.explain(s.machine.host().Err())
		}
		s.publishLocked()
	}
	_, err = m.machine(api.LocalHost).tick(ctx)
	m.loaded = true
	return m, err
}

// Run watches the sessions and delivers their input until ctx ends. The agents go on.
func (m *Manager) Run(ctx context.Context) error {
	var workers sync.WaitGroup
	workers.Go(func() { m.watchCatalog(ctx) })
	for {
		for _, mc := range m.allMachines() {
			if mc.watched.CompareAndSwap(false, true) {
				workers.Go(func() { mc.watch(ctx) })
			}
		}
		select {
		case <-m.chores:
			for _, s := range m.all() {
				if s.hasChores.Load() && s.delivering.CompareAndSwap(false, true) {
					workers.Go(func() { s.deliver(ctx) })
				}
			}
		case <-ctx.Done():
			m.shutDown(&workers)
			return nil
		}
	}
}

// shutDown gives a message that is being typed on a remote host a moment to finish, but doesn't wait for one that hangs.
func (m *Manager) shutDown(workers *sync.WaitGroup) {
	const grace = 3 * time.Second
	disconnect := sync.OnceFunc(func() {
		for _, mc := range m.allMachines() {
			mc.host().Disconnect()
		}
	})
	impatience := time.AfterFunc(grace, disconnect)
	defer impatience.Stop()
	workers.Wait()
	disconnect()
	m.retiring.Wait()
	for _, mc := range m.allMachines() {
		mc.flush()
	}
}

// watchCatalog notices an edit of the two files while nobody is asking.
func (m *Manager) watchCatalog(ctx context.Context) {
	for known := m.Mistakes(); pause(ctx, slowTick) == nil; {
		if mistakes := m.Mistakes(); !slices.Equal(mistakes, known) {
			known = mistakes
			m.options.Bus.Publish(events.Status)
		}
	}
}

func signal(wake chan<- struct{}) {
	select {
	case wake <- struct{}{}:
	default:
	}
}

func (m *Manager) all() []*Session {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.Collect(maps.Values(m.sessions))
}

// List returns every session, most recently active first.
func (m *Manager) List() []api.Session {
	views := []api.Session{}
	for _, s := range m.all() {
		views = append(views, s.View())
	}
	slices.SortFunc(views, func(a, b api.Session) int {
		if order := b.ActiveAt.Compare(a.ActiveAt); order != 0 {
			return order
		}
		return strings.Compare(a.ID, b.ID)
	})
	return views
}

// Get returns the session with exactly this id, or nil.
func (m *Manager) Get(id string) *Session {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.sessions[id]
}

// Find returns the session with this id, or else this name, or else this id prefix.
func (m *Manager) Find(reference string) (*Session, error) {
	if s := m.Get(reference); s != nil {
		return s, nil
	}
	matches := slices.DeleteFunc(m.all(), func(s *Session) bool { return s.View().Name != reference })
	if len(matches) == 0 && reference != "" {
		matches = slices.DeleteFunc(m.all(), func(s *Session) bool { return !strings.HasPrefix(s.id, reference) })
	}
	switch len(matches) {
	case 0:
		return nil, api.Errorf(api.CodeNotFound, "There is no session %q.", clip(reference, api.MaxNameRunes))
	case 1:
		return matches[0], nil
	}
	return nil, api.Errorf(api.CodeBadRequest, "%q fits %d sessions; use an id.", reference, len(matches))
}

// SessionOfToken returns the id of the session that was given this token.
func (m *Manager) SessionOfToken(token string) (id string, ok bool) {
	hash := digest(token)
	for _, s := range m.all() {
		if s.claim.Load().tokenHash == hash {
			return s.id, true
		}
	}
	return "", false
}

func digest(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:])
}

func (m *Manager) adapter(id string) (adapter agent.Adapter, known bool) {
	for _, adapter = range m.options.Adapters {
		if adapter.Info().ID == id {
			return adapter, true
		}
	}
	return adapter, false
}
