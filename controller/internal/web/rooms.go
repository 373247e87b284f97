package web

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"github.com/agentdeck/agentdeck/controller/internal/audit"
	"github.com/agentdeck/agentdeck/controller/internal/room"
	"github.com/agentdeck/agentdeck/internal/api"
)

// Rooms is the part of the API that is about group chats.
type Rooms struct {
	Manager *room.Manager
}

func (r Rooms) routes() []route {
	const one = "/rooms/:room"
	return []route{
		{method: http.MethodGet, path: "/rooms", access: ownerOrSession, handler: r.list},
		{method: http.MethodPost, path: "/rooms", handler: r.create},
		{method: http.MethodGet, path: one, access: ownerOrSession, handler: r.show},
		{method: http.MethodPatch, path: one, handler: r.change},
		{method: http.MethodDelete, path: one, handler: r.delete},
		{method: http.MethodPost, path: one + "/members", handler: r.addMember},
		{method: http.MethodDelete, path: one + "/members/:member", handler: r.removeMember},
		{method: http.MethodGet, path: one + "/messages", access: ownerOrSession, handler: r.chat},
		{method: http.MethodPost, path: one + "/messages", access: ownerOrSession, handler: r.say},
		{method: http.MethodPost, path: one + "/skip", handler: stopDeliveries(r.Manager.Skip)},
		{method: http.MethodPost, path: one + "/cancel", handler: stopDeliveries(r.Manager.Cancel)},
		{method: http.MethodGet, path: one + "/artifacts", access: ownerOrSession, handler: r.artifacts},
	}
}

func (r Rooms) list(c echo.Context) error {
	rooms, err := r.Manager.List(callerOf(c).session)
	return respond(c, rooms, err)
}

func (r Rooms) create(c echo.Context) error {
	var request api.NewRoom
	if err := bind(c, &request); err != nil {
		return err
	}
	created, err := r.Manager.Create(c.Request().Context(), request)
	if err != nil {
		return err
	}
	record(c, audit.RoomCreated, "")
	return c.JSON(http.StatusCreated, created)
}

func (r Rooms) show(c echo.Context) error {
	found, err := r.Manager.Get(c.Param("room"), callerOf(c).session)
	return respond(c, found, err)
}

func (r Rooms) change(c echo.Context) error {
	var change api.RoomChange
	if err := bind(c, &change); err != nil {
		return err
	}
	changed, err := r.Manager.Change(c.Request().Context(), c.Param("room"), change)
	if change.Archived != nil && *change.Archived {
		for _, member := range changed.Members {
			record(c, audit.SessionStopped, member.Session)
		}
	}
	return respond(c, changed, err)
}

func (r Rooms) delete(c echo.Context) error {
	deleted, err := r.Manager.Delete(c.Request().Context(), c.Param("room"))
	if err != nil {
		return err
	}
	record(c, audit.RoomDeleted, "")
	for _, member := range deleted.Members {
		record(c, audit.SessionDeleted, member.Session)
	}
	return c.NoContent(http.StatusNoContent)
}

func (r Rooms) addMember(c echo.Context) error {
	var request api.NewRoomMember
	if err := bind(c, &request); err != nil {
		return err
	}
	member, err := r.Manager.AddMember(c.Request().Context(), c.Param("room"), request)
	if err != nil {
		return err
	}
	record(c, audit.SessionCreated, member.Session)
	return c.JSON(http.StatusCreated, member)
}

func (r Rooms) removeMember(c echo.Context) error {
	member, err := r.Manager.RemoveMember(c.Request().Context(), c.Param("room"), c.Param("member"))
	if err != nil {
		return err
	}
	record(c, audit.SessionDeleted, member.Session)
	return c.NoContent(http.StatusNoContent)
}

func (r Rooms) chat(c echo.Context) error {
	page := room.Page{Limit: api.PageRoomMessages}
	err := echo.QueryParamsBinder(c).Int64("from", &page.From).Int64("before", &page.Before).Int64("limit", &page.Limit).BindError()
	if err != nil || page.From < 0 || page.Before < 0 || page.Limit < 1 || page.Limit > api.MaxPageMessages {
		return api.Errorf(api.CodeBadRequest, "from and before must be messages' numbers, and limit 1 to %d.", api.MaxPageMessages)
	}
	chat, err := r.Manager.Chat(c.Param("room"), callerOf(c).session, page)
	return respond(c, chat, err)
}

func (r Rooms) say(c echo.Context) error {
	var request api.NewRoomMessage
	if err := bind(c, &request); err != nil {
		return err
	}
	posted, err := r.Manager.Say(c.Param("room"), callerOf(c).session, request)
	if err != nil {
		return err
	}
	record(c, audit.RoomMessagePosted, "")
	return c.JSON(http.StatusCreated, posted)
}

func stopDeliveries(stop func(room string, which api.RoomStop) (api.Room, error)) echo.HandlerFunc {
	return func(c echo.Context) error {
		var which api.RoomStop
		if c.Request().ContentLength != 0 {
			if err := bind(c, &which); err != nil {
				return err
			}
		}
		stopped, err := stop(c.Param("room"), which)
		return respond(c, stopped, err)
	}
}

func (r Rooms) artifacts(c echo.Context) error {
	artifacts, err := r.Manager.Artifacts(c.Param("room"), callerOf(c).session)
	return respond(c, artifacts, err)
}
