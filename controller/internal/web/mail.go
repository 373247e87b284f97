package web

import (
	"context"
	"net/http"

	"github.com/labstack/echo/v4"

	"github.com/agentdeck/agentdeck/controller/internal/audit"
	"github.com/agentdeck/agentdeck/controller/internal/mail"
	"github.com/agentdeck/agentdeck/internal/api"
)

// Mail is the part of the API by which sessions write to each other. It exists only on the Unix socket.
type Mail struct {
	Office *mail.Office
}

func (m Mail) routes() []route {
	routes := []route{
		{method: http.MethodGet, path: "/mail", handler: m.list},
		{method: http.MethodPost, path: "/mail", handler: m.send},
		{method: http.MethodGet, path: "/mail/peers", handler: m.peers},
		{method: http.MethodGet, path: "/mail/waiting", handler: m.waiting},
		{method: http.MethodGet, path: "/mail/next", handler: m.next},
		{method: http.MethodPost, path: "/mail/:id/acknowledge", handler: m.acknowledge},
	}
	for i := range routes {
		routes[i].access, routes[i].only = ownerOrSession, socketListener
	}
	return routes
}

func (m Mail) list(c echo.Context) error {
	return c.JSON(http.StatusOK, m.Office.List(callerOf(c).session))
}

func (m Mail) send(c echo.Context) error {
	var request api.NewMail
	if err := bind(c, &request); err != nil {
		return err
	}
	sent, err := m.Office.Send(callerOf(c).session, request)
	if err != nil {
		return err
	}
	record(c, audit.MailSent, sent.To)
	return c.JSON(http.StatusAccepted, sent)
}

func (m Mail) peers(c echo.Context) error {
	peers, err := m.Office.Peers(callerOf(c).session)
	return respond(c, peers, err)
}

func (m Mail) waiting(c echo.Context) error {
	waiting, err := m.Office.Waiting(c.Request().Context(), callerOf(c).session)
	return respond(c, waiting, err)
}

func (m Mail) next(c echo.Context) error {
	var after int64
	if echo.QueryParamsBinder(c).Int64("after", &after).BindError() != nil {
		return api.Errorf(api.CodeBadRequest, "after must be a message's order.")
	}
	return respondAfterWaiting(c, func(ctx context.Context) (any, error) { return m.Office.Next(ctx, callerOf(c).session, after) })
}

func (m Mail) acknowledge(c echo.Context) error {
	if err := m.Office.Acknowledge(callerOf(c).session, c.Param("id")); err != nil {
		return err
	}
	return c.NoContent(http.StatusNoContent)
}
