// Package terminal streams a tmux client to one viewer, never faster than the viewer draws.
package terminal

import (
	"context"
	"errors"
	"reflect"
	"strings"
	"time"

	"github.com/agentdeck/agentdeck/controller/internal/session"
	"github.com/agentdeck/agentdeck/internal/api"
	"github.com/agentdeck/agentdeck/tmux"
)

const (
	// window bounds unacknowledged output. Held back, tmux skips frames, where socket buffers would queue many seconds of them.
	window = 32 << 10
	// stallLimit is how long the window may stay full. After that tmux would buffer for the viewer without bound.
	stallLimit = 2 * time.Second
	// windowPace is the least time that a window's worth of output takes, so that tmux skips a flood on a fast link too.
	windowPace = 50 * time.Millisecond
	panePace   = 100 * time.Millisecond
	// reportDeadline is how long tmux waits for answers to its queries. It types a later one into the pane.
	reportDeadline = 3 * time.Second
	maxScroll      = 500
)

// Viewer is the other end of a stream. Serve calls it from one goroutine.
type Viewer interface {
	SendFrame(frame []byte) error
	SendEvent(event api.TerminalEvent) error
}

// Input is one message from the viewer: Keys, or else Request.
type Input struct {
	Keys    []byte
	Request api.TerminalRequest
}

type stream struct {
	session    *session.Session
	tmux       *tmux.Session
	viewer     Viewer
	cols, rows int

	// client is nil after a stall.
	client     *tmux.Attachment
	attachedAt time.Time
	// stale is true when the viewer has missed output, and needs scrollback and a redraw before any more.
	stale       bool
	sent, acked int64
	// burst counts the output since burstAt. While resting is set, no more is read.
	burst    int
	burstAt  time.Time
	resting  <-chan time.Time
	scrolled bool
	pane     *api.TerminalEvent
}

// Serve streams until inputs is closed, ctx ends or the session does.
func Serve(ctx context.Context, s *session.Session, viewer Viewer, inputs <-chan Input, cols, rows int) error {
	t := &stream{session: s, viewer: viewer, cols: cols, rows: rows, stale: true}
	defer t.detach()
	err := t.outlast(ctx, inputs)
	var refusal *api.Error
	if errors.Is(err, tmux.ErrGone) || errors.As(err, &refusal) && refusal.Code == api.CodeExited {
		return viewer.SendEvent(api.TerminalEvent{Type: api.TerminalEnded})
	}
	return err
}

func (t *stream) run(ctx context.Context, inputs <-chan Input) error {
	panes := time.NewTicker(panePace)
	defer panes.Stop()
	var stalled <-chan time.Time
	for err := t.tellPane(); ; {
		room := window - (t.sent - t.acked)
		if err == nil && t.stale && room > 0 {
			err = t.redraw(ctx)
		}
		if err != nil {
			return err
		}
		var output <-chan []byte
		switch {
		case room > 0:
			if stalled = nil; t.resting == nil {
				output = t.client.Output()
			}
		case stalled == nil && t.client != nil:
			stalled = time.After(stallLimit)
		}
		select {
		case chunk, open := <-output:
			if open {
				err = t.sendOutput(chunk, int(room))
			} else {
				// Detached from outside, or the session has ended, which the next attach finds out.
				t.detach()
			}
		case <-t.resting:
			t.resting = nil
		case <-stalled:
			t.detach()
			stalled = nil
		case input, open := <-inputs:
			if !open {
				return nil
			}
			err = t.handle(ctx, input)
		case <-panes.C:
			err = t.tellPane()
		case <-ctx.Done():
			return nil
		}
	}
}

func (t *stream) detach() {
	if t.client != nil {
		t.client.Close()
	}
	t.client, t.stale = nil, true
}

func (t *stream) attach(ctx context.Context) (err error) {
	if t.client == nil {
		t.client, err = t.tmux.Attach(ctx, t.cols, t.rows)
	} else {
		t.client, err = t.client.Replace(ctx, t.cols, t.rows)
	}
	t.attachedAt = time.Now()
	return err
}

// redraw starts afresh: scrollback first, then a new client's picture of the screen.
func (t *stream) redraw(ctx context.Context) error {
	if err := t.attach(ctx); err != nil {
		return err
	}
	// Captured after attaching, because attaching can resize the window and move lines in or out of history.
	history, err := t.tmux.Scrollback(ctx)
	if err != nil {
		return err
	}
	if history != "" {
		// tmux starts by clearing the screen, so push the history above it.
		history = strings.ReplaceAll(history, "\n", "\r\n") + "\x1b[0m" + strings.Repeat("\r\n", t.rows-1)
	}
	t.stale = false
	return t.viewer.SendFrame(deflate(api.FrameSeed, []byte(history)))
}

// sendOutput sends a chunk, with whatever else is ready and fits.
func (t *stream) sendOutput(chunk []byte, room int) error {
	for more := true; more && len(chunk) < room; {
		select {
		case next := <-t.client.Output():
			chunk, more = append(chunk, next...), len(next) > 0
		default:
			more = false
		}
	}
	t.sent += int64(len(chunk))
	if time.Since(t.burstAt) > windowPace {
		t.burst, t.burstAt = 0, time.Now()
	}
	if t.burst += len(chunk); t.burst >= window {
		t.resting = time.After(windowPace - time.Since(t.burstAt))
	}
	return t.viewer.SendFrame(outputFrame(chunk))
}

func (t *stream) tellPane() error {
	if t.session.View().State == api.StateExited {
		return tmux.ErrGone
	}
	status := t.session.TerminalStatus()
	event := &api.TerminalEvent{Type: api.TerminalPane, Alternate: status.Alternate, Behind: status.Behind}
	for _, w := range status.Windows {
		event.Windows = append(event.Windows, api.Window(w))
	}
	if reflect.DeepEqual(event, t.pane) {
		return nil
	}
	// The viewer's scrollback belongs to the window that was in front.
	t.stale = t.stale || t.pane != nil && len(t.pane.Windows) > 0 && activeWindow(event) != activeWindow(t.pane)
	t.pane = event
	return t.viewer.SendEvent(*event)
}

func activeWindow(event *api.TerminalEvent) int {
	for _, w := range event.Windows {
		if w.Active {
			return w.Index
		}
	}
	return -1
}
