package web

import (
	"context"
	"log/slog"
	"net/http"
	"slices"

	"github.com/labstack/echo/v4"

	"github.com/agentdeck/agentdeck/controller/internal/events"
	"github.com/agentdeck/agentdeck/controller/internal/session"
	"github.com/agentdeck/agentdeck/internal/api"
)

// Deck is the part of the API that is about sessions.
type Deck struct {
	Sessions *session.Manager
	// Create is Sessions.Create, with worktrees.
	Create func(ctx context.Context, request api.NewSession, from string) (*session.Session, error)
	// Spend counts a message from a session against its allowance.
	Spend  func(sender string) error
	Bus    *events.Bus
	Status func() api.Status
	Log    *slog.Logger
}

func (d Deck) routes() []route {
	return slices.Concat([]route{
		{method: http.MethodGet, path: "/status", access: ownerOrSession, handler: d.status},
		{method: http.MethodGet, path: "/choices", access: ownerOrSession, handler: d.choices},
		{method: http.MethodGet, path: "/folders", handler: d.folders},
		{method: http.MethodGet, path: "/events", handler: d.events},
		{method: http.MethodGet, path: "/sessions/:session/terminal", handler: d.withSession(d.terminal)},
	}, d.sessionRoutes(), d.chatRoutes())
}

// withSession resolves the :session parameter for a handler.
func (d Deck) withSession(handler func(echo.Context, *session.Session) error) echo.HandlerFunc {
	return func(c echo.Context) error {
		s, err := d.Sessions.Find(c.Param("session"))
		if err != nil {
			return err
		}
		return handler(c, s)
	}
}

// respond sends a value, unless there is an error to send instead.
func respond(c echo.Context, value any, err error) error {
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, value)
}

func (d Deck) status(c echo.Context) error {
	status := d.Status()
	if callerOf(c).session != "" {
		// A problem can name the tunnel's id, and what an agent reads goes to its model's provider.
		status.Tunnel = api.Tunnel{State: status.Tunnel.State}
	}
	return c.JSON(http.StatusOK, status)
}

func (d Deck) choices(c echo.Context) error {
	choices, err := d.Sessions.Choices(c.Request().Context())
	return respond(c, choices, err)
}

func (d Deck) folders(c echo.Context) error {
	folders, err := d.Sessions.Folders(c.Request().Context(), c.QueryParam("host"), c.QueryParam("path"))
	return respond(c, folders, err)
}
