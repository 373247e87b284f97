package client

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"

	"github.com/agentdeck/agentdeck/internal/api"
)

// RoomPath returns the route of a room, by its id, a unique id prefix or its name.
func RoomPath(room string) string { return "/rooms/" + url.PathEscape(room) }

// OwnRoom returns the id of the room that the calling session is a member of.
func (c *Client) OwnRoom(ctx context.Context) (string, error) {
	if c.token == "" {
		return "", errors.New("name the room; agentdeck room ls lists them")
	}
	rooms, err := Call[[]api.Room](ctx, c, http.MethodGet, "/rooms", nil)
	if err != nil {
		return "", err
	}
	if len(rooms) == 0 {
		return "", errors.New("this session is not a member of a room")
	}
	return rooms[0].ID, nil
}

// Say posts to a room.
func (c *Client) Say(ctx context.Context, room string, message api.NewRoomMessage) (api.RoomMessage, error) {
	return Call[api.RoomMessage](ctx, c, http.MethodPost, RoomPath(room)+"/messages", message)
}

// RoomMessages returns a room's last messages, up to limit, oldest first.
func (c *Client) RoomMessages(ctx context.Context, room string, limit int) ([]api.RoomMessage, error) {
	messages := []api.RoomMessage{}
	for before := int64(0); len(messages) < limit && before != 1; before = messages[0].Number {
		query := fmt.Sprintf("/messages?before=%d&limit=%d", before, min(limit-len(messages), api.MaxPageMessages))
		chat, err := Call[api.RoomChat](ctx, c, http.MethodGet, RoomPath(room)+query, nil)
		if err != nil || len(chat.Messages) == 0 {
			return messages, err
		}
		messages = slices.Concat(chat.Messages, messages)
	}
	return messages, nil
}

// DescribePosting tells a speaker what has become of its message.
func DescribePosting(message api.RoomMessage) string {
	switch {
	case message.Claim == api.ClaimWon:
		return "Posted. Your claim came first. End this turn; the work is given to you in the next."
	case message.Claim == api.ClaimLost:
		return "Posted, but another member claimed it first. Edit nothing; you will be asked to review."
	case len(message.Deliveries) == 0:
		return "Posted. It is addressed to nobody, so members see it with their next message."
	case message.Deliveries[0].State == api.RoomHeld:
		return fmt.Sprintf("Posted, but not delivered: members have passed %d messages to each other, so wait for the user.", api.MaxRoomHops)
	}
	text := "Posted to"
	for _, delivery := range message.Deliveries {
		text += " @" + delivery.Member
	}
	return text + "."
}
