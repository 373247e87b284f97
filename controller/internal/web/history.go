package web

import (
	"math"
	"net/http"

	"github.com/labstack/echo/v4"

	"github.com/agentdeck/agentdeck/controller/internal/audit"
	"github.com/agentdeck/agentdeck/controller/internal/history"
	"github.com/agentdeck/agentdeck/controller/internal/session"
	"github.com/agentdeck/agentdeck/internal/api"
)

// History is the part of the API that is about past conversations.
type History struct{ History *history.History }

func (h History) routes() []route {
	const one = "/history/:id"
	return []route{
		{method: http.MethodGet, path: "/history", handler: h.list},
		{method: http.MethodGet, path: one, handler: h.status},
		{method: http.MethodGet, path: one + "/chat", handler: h.chat},
		{method: http.MethodGet, path: one + "/markdown", handler: h.markdown},
		{method: http.MethodPost, path: one + "/continue", handler: h.continueIt},
	}
}

func (h History) list(c echo.Context) error {
	limit := history.PageSize
	if err := echo.QueryParamsBinder(c).Int("limit", &limit).BindError(); err != nil || limit < 1 || limit > api.MaxPageConversations {
		return api.Errorf(api.CodeBadRequest, "limit must be 1 to %d.", api.MaxPageConversations)
	}
	page, err := h.History.List(c.Request().Context(), c.QueryParam("q"), c.QueryParam("after"), limit)
	return respond(c, page, err)
}

func (h History) status(c echo.Context) error {
	status, err := h.History.Status(c.Request().Context(), c.Param("id"))
	return respond(c, status, err)
}

func (h History) chat(c echo.Context) error {
	before, cursor, limit, whole := int64(math.MaxInt64), int64(0), session.PageSize, false
	err := echo.QueryParamsBinder(c).Int64("before", &before).Int64("cursor", &cursor).Int("limit", &limit).Bool("whole", &whole).BindError()
	if err != nil || before < 0 || cursor < 0 || limit < 1 || limit > api.MaxPageMessages {
		return api.Errorf(api.CodeBadRequest, "before and cursor must be positions, limit 1 to %d, and whole 0 or 1.", api.MaxPageMessages)
	}
	reading, err := h.History.Open(c.Request().Context(), c.Param("id"))
	if err != nil {
		return err
	}
	if log := c.QueryParam("log"); log != "" {
		chat, err := reading.Since(log, cursor, limit)
		return respond(c, chat, err)
	}
	chat, err := reading.Before(before, limit, whole)
	return respond(c, chat, err)
}

func (h History) markdown(c echo.Context) error {
	reading, err := h.History.Open(c.Request().Context(), c.Param("id"))
	if err != nil {
		return err
	}
	header := c.Response().Header()
	header.Set(echo.HeaderContentType, "text/markdown; charset=utf-8")
	header.Set(echo.HeaderContentDisposition, "attachment")
	err = reading.WriteMarkdown(c.Request().Context(), c.Response())
	if err != nil && !c.Response().Committed {
		header.Del(echo.HeaderContentType)
		header.Del(echo.HeaderContentDisposition)
	}
	return err
}

func (h History) continueIt(c echo.Context) error {
	s, created, err := h.History.Continue(c.Request().Context(), c.Param("id"))
	if err != nil {
		return err
	}
	if !created {
		return showSession(c, s)
	}
	record(c, audit.SessionCreated, s.ID())
	return c.JSON(http.StatusCreated, s.View())
}
