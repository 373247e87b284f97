package web

import (
	"context"
	"math"
	"net/http"

	"github.com/labstack/echo/v4"

	"github.com/agentdeck/agentdeck/controller/internal/audit"
	"github.com/agentdeck/agentdeck/controller/internal/task"
	"github.com/agentdeck/agentdeck/internal/api"
)

// Tasks is the part of the API that is about delegated jobs and their results.
type Tasks struct {
	Board *task.Board
}

func (t Tasks) routes() []route {
	return []route{
		{method: http.MethodGet, path: "/tasks", access: ownerOrSession, handler: t.list},
		{method: http.MethodPost, path: "/tasks", access: ownerOrSession, handler: t.start},
		{method: http.MethodGet, path: "/tasks/:id", access: ownerOrSession, handler: t.show},
		{method: http.MethodGet, path: "/tasks/:id/outcome", access: ownerOrSession, only: socketListener, handler: t.await},
		{method: http.MethodPost, path: "/tasks/:id/cancel", access: ownerOrSession, handler: t.cancel},
		{method: http.MethodPost, path: "/tasks/:id/read", access: ownerOrSession, handler: t.markRead},
		{method: http.MethodGet, path: "/inbox", access: ownerOrSession, handler: t.inbox},
	}
}

func (t Tasks) list(c echo.Context) error {
	done := math.MaxInt
	if echo.QueryParamsBinder(c).Int("done", &done).BindError() != nil || done < 0 {
		return api.Errorf(api.CodeBadRequest, "done must be a number, 0 or more.")
	}
	return c.JSON(http.StatusOK, t.Board.List(callerOf(c).session, done))
}

func (t Tasks) start(c echo.Context) error {
	var request api.NewTask
	if err := bind(c, &request); err != nil {
		return err
	}
	started, err := t.Board.Start(c.Request().Context(), request, callerOf(c).session)
	if err != nil {
		return err
	}
	record(c, audit.TaskStarted, started.Steps[0].Session)
	return c.JSON(http.StatusCreated, started)
}

func (t Tasks) show(c echo.Context) error {
	found, err := t.Board.Get(c.Param("id"), callerOf(c).session)
	return respond(c, found, err)
}

func (t Tasks) await(c echo.Context) error {
	return respondAfterWaiting(c, func(ctx context.Context) (any, error) { return t.Board.Await(ctx, c.Param("id"), callerOf(c).session) })
}

func (t Tasks) cancel(c echo.Context) error {
	return respondAfterWaiting(c, func(ctx context.Context) (any, error) {
		cancelled, err := t.Board.Cancel(ctx, c.Param("id"), callerOf(c).session)
		if cancelled.ID != "" {
			record(c, audit.TaskCancelled, cancelled.Steps[0].Session)
		}
		return cancelled, err
	})
}

func (t Tasks) markRead(c echo.Context) error {
	if err := t.Board.MarkRead(callerOf(c).session, c.Param("id")); err != nil {
		return err
	}
	return c.NoContent(http.StatusNoContent)
}

func (t Tasks) inbox(c echo.Context) error {
	var all bool
	if echo.QueryParamsBinder(c).Bool("all", &all).BindError() != nil {
		return api.Errorf(api.CodeBadRequest, "all must be 0 or 1.")
	}
	return c.JSON(http.StatusOK, t.Board.Inbox(callerOf(c).session, all))
}
