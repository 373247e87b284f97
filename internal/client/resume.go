package client

import (
	"context"
	"net/http"

	"github.com/agentdeck/agentdeck/internal/api"
)

// Resume starts a stopped session's agent again.
func (c *Client) Resume(ctx context.Context, session string) (api.Session, error) {
	return Call[api.Session](ctx, c, http.MethodPost, SessionPath(session)+"/resume", nil)
}

// ResumeAll resumes the sessions that the system ended.
func (c *Client) ResumeAll(ctx context.Context) ([]api.Resumed, error) {
	return Call[[]api.Resumed](ctx, c, http.MethodPost, "/resume", nil)
}
