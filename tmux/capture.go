package tmux

import (
	"context"
	"strconv"
	"strings"
)

// Capture is the program's pane and its visible text, read at one instant.
type Capture struct {
	Pane
	// Screen has a line for each row, with colour escapes.
	Screen string
}

// Capture reads many sessions with one call to tmux. Those that have gone are left out.
func (c *Client) Capture(ctx context.Context, sessions ...*Session) (map[*Session]Capture, error) {
	m := newMarks()
	script := make([]string, len(sessions))
	for i, s := range sessions {
		script[i] = when(s.front(), s.stillOurs(), sequence(
			command("display-message", "-p", "-t", s.pane(), m.record(append([]string{strconv.Itoa(i)}, paneFormats...)...)),
			m.field(), command("capture-pane", "-p", "-e", "-t", s.pane()), m.field()), "")
	}
	out, err := c.run(ctx, strings.Join(script, "\n"))
	captures := map[*Session]Capture{}
	for _, fields := range m.split(out) {
		if len(fields) == len(paneFormats)+3 {
			captures[sessions[number(fields[0])]] = Capture{Pane: c.parsePane(fields[1:]), Screen: fields[len(fields)-2]}
		}
	}
	if err != nil && strings.Contains(err.Error(), "can't find") {
		err = nil
	}
	return captures, err
}

// Capture reads this session's pane.
func (s *Session) Capture(ctx context.Context) (Capture, error) {
	captures, err := s.client.Capture(ctx, s)
	capture, ok := captures[s]
	if !ok && err == nil {
		err = ErrGone
	}
	return capture, err
}

// Output returns the plain text of the program's pane, with up to that many lines of history before it.
func (s *Session) Output(ctx context.Context, history int) (string, error) {
	return s.do(ctx, command("capture-pane", "-p", "-J", "-S", strconv.Itoa(-history), "-t", s.pane()))
}

// Scrollback returns up to 5,000 lines of the history of the pane in front, with colour escapes.
func (s *Session) Scrollback(ctx context.Context) (string, error) {
	// With no history, tmux would return the first visible row.
	return s.do(ctx, when(s.front(), "#{history_size}",
		command("capture-pane", "-p", "-e", "-J", "-S", strconv.Itoa(-scrollbackLines), "-E", "-1", "-t", s.front()), ""))
}
