package web

import (
	"math"
	"net/http"

	"github.com/labstack/echo/v4"

	"github.com/agentdeck/agentdeck/controller/internal/audit"
	"github.com/agentdeck/agentdeck/controller/internal/session"
	"github.com/agentdeck/agentdeck/internal/api"
)

func (d Deck) chatRoutes() []route {
	const one, message = "/sessions/:session", "/sessions/:session/messages/:id"
	return []route{
		{method: http.MethodGet, path: one + "/chat", access: ownerOrSession, handler: d.withSession(showChat)},
		{method: http.MethodPost, path: one + "/messages", access: ownerOrSession, handler: d.withSession(d.sendMessage)},
		{method: http.MethodGet, path: message, access: ownerOrSession, handler: d.withSession(showDelivery)},
		{method: http.MethodPatch, path: message, handler: d.withSession(editMessage)},
		{method: http.MethodDelete, path: message, handler: d.withSession(cancelMessage)},
		{method: http.MethodPost, path: one + "/attachments", maxBody: api.MaxAttachmentBytes, handler: d.withSession(storeAttachment)},
	}
}

func showChat(c echo.Context, s *session.Session) error {
	before, limit, whole := int64(math.MaxInt64), session.PageSize, false
	err := echo.QueryParamsBinder(c).Int64("before", &before).Int("limit", &limit).Bool("whole", &whole).BindError()
	if err != nil || before < 0 || limit < 1 || limit > api.MaxPageMessages {
		return api.Errorf(api.CodeBadRequest, "before must be a position, limit 1 to %d, and whole 0 or 1.", api.MaxPageMessages)
	}
	chat, err := s.Chat(c.Request().Context(), before, limit, whole)
	return respond(c, chat, err)
}

func (d Deck) sendMessage(c echo.Context, s *session.Session) error {
	var message api.NewMessage
	if err := bind(c, &message); err != nil {
		return err
	}
	from := callerOf(c).session
	if from != "" {
		if err := d.Spend(from); err != nil {
			return err
		}
	}
	delivery, err := s.Send(message, from)
	if err != nil {
		return err
	}
	record(c, audit.MessageSent, s.ID())
	return c.JSON(http.StatusAccepted, delivery)
}

func showDelivery(c echo.Context, s *session.Session) error {
	delivery, err := s.Delivery(c.Param("id"))
	return respond(c, delivery, err)
}

func editMessage(c echo.Context, s *session.Session) error {
	var edit api.MessageEdit
	if err := bind(c, &edit); err != nil {
		return err
	}
	delivery, err := s.Edit(c.Param("id"), edit.Text)
	if err == nil {
		record(c, audit.MessageChanged, s.ID())
	}
	return respond(c, delivery, err)
}

func cancelMessage(c echo.Context, s *session.Session) error {
	delivery, err := s.Cancel(c.Param("id"))
	if err == nil {
		record(c, audit.MessageCancelled, s.ID())
	}
	return respond(c, delivery, err)
}

func storeAttachment(c echo.Context, s *session.Session) error {
	attachment, err := s.Attach(c.Request().Context(), c.QueryParam("name"), c.Request().Body)
	if err != nil {
		return err
	}
	record(c, audit.AttachmentStored, s.ID())
	return c.JSON(http.StatusCreated, attachment)
}
