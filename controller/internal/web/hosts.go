package web

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"github.com/agentdeck/agentdeck/controller/internal/session"
)

// Hosts is the part of the API that is about the links to other machines.
type Hosts struct {
	Sessions *session.Manager
}

func (h Hosts) routes() []route {
	return []route{{method: http.MethodPost, path: "/hosts/:id/connect", handler: h.connect}}
}

func (h Hosts) connect(c echo.Context) error {
	if err := h.Sessions.Connect(c.Request().Context(), c.Param("id")); err != nil {
		return err
	}
	return c.NoContent(http.StatusNoContent)
}
