package session

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/agentdeck/agentdeck/controller/internal/events"
	"github.com/agentdeck/agentdeck/hosts"
	"github.com/agentdeck/agentdeck/internal/agent"
	"github.com/agentdeck/agentdeck/internal/api"
	"github.com/agentdeck/agentdeck/internal/catalog"
	"github.com/agentdeck/agentdeck/tmux"
)

// machine is a host, its tmux and its watcher. Nothing that waits for one machine holds a lock that another needs.
type machine struct {
	m  *Manager
	id string
	// hurry asks the watcher for a look at tmux, and wake ends its wait to reconnect.
	hurry, wake chan struct{}
	// claiming is held from finding that no session has a conversation until one does. Take it before any session's locks.
	claiming sync.Mutex

	// ticking keeps a survey from being applied after a later one.
	ticking sync.Mutex

	way atomic.Pointer[way]
	// neededAt is when, in Unix seconds, someone last asked for something that takes the link.
	neededAt atomic.Int64
	watched  atomic.Bool
}

// way is how a machine is reached. A change to its entry in hosts.json replaces it.
type way struct {
	entry  catalog.Host
	listed bool
	host   *hosts.Host
	// tmux is nil until the host has answered.
	tmux *atomic.Pointer[tmux.Client]
}

var errUnlisted = &hosts.UnreachableError{Reason: "it is not in " + catalog.HostsFile + " any more", Refused: true}

// machine returns the machine with this id, which need not be listed: a session outlives its host's entry.
func (m *Manager) machine(id string) *machine {
	id = cmp.Or(id, api.LocalHost)
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.machines[id] == nil {
		mc := &machine{m: m, id: id, hurry: make(chan struct{}, 1), wake: make(chan struct{}, 1)}
		if id == api.LocalHost {
			local := &way{listed: true, host: m.options.Host, tmux: new(atomic.Pointer[tmux.Client])}
			local.tmux.Store(m.options.Tmux)
			mc.way.Store(local)
		} else {
			// It is never connected, so every call to it fails.
			mc.way.Store(m.wayTo(catalog.Host{ID: id, Name: id, SSH: []string{"ssh", "unlisted"}}, false))
		}
		m.machines[id] = mc
		signal(m.chores)
	}
	return m.machines[id]
}

func (m *Manager) allMachines() []*machine {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.Collect(maps.Values(m.machines))
}

func (m *Manager) wayTo(entry catalog.Host, listed bool) *way {
	// The catalog has checked the ssh command, which is all that can be refused.
	host, _ := m.options.Host.Remote(hosts.RemoteOptions{ID: entry.ID, SSH: entry.SSH, Workspace: entry.DefaultCwd, Readable: m.logFolders})
	return &way{entry: entry, listed: listed, host: host, tmux: new(atomic.Pointer[tmux.Client])}
}

func (m *Manager) logFolders(host *hosts.Host) (folders []string) {
	for _, adapter := range m.options.Adapters {
		if keeper, ok := adapter.(agent.Keeper); ok {
			folders = append(folders, keeper.LogFolders(host)...)
		}
	}
	return folders
}

// readCatalog returns the two files as of now, and brings the machines into line with them.
func (m *Manager) readCatalog() catalog.Contents {
	m.reading.Lock()
	defer m.reading.Unlock()
	contents := m.options.Catalog.Read()
	if contents.Changed {
		// A preset's problem depends on what is offered.
		m.options.Bus.Publish(events.Resource("/choices"))
		m.options.Bus.Publish(events.Resource("/presets"))
	}
	for _, entry := range contents.Hosts {
		mc := m.machine(entry.ID)
		old := mc.way.Load()
		if old.listed && slices.Equal(old.entry.SSH, entry.SSH) && old.entry.DefaultCwd == entry.DefaultCwd {
			mc.way.Store(&way{entry: entry, listed: true, host: old.host, tmux: old.tmux})
		} else {
			mc.replace(m.wayTo(entry, true))
		}
	}
	for _, mc := range m.allMachines() {
		old := mc.way.Load()
		if old.listed && old.host.IsRemote() && !slices.ContainsFunc(contents.Hosts, func(entry catalog.Host) bool { return entry.ID == mc.id }) {
			mc.replace(m.wayTo(old.entry, false))
		}
	}
	return contents
}

func (mc *machine) replace(next *way) {
	old := mc.way.Swap(next)
	// It may be in the middle of connecting, which nobody should have to wait for.
	mc.m.retiring.Go(old.host.Disconnect)
	// One look, for sessions that the database has lost.
	mc.need()
	signal(mc.wake)
}

// Mistakes returns what is wrong with hosts.json and profiles.json.
func (m *Manager) Mistakes() []api.Mistake { return m.readCatalog().Mistakes }

func (mc *machine) host() *hosts.Host { return mc.way.Load().host }

func (mc *machine) remote() bool { return mc.id != api.LocalHost }

// need keeps the link up for a while, although the machine may have no running session.
func (mc *machine) need() {
	if now := time.Now().Unix(); mc.remote() && mc.neededAt.Swap(now) < now {
		signal(mc.hurry)
	}
}

// connect brings the link up, and returns the machine's tmux.
func (mc *machine) connect(ctx context.Context) (*tmux.Client, error) {
	w := mc.way.Load()
	if !w.listed {
		return nil, errUnlisted
	}
	if err := w.host.Connect(ctx); err != nil {
		return nil, err
	}
	if mc.way.Load().host != w.host {
		w.host.Disconnect()
		return mc.connect(ctx)
	}
	if w.tmux.Load() == nil {
		client, err := tmux.New(ctx, w.host, tmux.Options{Socket: mc.m.options.TmuxSocket})
		if err != nil && !unreachable(err) && ctx.Err() == nil {
			err = &hosts.UnreachableError{Reason: err.Error(), Refused: true}
		}
		if err != nil {
			return nil, err
		}
		w.tmux.CompareAndSwap(nil, client)
	}
	return w.tmux.Load(), nil
}

// reach is connect for an owner who is waiting. It tries at once, and on success the sessions recover at once too.
func (mc *machine) reach(ctx context.Context) (*tmux.Client, error) {
	wasDown := mc.host().Err() != nil
	mc.need()
	client, err := mc.connect(ctx)
	if err == nil && wasDown {
		signal(mc.wake)
	}
	return client, mc.explain(err)
}

// explain names the machine in the error of a link that is down.
func (mc *machine) explain(err error) error {
	if down, ok := errors.AsType[*hosts.UnreachableError](err); ok && !errors.As(err, new(*api.Error)) {
		return errors.Join(api.Errorf(api.CodeUnavailable, "%s can't be reached: %s.", mc.way.Load().entry.Name, down.Reason), err)
	}
	return err
}

func unreachable(err error) bool { return errors.As(err, new(*hosts.UnreachableError)) }

// Connect tries a host now, rather than at its next turn.
func (m *Manager) Connect(ctx context.Context, host string) error {
	mc, err := m.findMachine(host, m.readCatalog())
	if err == nil {
		_, err = mc.reach(ctx)
	}
	if err == nil {
		signal(mc.wake)
	}
	return err
}

// Reach connects to a host, and squares its sessions with its tmux.
func (m *Manager) Reach(ctx context.Context, host string) error {
	err := m.Connect(ctx, host)
	if err == nil {
		_, err = m.machine(host).tick(ctx)
	}
	return err
}

func (mc *machine) sessions() []*Session {
	return slices.DeleteFunc(mc.m.all(), func(s *Session) bool { return s.machine != mc })
}
