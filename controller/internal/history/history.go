// Package history finds, searches and reads the conversations that agents keep on this computer.
// It keeps no index on disk and never writes to a log: what it knows comes from the logs' sizes and times.
package history

import (
	"cmp"
	"context"
	"log/slog"
	"path"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/agentdeck/agentdeck/controller/internal/session"
	"github.com/agentdeck/agentdeck/hosts"
	"github.com/agentdeck/agentdeck/internal/agent"
	"github.com/agentdeck/agentdeck/internal/api"
)

// Options are all required, except Homes.
type Options struct {
	Host       *hosts.Host
	Historians []agent.Historian
	Sessions   *session.Manager
	// Homes returns other home folders that agents run under, besides those in ~/.homes.
	Homes func() []string
	Log   *slog.Logger
}

// History is every conversation of the host.
type History struct {
	options Options

	mu sync.Mutex
	// entries is the last listing, newest first. It is replaced, never changed.
	entries []*entry
}

// entry is one conversation, as its file was at one moment.
type entry struct {
	agent.Conversation
	historian agent.Historian
	// home is empty for a conversation that the daemon's own environment leads to, and host is the machine with that home.
	home      string
	host      *hosts.Host
	size      int64
	updatedAt time.Time
	// known is shared with earlier listings for as long as the file is unchanged.
	known *known
}

// New returns a History that has read nothing yet.
func New(options Options) *History { return &History{options: options} }

// Run does the background work of the sources that have any, until ctx ends.
func (h *History) Run(ctx context.Context) error {
	type runner interface {
		Run(ctx context.Context, report func(error))
	}
	var workers sync.WaitGroup
	for _, historian := range h.options.Historians {
		if source, ok := historian.(runner); ok {
			workers.Go(func() {
				source.Run(ctx, func(err error) {
					h.options.Log.Warn("a source of history could not be refreshed", "source", historian.Info().ID, "error", err)
				})
			})
		}
	}
	workers.Wait()
	return nil
}

func (h *History) last() []*entry {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.entries
}

// scan lists every conversation afresh, with one stat for each.
func (h *History) scan(ctx context.Context) []*entry {
	var others []string
	if h.options.Homes != nil {
		others = h.options.Homes()
	}
	folders, _ := h.options.Host.Glob(ctx, path.Join(h.options.Host.Home(), ".homes"), "*")
	others = slices.Concat(others, folders)

	lists := make([][]*entry, len(h.options.Historians))
	var workers sync.WaitGroup
	for i, historian := range h.options.Historians {
		workers.Go(func() { lists[i] = h.scanOne(ctx, historian, others) })
	}
	workers.Wait()

	byID := map[string]*entry{}
	for _, e := range slices.Concat(lists...) {
		if rival := byID[e.ID]; rival == nil || e.beats(rival) {
			byID[e.ID] = e
		}
	}
	for _, old := range h.last() {
		if e := byID[old.ID]; e != nil && e.Path == old.Path && e.size == old.size && e.updatedAt.Equal(old.updatedAt) {
			e.known = old.known
		}
	}
	entries := make([]*entry, 0, len(byID))
	for _, e := range byID {
		entries = append(entries, e)
	}
	slices.SortFunc(entries, func(a, b *entry) int { return a.place().compare(b.place()) })
	h.mu.Lock()
	defer h.mu.Unlock()
	// A scan that was cancelled may have missed some, and the next page would go by it.
	if ctx.Err() == nil {
		h.entries = entries
	}
	return entries
}

func (h *History) scanOne(ctx context.Context, historian agent.Historian, otherHomes []string) (entries []*entry) {
	info, own := historian.Info(), h.options.Host
	homes := []string{""}
	// With its variable set, the agent no longer looks where it used to keep them.
	if slices.ContainsFunc(info.HomeVariables, func(name string) bool { return own.Getenv(name) != "" }) {
		homes = append(homes, own.Home())
	}
	for _, home := range append(homes, otherHomes...) {
		host := info.AtHome(own, home)
		for _, conversation := range historian.Conversations(ctx, host) {
			e := &entry{Conversation: conversation, historian: historian, home: home, host: host, known: &known{}}
			if e.stat(ctx) && e.size > 0 {
				entries = append(entries, e)
			}
		}
	}
	return entries
}

func (e *entry) stat(ctx context.Context) bool {
	file, err := e.host.File(ctx, e.Path)
	if err != nil {
		return false
	}
	if e.size, e.updatedAt = file.Size(), file.ModTime(); e.Copy != nil {
		e.updatedAt = e.Copy.UpdatedAt
	}
	return true
}

// beats picks one of two entries for the same conversation: the original before an export, then the later.
func (e *entry) beats(rival *entry) bool {
	if (e.Copy == nil) != (rival.Copy == nil) {
		return e.Copy == nil
	}
	return e.updatedAt.After(rival.updatedAt)
}

// place is a position in the order of the list.
type place struct {
	updatedAt int64
	id        string
}

func (e *entry) place() place { return place{e.updatedAt.UnixMicro(), e.ID} }

func (p place) compare(other place) int {
	return cmp.Or(cmp.Compare(other.updatedAt, p.updatedAt), strings.Compare(p.id, other.id))
}

var errNotFound = api.Errorf(api.CodeNotFound, "There is no such conversation; its log may have been deleted.")

// find returns the conversation with this id, as it is now.
func (h *History) find(ctx context.Context, id string) (*entry, error) {
	isIt := func(e *entry) bool { return e.ID == id }
	entries := h.last()
	if i := slices.IndexFunc(entries, isIt); i >= 0 {
		if now := *entries[i]; now.stat(ctx) && now.size == entries[i].size && now.updatedAt.Equal(entries[i].updatedAt) && !now.moved(ctx) {
			return entries[i], nil
		}
	}
	entries = h.scan(ctx)
	if i := slices.IndexFunc(entries, isIt); i >= 0 {
		return entries[i], nil
	}
	return nil, errNotFound
}

// moved reports whether the agent has gone on in another file, as a rewind can make it.
func (e *entry) moved(ctx context.Context) bool {
	logger, ok := e.historian.(agent.Logger)
	return ok && logger.Locate(ctx, e.host, agent.Search{Conversation: e.ID, Repeated: true, Found: e.Path}) != e.Path
}
