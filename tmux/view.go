package tmux

import (
	"context"
	"fmt"
	"strconv"
	"strings"
)

// SelectWindow brings a window to the front.
func (s *Session) SelectWindow(ctx context.Context, index int) error {
	_, err := s.do(ctx, command("select-window", "-t", s.front()+strconv.Itoa(max(index, 0))))
	return err
}

// Scroll moves the pane in front by that many lines, up if negative. A program that has asked for the mouse
// gets wheel events. Any other is put in copy mode, where it gets no keys until LeaveCopyMode.
func (s *Session) Scroll(ctx context.Context, lines int) error {
	const wheelUp, wheelDown, linesPerNotch, column, row = 64, 65, 3, 5, 5
	button, motion := wheelDown, "scroll-down"
	if lines < 0 {
		button, motion, lines = wheelUp, "scroll-up", -lines
	}
	wheel := func(report string) string {
		return command("send-keys", "-l", "-t", s.front(), strings.Repeat(report, (lines+linesPerNotch-1)/linesPerNotch))
	}
	_, err := s.do(ctx, when(s.front(), "#{&&:#{mouse_any_flag},#{==:#{pane_in_mode},0}}",
		when(s.front(), "#{mouse_sgr_flag}",
			wheel(fmt.Sprintf("\x1b[<%d;%d;%dM", button, column, row)),
			wheel(fmt.Sprintf("\x1b[M%c%c%c", ' '+button, ' '+column, ' '+row))),
		sequence(
			// With -e, scrolling back to the bottom leaves copy mode.
			command("copy-mode", "-e", "-t", s.front()),
			command("send-keys", "-X", "-N", strconv.Itoa(max(lines, 1)), "-t", s.front(), motion))))
	return err
}

// LeaveCopyMode lets keys reach the pane in front again.
func (s *Session) LeaveCopyMode(ctx context.Context) error {
	_, err := s.do(ctx, leaveCopyMode(s.front()))
	return err
}
