package preset

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/agentdeck/agentdeck/controller/internal/session"
	"github.com/agentdeck/agentdeck/internal/api"
)

// AutoStart starts the presets that go with the daemon, each as soon as its host answers, and tells started of each.
func (m *Manager) AutoStart(ctx context.Context, started func(session string)) error {
	records, err := m.all()
	var workers sync.WaitGroup
	for _, r := range records {
		if !r.Enabled || !r.AutoStart {
			continue
		}
		workers.Go(func() {
			if s, err := m.autoStart(ctx, r.ID); s != nil {
				started(s.ID())
			} else if err != nil && ctx.Err() == nil {
				m.noteFailure(r.ID, err)
				m.Log.Warn("a preset did not start with the daemon", "preset", r.ID, "error", err)
			}
		})
	}
	workers.Wait()
	return err
}

func (m *Manager) noteFailure(id string, err error) {
	reason := "The daemon's log has the cause."
	if known, ok := errors.AsType[*api.Error](err); ok {
		reason = known.Message
	}
	m.failures.Store(id, reason)
	m.announce()
}

// awaitHost returns the preset once its host answers. It gives up if the owner meanwhile takes it off the daemon's start.
// At login the network may not be up yet. Only connecting is tried again: a start that seemed to fail may have worked.
func (m *Manager) awaitHost(ctx context.Context, id string) (r record, wanted bool) {
	defer m.announce()
	defer m.failures.Delete(id)
	for wait := 5 * time.Second; ; wait = min(2*wait, time.Minute) {
		tried, err := m.enabled(id)
		if err != nil || !tried.AutoStart {
			return r, false
		}
		if err = m.Sessions.Reach(ctx, tried.Host); err != nil {
			m.noteFailure(id, err)
		} else if r, err = m.enabled(id); err == nil && r.AutoStart && r.Host == tried.Host {
			return r, true
		}
		select {
		case <-time.After(wait):
		case <-ctx.Done():
			return r, false
		}
	}
}

// autoStart returns no session if the preset's last one is still running.
func (m *Manager) autoStart(ctx context.Context, id string) (*session.Session, error) {
	r, wanted := m.awaitHost(ctx, id)
	if !wanted {
		return nil, nil
	}
	if last := m.Sessions.Get(r.Session); last != nil {
		switch exit := last.View().Exit; {
		case exit == nil:
			return nil, nil
		case exit.Interrupted:
			// After a reboot, a new session would lose the conversation and leave a dead card.
			if err := last.Resume(ctx); err != nil {
				return nil, err
			}
			return last, nil
		}
	}
	return m.Start(ctx, r.ID, api.PresetStart{})
}
