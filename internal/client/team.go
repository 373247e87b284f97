package client

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"time"

	"github.com/agentdeck/agentdeck/internal/api"
)

// Await makes a GET that the daemon answers when something happens, and makes it again if the daemon goes away meanwhile.
func Await[Reply any](ctx context.Context, c *Client, path string) (Reply, error) {
	const maxPause = 2 * time.Second
	for pause := 100 * time.Millisecond; ; pause = min(2*pause, maxPause) {
		reply, err := Call[Reply](ctx, c, http.MethodGet, path, nil)
		if refusal, refused := errors.AsType[*api.Error](err); err == nil || refused && refusal.Code != api.CodeUnavailable {
			return reply, err
		}
		select {
		case <-ctx.Done():
			return reply, ctx.Err()
		case <-time.After(pause):
		}
	}
}

func taskPath(id string) string {
	if id == "" {
		id = " " // which names nothing, where an empty segment would be another route
	}
	return "/tasks/" + url.PathEscape(id)
}

// StartTask delegates a job, and returns once its first session exists.
func (c *Client) StartTask(ctx context.Context, request api.NewTask) (api.Task, error) {
	return Call[api.Task](ctx, c, http.MethodPost, "/tasks", request)
}

// Task returns the task with this id or id prefix.
func (c *Client) Task(ctx context.Context, id string) (api.Task, error) {
	return Call[api.Task](ctx, c, http.MethodGet, taskPath(id), nil)
}

// AwaitTask blocks until the task has ended, through any restart of the daemon.
func (c *Client) AwaitTask(ctx context.Context, id string) (api.Task, error) {
	return Await[api.Task](ctx, c, taskPath(id)+"/outcome")
}

// CancelTask ends a task, and returns it once its agents have been stopped.
func (c *Client) CancelTask(ctx context.Context, id string) (api.Task, error) {
	return Call[api.Task](ctx, c, http.MethodPost, taskPath(id)+"/cancel", nil)
}

// MarkRead takes a result out of the caller's unread ones. It does nothing to another caller's.
func (c *Client) MarkRead(ctx context.Context, id string) error {
	_, err := Call[struct{}](ctx, c, http.MethodPost, taskPath(id)+"/read", nil)
	return err
}
