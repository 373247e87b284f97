package web

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"github.com/agentdeck/agentdeck/controller/internal/notify"
	"github.com/agentdeck/agentdeck/internal/api"
)

// Push is the part of the API that manages browsers' push subscriptions.
type Push struct{ Notifier *notify.Notifier }

func (p Push) routes() []route {
	return []route{
		{method: http.MethodGet, path: "/push/key", handler: p.key},
		{method: http.MethodPut, path: "/push/subscription", handler: p.change(p.Notifier.Subscribe)},
		{method: http.MethodDelete, path: "/push/subscription", handler: p.change(func(_ string, s api.PushSubscription) error {
			return p.Notifier.Unsubscribe(s.Endpoint)
		})},
	}
}

func (p Push) key(c echo.Context) error {
	return c.JSON(http.StatusOK, api.PushKey{Key: p.Notifier.PublicKey()})
}

func (Push) change(apply func(login string, subscription api.PushSubscription) error) echo.HandlerFunc {
	return func(c echo.Context) error {
		var subscription api.PushSubscription
		if err := bind(c, &subscription); err != nil {
			return err
		}
		if err := apply(callerOf(c).login, subscription); err != nil {
			return err
		}
		return c.NoContent(http.StatusNoContent)
	}
}
