package worktree

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"path"
	"regexp"
	"strings"
	"time"

	"github.com/google/uuid"

	"github.com/agentdeck/agentdeck/controller/internal/git"
	"github.com/agentdeck/agentdeck/controller/internal/session"
	"github.com/agentdeck/agentdeck/hosts"
	"github.com/agentdeck/agentdeck/internal/api"
)

// folder is in each host's home. The data folder won't do: it may be outside home, and a remote host has none.
const folder = ".agent-deck-worktrees"

// Create starts a session, in a new worktree if the request asks for one. from is as for session.Manager.Create.
func (m *Manager) Create(ctx context.Context, request api.NewSession, from string) (*session.Session, error) {
	if !request.Worktree {
		return m.Sessions.Create(ctx, request, from)
	}
	if request.Pick {
		return nil, api.Errorf(api.CodeBadRequest, "A new worktree has no earlier conversations to continue.")
	}
	id := strings.ReplaceAll(uuid.NewString(), "-", "")[:12]
	m.starting.Store(id, true)
	s, err := m.Sessions.CreateElsewhere(ctx, request, from, func(host *hosts.Host, cwd string) (string, error) {
		return m.add(ctx, id, cmp.Or(slug(request.Name), slug(request.Agent), "work"), git.Folder{Host: host, Path: cwd})
	})
	m.starting.Delete(id)
	if err != nil {
		m.sweep(context.WithoutCancel(ctx), func(r record) bool { return r.ID == id })
	}
	m.announce()
	return s, err
}

// add makes a worktree, and returns the folder in it that corresponds to source.
func (m *Manager) add(ctx context.Context, id, name string, source git.Folder) (string, error) {
	origin, err := source.Origin(ctx)
	if err != nil {
		return "", err
	}
	parent, err := realFolder(ctx, source.Host)
	if err != nil {
		return "", err
	}
	name += "-" + id[:6]
	project := cmp.Or(slug(path.Base(strings.TrimSuffix(origin.GitDir, "/.git"))), "repo")
	r := record{GitDir: origin.GitDir, Worktree: api.Worktree{
		ID: id, Host: source.Host.ID(), Path: path.Join(parent, project+"-"+name), Repository: origin.Top,
		Base: origin.Branch, Branch: git.BranchPrefix + name, CreatedAt: time.Now().UTC().Truncate(time.Millisecond),
	}}
	done, err := m.takeTurn(ctx, r)
	if err != nil {
		return "", err
	}
	defer done()
	// Stored first, so that a crash leaves nothing that isn't listed.
	if err := m.save(r); err != nil {
		return "", err
	}
	return path.Join(r.Path, origin.Prefix), r.on(source.Host).Add(ctx, origin)
}

// realFolder returns the worktrees' folder as a session's folder will spell it, after symlinks.
func realFolder(ctx context.Context, host *hosts.Host) (string, error) {
	resolved, err := host.ResolveFolder(ctx, "~/"+folder)
	if errors.Is(err, fs.ErrNotExist) {
		home, err := host.ResolveFolder(ctx, "~")
		return path.Join(home, folder), err
	}
	if err != nil && host.Err() == nil {
		err = api.Errorf(api.CodeBadRequest, "~/%s must be a folder inside your home folder: %v.", folder, err)
	}
	return resolved, err
}

var notInSlug = regexp.MustCompile(`[^a-z0-9]+`)

func slug(name string) string {
	const longest = 24
	name = strings.Trim(notInSlug.ReplaceAllString(strings.ToLower(name), "-"), "-")
	return strings.TrimRight(name[:min(len(name), longest)], "-")
}
