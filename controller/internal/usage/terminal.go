package usage

import (
	"context"
	"errors"
	"time"

	"github.com/google/uuid"

	"github.com/agentdeck/agentdeck/hosts"
	"github.com/agentdeck/agentdeck/internal/agent"
	"github.com/agentdeck/agentdeck/tmux"
)

const lookPace = 100 * time.Millisecond

// terminals is the throwaway sessions of one question to one agent.
type terminals struct {
	host    *hosts.Host
	options tmux.Options
	dir     string
	opened  []*tmux.Session
}

func (t *terminals) open(ctx context.Context, argv ...string) (agent.Terminal, error) {
	client, err := tmux.New(ctx, t.host, t.options)
	if err != nil {
		return nil, err
	}
	// A daemon that was killed in the middle of a check has left its session. Another deck's has another note.
	note := argv[0] + " in " + t.dir
	left, _ := client.Survey(ctx)
	for _, status := range left {
		if _, theirs := status.Session.Tags(); string(theirs) == note {
			t.opened = append(t.opened, status.Session)
		}
	}
	session, err := client.Create(context.WithoutCancel(ctx), tmux.Spec{ID: uuid.NewString(), Note: []byte(note), Dir: t.dir, Argv: argv})
	if err != nil {
		return nil, err
	}
	t.opened = append(t.opened, session)
	return terminal{session}, nil
}

func (t *terminals) close(ctx context.Context) {
	for _, session := range t.opened {
		_ = session.Kill(ctx) // the next check tries again
	}
}

type terminal struct{ *tmux.Session }

func (t terminal) Look(ctx context.Context) (*agent.Screen, error) {
	select {
	case <-time.After(lookPace):
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	capture, err := t.Capture(ctx)
	if err != nil || capture.Dead {
		return nil, errors.New("it exited before it showed them")
	}
	screen := agent.ParseScreen(capture.Screen)
	screen.Width, screen.Cursor = capture.Cols, &agent.Cursor{X: capture.CursorX, Y: capture.CursorY, Visible: capture.CursorVisible}
	return screen, nil
}
