package terminal

import (
	"context"
	"errors"
	"time"

	"github.com/agentdeck/agentdeck/hosts"
	"github.com/agentdeck/agentdeck/internal/api"
)

const retryEvery = 500 * time.Millisecond

// outlast streams through outages of the session's host, and redraws after each.
func (t *stream) outlast(ctx context.Context, inputs <-chan Input) (err error) {
	for {
		if t.tmux, err = t.session.Terminal(); err == nil {
			err = t.run(ctx, inputs)
		}
		if !errors.As(err, new(*hosts.UnreachableError)) {
			return err
		}
		t.detach()
		if open, err := t.sitOut(ctx, inputs); !open || err != nil {
			return err
		}
	}
}

// sitOut keeps the viewer's socket alive for a while. Keys are dropped: later, they could land on anything.
func (t *stream) sitOut(ctx context.Context, inputs <-chan Input) (open bool, err error) {
	for over := time.After(retryEvery); err == nil; {
		select {
		case input, open := <-inputs:
			if !open {
				return false, nil
			}
			if kind := input.Request.Type; kind == api.TerminalAck || kind == api.TerminalResize || kind == api.TerminalPing {
				err = t.request(ctx, input.Request)
			}
		case <-over:
			return true, nil
		case <-ctx.Done():
			return false, nil
		}
	}
	return false, err
}
