package web

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"github.com/agentdeck/agentdeck/controller/internal/usage"
	"github.com/agentdeck/agentdeck/internal/api"
)

// Usage is the part of the API that is about the agents' limits.
type Usage struct{ Checker *usage.Checker }

func (u Usage) routes() []route {
	return []route{
		{method: http.MethodGet, path: "/usage", handler: u.last},
		{method: http.MethodPost, path: "/usage", handler: u.check},
	}
}

func (u Usage) last(c echo.Context) error { return c.JSON(http.StatusOK, u.Checker.Last()) }

func (u Usage) check(c echo.Context) error {
	var request api.UsageCheck
	if err := bind(c, &request); err != nil {
		return err
	}
	usages, err := u.Checker.Check(c.Request().Context(), request)
	return respond(c, usages, err)
}
