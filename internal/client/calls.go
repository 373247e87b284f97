package client

import (
	"context"
	"fmt"
	"math"
	"net/http"
	"net/url"
	"slices"

	"github.com/agentdeck/agentdeck/internal/api"
)

// SessionPath is the route of a session, given its id, a unique id prefix or its name.
func SessionPath(session string) string {
	if session == "" {
		session = " " // which names nothing, where an empty segment would be another route
	}
	return "/sessions/" + url.PathEscape(session)
}

// Status describes the daemon.
func (c *Client) Status(ctx context.Context) (api.Status, error) {
	return Call[api.Status](ctx, c, http.MethodGet, "/status", nil)
}

// Link returns a one-time link for setup, or after setup for logging in.
func (c *Client) Link(ctx context.Context) (api.Link, error) {
	return Call[api.Link](ctx, c, http.MethodPost, "/auth/link", nil)
}

// ResetAuth forgets the login and returns a setup link.
func (c *Client) ResetAuth(ctx context.Context) (api.Link, error) {
	return Call[api.Link](ctx, c, http.MethodPost, "/auth/reset", nil)
}

// Sessions lists the sessions.
func (c *Client) Sessions(ctx context.Context) ([]api.Session, error) {
	return Call[[]api.Session](ctx, c, http.MethodGet, "/sessions", nil)
}

// Create starts a session.
func (c *Client) Create(ctx context.Context, request api.NewSession) (api.Session, error) {
	return Call[api.Session](ctx, c, http.MethodPost, "/sessions", request)
}

// Session returns one session.
func (c *Client) Session(ctx context.Context, session string) (api.Session, error) {
	return Call[api.Session](ctx, c, http.MethodGet, SessionPath(session), nil)
}

// Change renames or mutes a session.
func (c *Client) Change(ctx context.Context, session string, change api.SessionChange) (api.Session, error) {
	return Call[api.Session](ctx, c, http.MethodPatch, SessionPath(session), change)
}

// Stop ends a session's agent.
func (c *Client) Stop(ctx context.Context, session string) (api.Session, error) {
	return Call[api.Session](ctx, c, http.MethodPost, SessionPath(session)+"/stop", nil)
}

// Interrupt ends an agent's turn.
func (c *Client) Interrupt(ctx context.Context, session string) error {
	_, err := Call[struct{}](ctx, c, http.MethodPost, SessionPath(session)+"/interrupt", nil)
	return err
}

// Delete ends a session and forgets it.
func (c *Client) Delete(ctx context.Context, session string) error {
	_, err := Call[struct{}](ctx, c, http.MethodDelete, SessionPath(session), nil)
	return err
}

// Send queues a message.
func (c *Client) Send(ctx context.Context, session string, message api.NewMessage) (api.Delivery, error) {
	return Call[api.Delivery](ctx, c, http.MethodPost, SessionPath(session)+"/messages", message)
}

// Answer replies to a prompt.
func (c *Client) Answer(ctx context.Context, session string, answer api.Answer) (api.Session, error) {
	return Call[api.Session](ctx, c, http.MethodPost, SessionPath(session)+"/answer", answer)
}

// Screen returns a session's visible text.
func (c *Client) Screen(ctx context.Context, session string) (api.Screen, error) {
	return Call[api.Screen](ctx, c, http.MethodGet, SessionPath(session)+"/screen", nil)
}

// AttachCommand returns what to run for a session's terminal.
func (c *Client) AttachCommand(ctx context.Context, session string) (api.AttachCommand, error) {
	return Call[api.AttachCommand](ctx, c, http.MethodPost, SessionPath(session)+"/attach", nil)
}

// Messages returns the last messages of a session's chat, whole and oldest first.
func (c *Client) Messages(ctx context.Context, session string, limit int) ([]api.Message, error) {
	messages := []api.Message{}
	for before, log := int64(math.MaxInt64), ""; len(messages) < limit; {
		query := fmt.Sprintf("/chat?whole=1&before=%d&limit=%d", before, min(limit-len(messages), api.MaxPageMessages))
		chat, err := Call[api.Chat](ctx, c, http.MethodGet, SessionPath(session)+query, nil)
		if err != nil {
			return nil, err
		}
		if log != "" && chat.Log != log {
			// The conversation changed between pages.
			return c.Messages(ctx, session, limit)
		}
		messages = slices.Concat(chat.Messages, messages)
		if !chat.Earlier {
			break
		}
		session, before, log = chat.Session, chat.From, chat.Log
	}
	return append([]api.Message{}, messages...), nil
}
