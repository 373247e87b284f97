package web

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"github.com/agentdeck/agentdeck/controller/internal/audit"
	"github.com/agentdeck/agentdeck/controller/internal/session"
	"github.com/agentdeck/agentdeck/internal/api"
)

func (d Deck) sessionRoutes() []route {
	const one = "/sessions/:session"
	return []route{
		{method: http.MethodGet, path: "/sessions", access: ownerOrSession, handler: d.listSessions},
		{method: http.MethodPost, path: "/sessions", access: ownerOrSession, handler: d.createSession},
		{method: http.MethodGet, path: one, access: ownerOrSession, handler: d.withSession(showSession)},
		{method: http.MethodPatch, path: one, handler: d.withSession(changeSession)},
		{method: http.MethodDelete, path: one, handler: d.withSession(d.deleteSession)},
		{method: http.MethodPost, path: one + "/stop", handler: d.withSession(stopSession)},
		{method: http.MethodPost, path: one + "/resume", handler: d.withSession(resumeSession)},
		{method: http.MethodPost, path: "/resume", handler: d.resumeAll},
		{method: http.MethodPut, path: one + "/limit", handler: d.withSession(chooseAtLimit)},
		{method: http.MethodPost, path: one + "/interrupt", handler: d.withSession(interruptSession)},
		{method: http.MethodGet, path: one + "/screen", access: ownerOrSession, handler: d.withSession(showScreen)},
		{method: http.MethodPost, path: one + "/answer", handler: d.withSession(answerPrompt)},
		{method: http.MethodPost, path: one + "/discard-draft", handler: d.withSession(discardDraft)},
		{method: http.MethodPost, path: one + "/attach", only: socketListener, handler: d.withSession(attachCommand)},
	}
}

func (d Deck) listSessions(c echo.Context) error { return c.JSON(http.StatusOK, d.Sessions.List()) }

func (d Deck) createSession(c echo.Context) error {
	var request api.NewSession
	if err := bind(c, &request); err != nil {
		return err
	}
	from := callerOf(c).session
	s, err := d.Sessions.Once(request.ID, from, func() (*session.Session, error) { return d.Create(c.Request().Context(), request, from) })
	if err != nil {
		return err
	}
	record(c, audit.SessionCreated, s.ID())
	return c.JSON(http.StatusCreated, s.View())
}

func showSession(c echo.Context, s *session.Session) error { return c.JSON(http.StatusOK, s.View()) }

func changeSession(c echo.Context, s *session.Session) error {
	var change api.SessionChange
	if err := bind(c, &change); err != nil {
		return err
	}
	if err := s.Change(c.Request().Context(), change); err != nil {
		return err
	}
	if change.Name != nil {
		record(c, audit.SessionRenamed, s.ID())
	}
	if change.Archived != nil && *change.Archived {
		record(c, audit.SessionStopped, s.ID())
	}
	return showSession(c, s)
}

func (d Deck) deleteSession(c echo.Context, s *session.Session) error {
	if err := s.Delete(c.Request().Context()); err != nil {
		return err
	}
	record(c, audit.SessionDeleted, s.ID())
	if view := s.View(); view.Outage != nil && d.Sessions.Get(s.ID()) != nil {
		return c.JSON(http.StatusAccepted, view)
	}
	return c.NoContent(http.StatusNoContent)
}

func stopSession(c echo.Context, s *session.Session) error {
	if err := s.Stop(c.Request().Context()); err != nil {
		return err
	}
	record(c, audit.SessionStopped, s.ID())
	return showSession(c, s)
}

func interruptSession(c echo.Context, s *session.Session) error {
	if err := s.Interrupt(c.Request().Context()); err != nil {
		return err
	}
	record(c, audit.SessionInterrupted, s.ID())
	return c.NoContent(http.StatusNoContent)
}

func showScreen(c echo.Context, s *session.Session) error {
	text, err := s.Screen(c.Request().Context())
	return respond(c, api.Screen{Text: text}, err)
}

func answerPrompt(c echo.Context, s *session.Session) error {
	var answer api.Answer
	if err := bind(c, &answer); err != nil {
		return err
	}
	if err := s.Answer(c.Request().Context(), answer); err != nil {
		return err
	}
	record(c, audit.PromptAnswered, s.ID())
	return showSession(c, s)
}

func discardDraft(c echo.Context, s *session.Session) error {
	var discard api.DraftDiscard
	if err := bind(c, &discard); err != nil {
		return err
	}
	if err := s.DiscardDraft(c.Request().Context(), discard.Draft); err != nil {
		return err
	}
	record(c, audit.DraftDiscarded, s.ID())
	return showSession(c, s)
}

func attachCommand(c echo.Context, s *session.Session) error {
	terminal, err := s.Terminal()
	if err != nil {
		return err
	}
	record(c, audit.TerminalOpened, s.ID())
	argv, env := terminal.AttachCommand()
	return c.JSON(http.StatusOK, api.AttachCommand{Argv: argv, Env: env})
}
