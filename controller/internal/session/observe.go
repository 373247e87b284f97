package session

import (
	"context"
	"runtime/debug"
	"time"

	"github.com/agentdeck/agentdeck/internal/agent"
	"github.com/agentdeck/agentdeck/internal/api"
	"github.com/agentdeck/agentdeck/tmux"
)

const (
	previewRunes = 160
	// previewPace limits how often a session with no log announces its output.
	previewPace = time.Second
	lookPace    = 25 * time.Millisecond
)

// sight is one look at the agent's pane.
type sight struct {
	at      time.Time
	pane    tmux.Pane
	raw     string
	screen  *agent.Screen
	reading agent.Reading
	// changedAt is when the screen last differed from the look before.
	changedAt time.Time
	// unrecognisedSince is zero unless the screen is one that the adapter does not know.
	unrecognisedSince time.Time
	// lastWords is the end of the screen's text when the preview was last taken from it, at previewAt.
	lastWords string
	previewAt time.Time
	// brokeParser is true once that has been logged.
	brokeParser bool
}

// look reads the pane now, without waiting for the watcher.
func (s *Session) look(ctx context.Context) (sight, error) {
	session, err := s.live()
	if err != nil {
		return sight{}, err
	}
	began := time.Now()
	capture, err := session.Capture(ctx)
	if err != nil {
		return sight{}, explain(err)
	}
	if capture.Dead {
		return sight{}, errExited
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.observeLocked(ctx, capture, began)
	// A reading that the link cut short is not one to type by.
	return s.sight, s.machine.host().Err()
}

// lookUntil looks until done is satisfied or patience runs out, and returns the last sight either way.
func (s *Session) lookUntil(ctx context.Context, patience time.Duration, done func(sight) bool) (seen sight, ok bool, err error) {
	defer signal(s.machine.hurry)
	for deadline := time.Now().Add(patience); ; {
		if seen, err = s.look(ctx); err != nil {
			return seen, false, err
		}
		if ok = done(seen); ok || time.Now().After(deadline) {
			return seen, ok, nil
		}
		if err := pause(ctx, lookPace); err != nil {
			return seen, false, err
		}
	}
}

// observeLocked updates everything that follows from a capture that began at the given time.
func (s *Session) observeLocked(ctx context.Context, capture tmux.Capture, at time.Time) {
	if s.record.Exit != nil || at.Before(s.sight.at) {
		return
	}
	now := &s.sight
	if capture.Dead {
		now.pane.Dead = true
		return
	}
	if now.screen == nil || capture.Screen != now.raw {
		now.screen, now.raw, now.changedAt = agent.ParseScreen(capture.Screen), capture.Screen, at
	}
	screen := *now.screen
	screen.Width, screen.Cursor = capture.Cols, &agent.Cursor{X: capture.CursorX, Y: capture.CursorY, Visible: capture.CursorVisible}
	now.at, now.pane, now.screen = at, capture.Pane, &screen
	now.reading = s.readLocked(ctx, agent.Process{
		PID: capture.PID, Tmux: tmux.SessionName(s.id), Started: s.record.started(),
		Command: capture.Command, Title: capture.Title, Screen: &screen,
	})

	if s.logger == nil {
		s.previewScreenLocked()
	}
	s.followLogLocked(ctx, s.matchByTimeLocked(ctx))
	s.recogniseLogLocked(ctx)
	if title := oneLine(now.reading.Title, api.MaxNameRunes); title != "" {
		s.record.Title = title
	}
	s.trackPromptLocked()
	s.expireReceiptsLocked()
	s.publishLocked()
	s.scheduleLocked()
}

// readLocked has the adapter read a screen. One that breaks its parser is unrecognised:
// the screen outlives the daemon, so a panic would come again at every start.
func (s *Session) readLocked(ctx context.Context, process agent.Process) (reading agent.Reading) {
	defer func() {
		if recover() == nil {
			return
		}
		reading = agent.Reading{State: api.StateWorking, Unrecognised: true}
		if !s.sight.brokeParser {
			// The value is left out, since it may quote the screen.
			s.m.options.Log.Error("a screen could not be read", "session", s.id, "agent", s.info.ID, "stack", string(debug.Stack()))
		}
		s.sight.brokeParser = true
	}()
	reading = s.adapter.Read(process.Screen)
	s.adapter.Refine(ctx, s.host(), process, &reading)
	return reading
}

// previewScreenLocked takes the preview of an agent that has no log from its last line of output.
func (s *Session) previewScreenLocked() {
	now := &s.sight
	lines := now.screen.Lines
	if len(lines) == 0 || now.at.Sub(now.previewAt) < previewPace {
		return
	}
	// Compared without spaces or line ends, so that a resize is not output.
	const compared = 120
	words := agent.Gist(lines.Tail(8).String())
	if words = words[max(0, len(words)-compared):]; words == now.lastWords {
		return
	}
	// The first look after a restart can't tell what is new.
	if now.lastWords != "" {
		s.outputLocked()
	}
	now.lastWords, now.previewAt = words, now.at
	// The cursor's own line is the shell's prompt.
	if above := lines[:min(len(lines), now.pane.CursorY)].TrimEnd(); len(above) > 0 {
		s.record.Preview = oneLine(above[len(above)-1].Text, previewRunes)
	}
}
