package room

import (
	"context"
	"errors"
	"sync"
	"time"

	"go.etcd.io/bbolt"
)

const retryPause = 5 * time.Second

// job is something that the stored rooms say is to be done. It can be begun any number of times.
type job func(context.Context) error

// Run keeps one goroutine going for each started delivery and each chore, until ctx ends.
// It goes only by what is stored, so starting after a crash is no different from going on.
func (m *Manager) Run(ctx context.Context) error {
	changes := m.Bus.Subscribe()
	defer changes.Close()
	var workers sync.WaitGroup
	defer workers.Wait()
	running := map[string]context.CancelFunc{}
	for ctx.Err() == nil {
		wanted, err := m.jobs()
		if err != nil {
			m.Log.Error("the rooms could not be read", "error", err)
		}
		for key, cancel := range running {
			if wanted[key] == nil && err == nil {
				cancel()
				delete(running, key)
			}
		}
		for key, do := range wanted {
			if running[key] == nil {
				ctx, cancel := context.WithCancel(ctx)
				running[key] = cancel
				workers.Go(func() { m.persist(ctx, do) })
			}
		}
		_ = changes.Await(ctx, listTopic, nil) // it fails only when ctx ends
	}
	return nil
}

func (m *Manager) jobs() (map[string]job, error) {
	jobs := map[string]job{}
	return jobs, m.DB.View(func(tx *bbolt.Tx) error {
		return roomTable.Each(tx, "", func(room string, r record) error {
			for _, c := range r.Chores {
				jobs[c.ID] = func(ctx context.Context) error { return m.doChore(ctx, room, c) }
			}
			l, err := openLedger(tx, room)
			if err != nil {
				return err
			}
			for _, d := range l.deliveries {
				if d.active() {
					jobs[d.Session+"/"+d.ID] = func(ctx context.Context) error { return m.carry(ctx, room, d.Session, d.ID) }
				}
			}
			return nil
		})
	})
}

func (m *Manager) persist(ctx context.Context, do job) {
	for first := true; ; first = false {
		err := do(ctx)
		if err == nil || ctx.Err() != nil || errors.Is(err, errNoRoom) {
			return
		}
		if first {
			m.Log.Warn("a step of a room failed, and will be tried again", "error", err)
		}
		select {
		case <-ctx.Done():
			return
		case <-time.After(retryPause):
		}
	}
}

// takeHands keeps a delivery from resuming or reaching a session just after it was withdrawn or archived.
func (m *Manager) takeHands(session string) (release func()) {
	stored, _ := m.hands.LoadOrStore(session, &sync.Mutex{})
	hands := stored.(*sync.Mutex)
	hands.Lock()
	return hands.Unlock
}
