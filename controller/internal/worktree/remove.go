package worktree

import (
	"context"
	"slices"

	"go.etcd.io/bbolt"

	"github.com/agentdeck/agentdeck/internal/api"
)

// Remove deletes a worktree and its branch. If that would lose anything, discard must be the version of the check that
// named it.
func (m *Manager) Remove(ctx context.Context, reference, discard string) error {
	_, r, w, err := m.open(ctx, reference)
	if err != nil {
		return err
	}
	done, err := m.takeTurn(ctx, r)
	if err != nil {
		return err
	}
	defer done()
	if _, starting := m.starting.Load(r.ID); starting {
		return api.Errorf(api.CodeConflict, "A session is starting in this worktree.")
	}
	for _, s := range m.Sessions.List() {
		if r.holds(s) && s.State != api.StateExited {
			return api.Errorf(api.CodeConflict, "%s is running in this worktree; stop it first.", s.Name)
		}
	}
	if err := w.Remove(ctx, discard); err != nil {
		return err
	}
	return m.forget(r)
}

// Run clears away the worktrees of deleted sessions until ctx ends, unless that would lose anything.
func (m *Manager) Run(ctx context.Context) error {
	changes := m.Bus.Subscribe()
	defer changes.Close()
	for due := true; ; {
		if due {
			m.sweep(ctx, func(record) bool { return true })
		}
		select {
		case <-ctx.Done():
			return nil
		case <-changes.Ready():
		}
		due = false
		for _, topic := range changes.Take() {
			due = due || topic.IsSession() && m.Sessions.Get(string(topic)) == nil
		}
	}
}

// sweep gives each chosen worktree that has lost its last session one chance to be removed.
func (m *Manager) sweep(ctx context.Context, chosen func(record) bool) {
	all, err := m.records()
	if err != nil {
		m.Log.Error("the worktrees could not be read", "error", err)
	}
	for _, r := range all {
		_, starting := m.starting.Load(r.ID)
		// Its session may have appeared since the records were read.
		if starting || r.Kept || !chosen(r) || slices.ContainsFunc(m.Sessions.List(), r.holds) {
			continue
		}
		if err := m.keep(r.ID); err != nil {
			m.Log.Error("a worktree could not be saved", "worktree", r.ID, "error", err)
		} else if m.Remove(ctx, r.ID, "") != nil {
			m.Log.Info("a worktree has outlived its session; see agentdeck worktree ls", "worktree", r.ID)
		}
	}
}

// keep marks a worktree as a leftover, unless it has been removed meanwhile.
func (m *Manager) keep(id string) error {
	defer m.announce()
	return m.DB.Update(func(tx *bbolt.Tx) error {
		r, found, err := table.Get(tx, id)
		if !found || err != nil {
			return err
		}
		r.Kept = true
		return table.Put(tx, id, r)
	})
}
