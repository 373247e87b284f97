package web

import (
	"context"

	"github.com/labstack/echo/v4"

	"github.com/agentdeck/agentdeck/internal/api"
)

// respondAfterWaiting answers with the result of a wait that has no end of its own, and so must not hold up the daemon's stop.
func respondAfterWaiting(c echo.Context, wait func(context.Context) (any, error)) error {
	ctx, cancel := context.WithCancel(c.Request().Context())
	defer cancel()
	stopping := callerOf(c).server.stopping
	go func() {
		select {
		case <-stopping:
			cancel()
		case <-ctx.Done():
		}
	}()
	value, err := wait(ctx)
	if err != nil && ctx.Err() != nil {
		return api.Errorf(api.CodeUnavailable, "The daemon is stopping; ask again once it is back.")
	}
	return respond(c, value, err)
}
