package controller

import (
	"github.com/agentdeck/agentdeck/controller/internal/files"
	"github.com/agentdeck/agentdeck/controller/internal/git"
	"github.com/agentdeck/agentdeck/controller/internal/web"
	"github.com/agentdeck/agentdeck/controller/internal/worktree"
)

func (d *daemon) addReview() error {
	worktrees := &worktree.Manager{DB: d.db, Sessions: d.sessions, Bus: d.bus, Log: d.Log}
	d.create = worktrees.Create
	d.resources = append(d.resources,
		web.Worktrees{Manager: worktrees},
		web.Review{Worktrees: worktrees, Differ: &git.Differ{}, Office: files.NewOffice(d.host)},
	)
	d.workers = append(d.workers, worktrees.Run)
	return nil
}
