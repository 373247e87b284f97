package terminal

import (
	"bytes"
	"context"
	"regexp"
	"time"

	"github.com/agentdeck/agentdeck/internal/api"
)

var (
	// report is a terminal's own answer to a query: device attributes, version, colours, modes or size.
	report = regexp.MustCompile(`^(\x1b(\[[?>][\d;]*c|P[^\x1b]*\x1b\\|\][^\a\x1b]*(\a|\x1b\\)|\[\??[\d;]*(\$y|n|t)))+$`)
	// tmux would count a focus change as typing, and give this viewer the window's size.
	focusChange = regexp.MustCompile(`^\x1b\[[IO]$`)
)

// FromOwner tells what a person did from what the page sends by itself.
func (in Input) FromOwner() bool {
	if in.Keys != nil {
		return !bytes.HasPrefix(in.Keys, []byte("\x1b")) || !report.Match(in.Keys) && !focusChange.Match(in.Keys)
	}
	return in.Request.Type == api.TerminalScroll || in.Request.Type == api.TerminalWindow
}

func (t *stream) handle(ctx context.Context, input Input) error {
	switch {
	case input.Keys == nil:
		return t.request(ctx, input.Request)
	case input.FromOwner():
		return t.typeKeys(ctx, input.Keys)
	case t.client != nil && report.Match(input.Keys) && time.Since(t.attachedAt) < reportDeadline:
		_, _ = t.client.Write(input.Keys) // a client that has ended needs no answer
	}
	return nil
}

func (t *stream) typeKeys(ctx context.Context, keys []byte) error {
	// Ctrl-C must get through, however far behind the viewer is.
	if t.client == nil {
		if err := t.attach(ctx); err != nil {
			return err
		}
	}
	if t.scrolled || t.session.TerminalStatus().CopyMode {
		if err := t.tmux.LeaveCopyMode(ctx); err != nil {
			return err
		}
		t.scrolled = false
	}
	if err := t.client.TakeSize(ctx); err != nil {
		return err
	}
	_, err := t.client.Write(keys)
	t.session.Typed()
	return err
}

func (t *stream) request(ctx context.Context, request api.TerminalRequest) error {
	switch request.Type {
	case api.TerminalAck:
		t.acked = min(max(t.acked, request.Bytes), t.sent)
	case api.TerminalResize:
		if t.cols, t.rows = Size(request.Cols, request.Rows); t.client != nil {
			return t.client.Resize(t.cols, t.rows)
		}
	case api.TerminalScroll:
		if request.Lines != 0 {
			t.scrolled = true
			return t.tmux.Scroll(ctx, min(max(request.Lines, -maxScroll), maxScroll))
		}
	case api.TerminalWindow:
		// The window may have closed since the viewer heard of it. Either way, the next pane event tells.
		_ = t.session.SelectWindow(ctx, request.Index)
	case api.TerminalReseed:
		t.stale = true
	case api.TerminalPing:
		return t.viewer.SendEvent(api.TerminalEvent{Type: api.TerminalPong})
	}
	return nil
}

// Size returns a usable size for what a viewer asks. A missing one is 80 by 24.
func Size(cols, rows int) (int, int) {
	if cols <= 0 || rows <= 0 {
		return 80, 24
	}
	return min(max(cols, 10), 500), min(max(rows, 3), 200)
}
