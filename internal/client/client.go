// Package client calls the daemon over its Unix socket.
package client

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net"
	"net/http"
	"syscall"

	"github.com/agentdeck/agentdeck/internal/api"
	"github.com/agentdeck/agentdeck/internal/config"
)

// ErrNotRunning means that no daemon is listening in the data folder.
var ErrNotRunning = errors.New("Agent Deck is not running") //nolint:staticcheck // it starts with a name

// Client is the owner, or a session if it has that session's token.
type Client struct {
	dataDir string
	token   string
	http    *http.Client
}

// New returns a client of the daemon that uses dataDir. token is empty for the owner.
func New(dataDir, token string) *Client {
	dial := func(ctx context.Context, _, _ string) (net.Conn, error) {
		return (&net.Dialer{}).DialContext(ctx, "unix", config.SocketPath(dataDir))
	}
	return &Client{dataDir: dataDir, token: token, http: &http.Client{Transport: &http.Transport{DialContext: dial, DisableKeepAlives: true}}}
}

// Call sends body as JSON, unless it is nil, to a path under /api/v1 and decodes the reply. A refusal is an *api.Error.
func Call[Reply any](ctx context.Context, c *Client, method, path string, body any) (reply Reply, err error) {
	response, err := c.send(ctx, method, path, body)
	if err != nil {
		return reply, err
	}
	defer response.Body.Close()
	if response.StatusCode == http.StatusNoContent {
		return reply, nil
	}
	return reply, json.NewDecoder(response.Body).Decode(&reply)
}

// Backup returns a copy of the database's file.
func (c *Client) Backup(ctx context.Context) ([]byte, error) {
	response, err := c.send(ctx, http.MethodGet, "/backup", nil)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	return io.ReadAll(response.Body)
}

// send returns only a response that is no refusal.
func (c *Client) send(ctx context.Context, method, path string, body any) (*http.Response, error) {
	var content io.Reader
	if body != nil {
		encoded, err := json.Marshal(body)
		if err != nil {
			return nil, err
		}
		if len(encoded) > api.MaxRequestBytes {
			// The daemon would hang up in the middle, and its refusal could be lost.
			return nil, api.Errorf(api.CodeTooLarge, "A request can have at most %d bytes.", api.MaxRequestBytes)
		}
		content = bytes.NewReader(encoded)
	}
	request, err := http.NewRequestWithContext(ctx, method, "http://deck/api/v1"+path, content)
	if err != nil {
		return nil, err
	}
	if c.token != "" {
		request.Header.Set("Authorization", "Bearer "+c.token)
	}
	response, err := c.http.Do(request)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ECONNREFUSED) {
		return nil, fmt.Errorf("%w on %s; start it with `agentdeck`", ErrNotRunning, c.dataDir)
	}
	if err != nil {
		return nil, fmt.Errorf("the daemon didn't answer: %w", errors.Unwrap(err))
	}
	if response.StatusCode < http.StatusBadRequest {
		return response, nil
	}
	defer response.Body.Close()
	refusal := &api.Error{Code: api.CodeInternal, Message: "The daemon answered " + response.Status + "."}
	_ = json.NewDecoder(response.Body).Decode(refusal) // the status stands in for a body that isn't ours
	return nil, refusal
}
