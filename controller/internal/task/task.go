// Package task delegates jobs to sessions, and keeps each result in its caller's inbox.
// A task and its inbox item are one record, so a result can be neither lost nor doubled.
package task

import (
	"cmp"
	"context"
	"log/slog"
	"slices"
	"strings"
	"sync"
	"time"

	"go.etcd.io/bbolt"

	"github.com/agentdeck/agentdeck/controller/internal/events"
	"github.com/agentdeck/agentdeck/controller/internal/session"
	"github.com/agentdeck/agentdeck/internal/api"
	"github.com/agentdeck/agentdeck/internal/store"
)

// Options are all required.
type Options struct {
	DB       *bbolt.DB
	Sessions *session.Manager
	// Create starts a session on behalf of another, or of the owner if from is empty.
	Create  func(ctx context.Context, request api.NewSession, from string) (*session.Session, error)
	Presets func() ([]api.Preset, error)
	// Roles has each role's agents and presets, separated by commas, best first.
	Roles map[api.TaskRole]string
	// Announce is told of an owner's task whose end no session and no waiter will report.
	Announce func(api.Task)
	Bus      *events.Bus
	Log      *slog.Logger
}

// Board holds the tasks, and runs them.
type Board struct {
	options Options

	mu sync.Mutex
	// records are replaced, never changed, so a copy can be read without the lock.
	records map[string]record
	// driven has the tasks that a goroutine has, with what interrupts it.
	driven  map[string]context.CancelFunc
	waiters map[string]int
}

const (
	table store.Table[record] = "tasks"
	topic                     = events.Topic("/tasks")
	// keptRead is how many ended tasks are kept besides the unread ones.
	keptRead = 500
)

// record is a task as it is stored. Its Status is never stuck: that is read off the sessions.
type record struct {
	api.Task
	// Seats says, for each step, where its session comes from.
	Seats []seat `json:"seats"`
	// Parent is the task that the caller was working on.
	Parent string `json:"parent,omitempty"`
	// Request is a digest of what was asked, to recognise the same again.
	Request  string    `json:"request"`
	Keep     bool      `json:"keep,omitempty"`
	Deadline time.Time `json:"deadline,omitzero"`
	// Ending is the final status, from when it is decided until the sessions have been tidied.
	Ending api.TaskStatus `json:"ending,omitempty"`
}

// seat is the session that a step starts, unless Borrowed says that it was there before.
type seat struct {
	api.NewSession
	Borrowed bool `json:"borrowed,omitempty"`
	// ByRole is true when the owner's settings chose the agent, and not the caller.
	ByRole bool `json:"byRole,omitempty"`
}

func (s seat) request() api.NewSession {
	s.Appointed = s.ByRole
	return s.NewSession
}

// Load reads the stored tasks. It starts nothing.
func Load(options Options) (*Board, error) {
	b := &Board{options: options, records: map[string]record{}, driven: map[string]context.CancelFunc{}, waiters: map[string]int{}}
	return b, options.DB.View(func(tx *bbolt.Tx) error {
		return table.Each(tx, "", func(id string, r record) error {
			b.records[id] = r
			return nil
		})
	})
}

func (b *Board) get(id string) record {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.records[id]
}

func (b *Board) filter(fits func(record) bool) []record {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.filterLocked(fits)
}

// filterLocked returns records newest first.
func (b *Board) filterLocked(fits func(record) bool) (found []record) {
	for _, r := range b.records {
		if fits(r) {
			found = append(found, r)
		}
	}
	slices.SortFunc(found, func(a, b record) int { return cmp.Or(b.CreatedAt.Compare(a.CreatedAt), cmp.Compare(a.ID, b.ID)) })
	return found
}

func (r record) running() bool { return !r.Status.Ended() }

func (b *Board) find(reference string) (record, error) {
	switch found := b.filter(func(r record) bool { return reference != "" && strings.HasPrefix(r.ID, reference) }); len(found) {
	case 0:
		return record{}, api.Errorf(api.CodeNotFound, "There is no task %.40q.", reference)
	case 1:
		return found[0], nil
	default:
		return record{}, api.Errorf(api.CodeBadRequest, "%q fits %d tasks; give more of the id.", reference, len(found))
	}
}

// amend stores a change to a task, or leaves the task as it was.
func (b *Board) amend(id string, change func(*record)) (record, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	r, found := b.records[id]
	if !found {
		return r, api.Errorf(api.CodeNotFound, "There is no task %q.", id)
	}
	r.Steps = slices.Clone(r.Steps)
	change(&r)
	return r, b.putLocked(r)
}

func (b *Board) putLocked(r record) error {
	if err := b.options.DB.Update(func(tx *bbolt.Tx) error { return table.Put(tx, r.ID, r) }); err != nil {
		return err
	}
	b.records[r.ID] = r
	b.options.Bus.Publish(topic)
	return nil
}

func (b *Board) dropLocked(records ...record) error {
	if len(records) == 0 {
		return nil
	}
	return b.options.DB.Update(func(tx *bbolt.Tx) (err error) {
		for _, r := range records {
			err = cmp.Or(err, table.Delete(tx, r.ID))
			tx.OnCommit(func() { delete(b.records, r.ID) })
		}
		tx.OnCommit(func() { b.options.Bus.Publish(topic) })
		return err
	})
}

// pruneLocked drops the oldest tasks whose results have been read, or have nobody left to read them.
func (b *Board) pruneLocked() error {
	spent := b.filterLocked(func(r record) bool {
		return !r.running() && (!r.Unread || r.Caller != "" && b.options.Sessions.Get(r.Caller) == nil)
	})
	return b.dropLocked(spent[min(len(spent), keptRead):]...)
}
