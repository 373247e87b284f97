package tmux

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/agentdeck/agentdeck/hosts"
)

// Status is one of our sessions at a glance.
type Status struct {
	Session *Session
	// Pane is the program's pane, and nil if someone has closed it.
	Pane *Pane
	// OtherPanes counts the live panes that the owner has added.
	OtherPanes int
	Windows    []Window
	// Behind is true while another pane is in front of the program's.
	Behind bool
	// Alternate and CopyMode describe the pane in front.
	Alternate, CopyMode bool
	// Shrunk is true when a viewer has gone and left the window at its own size. Session.Rest mends that.
	Shrunk bool
}

// Window is one window of a session.
type Window struct {
	Index  int
	Name   string
	Active bool
}

// Pane is the state of the program's pane.
type Pane struct {
	PID  int
	Dead bool
	// ExitStatus is 128 plus the signal for a killed program, and -1 while tmux doesn't know it.
	ExitStatus    int
	Cols, Rows    int
	CursorX       int
	CursorY       int
	CursorVisible bool
	// Activity is the last output, to the whole second.
	Activity time.Time
	// Command names the program in the foreground.
	Command string
	Title   string
}

var paneFormats = []string{
	"#{pane_pid}", "#{pane_dead}", "#{pane_dead_status}", "#{pane_dead_signal}", "#{pane_width}", "#{pane_height}",
	"#{cursor_x}", "#{cursor_y}", "#{cursor_flag}", "#{window_activity}", "#{pane_current_command}", "#{pane_title}",
}

func (c *Client) parsePane(fields []string) Pane {
	pane := Pane{
		PID: number(fields[0]), Dead: fields[1] == "1", ExitStatus: -1, Cols: number(fields[4]), Rows: number(fields[5]),
		CursorX: number(fields[6]), CursorY: number(fields[7]), CursorVisible: fields[8] == "1",
		Activity: c.host.LocalTime(time.Unix(int64(number(fields[9])), 0)), Command: fields[10], Title: fields[11],
	}
	if fields[2] != "" {
		pane.ExitStatus = number(fields[2])
	} else if signal := number(fields[3]); signal > 0 {
		pane.ExitStatus = 128 + signal
	}
	return pane
}

// paneRow is one line of a survey.
type paneRow struct {
	id, incarnation, paneID         string
	shrunk, active, alternate, mode bool
	window                          Window
	pane                            Pane
}

var rowFormats = []string{
	"#{" + idTag + "}", incarnationFormat, "#{pane_id}", "#{session_attached} #{window_width}x#{window_height}", "#{pane_active}", "#{alternate_on}",
	"#{pane_in_mode}", "#{window_index}", "#{window_name}", "#{window_active}",
}

// Survey returns all of our sessions, with one call to tmux unless there are new ones to adopt.
// It also closes any Attachment that has been moved to another session.
func (c *Client) Survey(ctx context.Context) ([]Status, error) {
	c.mu.Lock()
	known, attached := maps.Clone(c.sessions), slices.Collect(maps.Keys(c.attached))
	abandoned := slices.Collect(maps.Keys(c.abandoned))
	c.mu.Unlock()

	rows, clients, err := c.list(ctx)
	if err != nil && !errors.Is(err, ErrGone) {
		return nil, err
	}
	for _, attachment := range attached {
		if name, ok := clients[attachment.pid]; ok && name != SessionName(attachment.session.id) {
			attachment.Close()
		}
	}
	c.detachAbandoned(ctx, abandoned, clients)
	var strangers []string
	for _, row := range rows {
		if known[row.incarnation] == nil && !slices.Contains(strangers, row.id) {
			strangers = append(strangers, row.id)
		}
	}
	if len(strangers) > 0 {
		if _, err := c.adopt(ctx, strangers); err != nil && !errors.Is(err, ErrGone) {
			return nil, err
		}
	}

	c.mu.Lock()
	defer c.mu.Unlock()
	var statuses []Status
	for _, row := range rows {
		session := c.sessions[row.incarnation]
		if session == nil || session.id != row.id {
			continue
		}
		delete(known, row.incarnation)
		if len(statuses) == 0 || statuses[len(statuses)-1].Session != session {
			statuses = append(statuses, Status{Session: session})
		}
		statuses[len(statuses)-1].add(row)
	}
	for ended := range known {
		delete(c.sessions, ended)
	}
	return statuses, nil
}

// list returns the panes of the sessions that look like ours, and each client's session by its pid.
func (c *Client) list(ctx context.Context) (rows []paneRow, clients map[int]string, err error) {
	m := newMarks()
	formats := slices.Concat(rowFormats, paneFormats)
	out, err := c.exec(ctx, hosts.Command{Argv: c.argv(
		"list-panes", "-a", "-f", "#{==:#{session_name},"+namePrefix+"#{"+idTag+"}}", "-F", m.record(formats...), ";",
		"list-clients", "-F", m.record("#{client_pid}", "#{client_session}"))})
	clients = map[int]string{}
	for _, f := range m.split(out) {
		switch len(f) {
		case 2:
			clients[number(f[0])] = f[1]
		case len(formats):
			rows = append(rows, paneRow{
				id: f[0], incarnation: f[1], paneID: f[2], shrunk: isShrunk(f[3]), active: f[4] == "1", alternate: f[5] == "1",
				mode: f[6] != "0", window: Window{Index: number(f[7]), Name: strings.ToValidUTF8(f[8], ""), Active: f[9] == "1"},
				pane: c.parsePane(f[len(rowFormats):]),
			})
		}
	}
	return rows, clients, err
}

func isShrunk(clientsAndSize string) bool {
	size, unattached := strings.CutPrefix(clientsAndSize, "0 ")
	return unattached && size != fmt.Sprintf("%dx%d", restingCols, restingRows)
}

func (s *Status) add(row paneRow) {
	if row.active {
		s.Windows = append(s.Windows, row.window)
		if row.window.Active {
			s.Alternate, s.CopyMode = row.alternate, row.mode
		}
	}
	switch {
	case row.paneID == s.Session.paneID:
		s.Pane, s.Shrunk, s.Behind = &row.pane, row.shrunk, !row.active || !row.window.Active
	case !row.pane.Dead:
		s.OtherPanes++
	}
}
