package web

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"github.com/agentdeck/agentdeck/controller/internal/audit"
	"github.com/agentdeck/agentdeck/controller/internal/worktree"
	"github.com/agentdeck/agentdeck/internal/api"
)

// Worktrees is the part of the API that checks, merges and removes worktrees.
type Worktrees struct {
	Manager *worktree.Manager
}

func (w Worktrees) routes() []route {
	return []route{
		{method: http.MethodGet, path: "/worktrees", access: ownerOrSession, handler: w.list},
		{method: http.MethodGet, path: "/worktrees/:id/check", access: ownerOrSession, handler: w.check},
		{method: http.MethodPost, path: "/worktrees/:id/merge", handler: w.merge},
		{method: http.MethodPost, path: "/worktrees/:id/resolve", handler: w.resolve},
		{method: http.MethodDelete, path: "/worktrees/:id", handler: w.remove},
	}
}

func (w Worktrees) list(c echo.Context) error {
	list, err := w.Manager.List()
	return respond(c, list, err)
}

func (w Worktrees) check(c echo.Context) error {
	check, err := w.Manager.Check(c.Request().Context(), c.Param("id"))
	return respond(c, check, err)
}

// act does something to a worktree, and audits it under the session that works there.
func (w Worktrees) act(c echo.Context, event audit.Event, do func(id string) error) error {
	review, err := w.Manager.Review(c.Param("id"))
	if err == nil {
		err = do(c.Param("id"))
	}
	if err == nil {
		record(c, event, review.Session)
	}
	return err
}

func (w Worktrees) merge(c echo.Context) error {
	var request api.WorktreeMerge
	if err := bind(c, &request); err != nil {
		return err
	}
	var merged api.Merged
	err := w.act(c, audit.WorktreeMerged, func(id string) (err error) {
		merged, err = w.Manager.Merge(c.Request().Context(), id, request)
		return err
	})
	return respond(c, merged, err)
}

func (w Worktrees) resolve(c echo.Context) error {
	var delivery api.Delivery
	err := w.act(c, audit.MessageSent, func(id string) (err error) {
		delivery, err = w.Manager.Resolve(c.Request().Context(), id)
		return err
	})
	if err != nil {
		return err
	}
	return c.JSON(http.StatusAccepted, delivery)
}

func (w Worktrees) remove(c echo.Context) error {
	err := w.act(c, audit.WorktreeRemoved, func(id string) error {
		return w.Manager.Remove(c.Request().Context(), id, c.QueryParam("discard"))
	})
	if err != nil {
		return err
	}
	return c.NoContent(http.StatusNoContent)
}
