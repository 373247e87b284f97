package client

import (
	"context"
	"net/http"

	"github.com/agentdeck/agentdeck/internal/api"
)

// Pairing returns a one-time link at the public address that makes a browser a known device.
func (c *Client) Pairing(ctx context.Context) (api.Link, error) {
	return Call[api.Link](ctx, c, http.MethodPost, "/auth/pairing", nil)
}
