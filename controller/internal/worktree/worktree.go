// Package worktree gives sessions git worktrees of their own, and keeps track of them until they are removed.
package worktree

import (
	"context"
	"log/slog"
	"path"
	"slices"
	"strings"
	"sync"

	"go.etcd.io/bbolt"

	"github.com/agentdeck/agentdeck/controller/internal/events"
	"github.com/agentdeck/agentdeck/controller/internal/git"
	"github.com/agentdeck/agentdeck/controller/internal/session"
	"github.com/agentdeck/agentdeck/hosts"
	"github.com/agentdeck/agentdeck/internal/api"
	"github.com/agentdeck/agentdeck/internal/store"
)

const table store.Table[record] = "worktrees"

// record is a worktree as it is stored. Its sessions are not: they are whichever work inside its folder.
type record struct {
	api.Worktree
	GitDir string `json:"gitDir"`
	// Kept is true once it has outlived its session. From then on only the owner removes it.
	Kept bool `json:"kept,omitempty"`
}

func (r record) holds(s api.Session) bool {
	return s.Host == r.Host && strings.HasPrefix(s.Cwd+"/", r.Path+"/")
}

func (r record) on(host *hosts.Host) git.Worktree {
	return git.Worktree{Folder: git.Folder{Host: host, Path: r.Path}, GitDir: r.GitDir, Branch: r.Branch, Base: r.Base}
}

// Manager is the registry of worktrees. Its exported fields are required.
type Manager struct {
	DB       *bbolt.DB
	Sessions *session.Manager
	Bus      *events.Bus
	Log      *slog.Logger

	// starting has the ids of the worktrees whose sessions don't exist yet.
	starting sync.Map
	// turns has a channel for each repository, which is full while a worktree of it is made, merged or removed.
	turns sync.Map
}

// takeTurn waits until nothing else is changing the worktree's repository.
func (m *Manager) takeTurn(ctx context.Context, r record) (done func(), err error) {
	value, _ := m.turns.LoadOrStore([2]string{r.Host, r.GitDir}, make(chan struct{}, 1))
	turn := value.(chan struct{})
	select {
	case turn <- struct{}{}:
		return func() { <-turn }, nil
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

// records returns every worktree, newest first.
func (m *Manager) records() (all []record, err error) {
	sessions := m.Sessions.List()
	// The oldest is the one that it was made for.
	slices.SortFunc(sessions, func(a, b api.Session) int { return a.CreatedAt.Compare(b.CreatedAt) })
	err = m.DB.View(func(tx *bbolt.Tx) error {
		return table.Each(tx, "", func(_ string, r record) error {
			if i := slices.IndexFunc(sessions, r.holds); i >= 0 {
				r.Session = sessions[i].ID
			}
			all = append(all, r)
			return nil
		})
	})
	slices.SortFunc(all, func(a, b record) int { return b.CreatedAt.Compare(a.CreatedAt) })
	return all, err
}

func (m *Manager) save(r record) error {
	defer m.announce()
	return m.DB.Update(func(tx *bbolt.Tx) error { return table.Put(tx, r.ID, r) })
}

func (m *Manager) forget(r record) error {
	defer m.announce()
	return m.DB.Update(func(tx *bbolt.Tx) error { return table.Delete(tx, r.ID) })
}

func (m *Manager) announce() { m.Bus.Publish(events.Resource("/worktrees")) }

// List returns every worktree, newest first. It asks no host.
func (m *Manager) List() ([]api.Worktree, error) {
	all, err := m.records()
	list := []api.Worktree{}
	for _, r := range all {
		list = append(list, r.Worktree)
	}
	return list, err
}

// locate returns what a reference stands for: a worktree's id or branch, or a session. r is nil if there is no worktree.
func (m *Manager) locate(reference string) (review api.Review, r *record, err error) {
	all, err := m.records()
	if err != nil {
		return review, nil, err
	}
	i := slices.IndexFunc(all, func(r record) bool { return r.ID == reference || r.Branch == reference })
	if i >= 0 {
		review = api.Review{Name: path.Base(all[i].Path), Host: all[i].Host, Session: all[i].Session}
		reference = all[i].Session
	}
	if i < 0 || reference != "" {
		s, err := m.Sessions.Find(reference)
		if err != nil {
			return review, nil, err
		}
		view := s.View()
		review = api.Review{Name: view.Name, Host: view.Host, Root: view.Cwd, Session: view.ID}
		i = slices.IndexFunc(all, func(r record) bool { return r.holds(view) })
	}
	if i >= 0 {
		// A merge takes the whole worktree, so a review shows all of it, even for a session in a folder further down.
		r, review.Worktree, review.Root = &all[i], &all[i].Worktree, all[i].Path
	}
	return review, r, nil
}

// Review returns the folder that is shown for a session, or for a worktree's id or branch.
func (m *Manager) Review(reference string) (api.Review, error) {
	review, _, err := m.locate(reference)
	return review, err
}

func (m *Manager) open(ctx context.Context, reference string) (api.Review, record, git.Worktree, error) {
	review, r, err := m.locate(reference)
	if err == nil && r == nil {
		err = api.Errorf(api.CodeNotFound, "%s has no worktree of its own.", review.Name)
	}
	if err != nil {
		return review, record{}, git.Worktree{}, err
	}
	host, err := m.Sessions.Connected(ctx, r.Host)
	return review, *r, r.on(host), err
}
