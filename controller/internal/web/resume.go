package web

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"github.com/agentdeck/agentdeck/controller/internal/audit"
	"github.com/agentdeck/agentdeck/controller/internal/session"
	"github.com/agentdeck/agentdeck/internal/api"
)

func resumeSession(c echo.Context, s *session.Session) error {
	if err := s.Resume(c.Request().Context()); err != nil {
		return err
	}
	record(c, audit.SessionResumed, s.ID())
	return showSession(c, s)
}

func (d Deck) resumeAll(c echo.Context) error {
	outcomes := d.Sessions.ResumeAll(c.Request().Context())
	for _, outcome := range outcomes {
		if outcome.Problem == "" {
			record(c, audit.SessionResumed, outcome.Session.ID)
		}
	}
	return c.JSON(http.StatusOK, outcomes)
}

func chooseAtLimit(c echo.Context, s *session.Session) error {
	var choice api.LimitChoice
	if err := bind(c, &choice); err != nil {
		return err
	}
	if err := s.ChooseAtLimit(choice.Continue); err != nil {
		return err
	}
	return showSession(c, s)
}
