// Package console is what `agentdeck attach` and the SSH door share: the list to choose from, and the way back out.
package console

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
	"text/tabwriter"

	"golang.org/x/term"

	"github.com/agentdeck/agentdeck/internal/agent"
	"github.com/agentdeck/agentdeck/internal/api"
)

// DetachHint names the detach key. Our tmux sessions have no prefix key, so whoever attaches watches for it.
const DetachHint = "Ctrl+] detaches."

// Restore undoes what a tmux client that was cut off has left set: the scroll region, colours, mouse and focus reports,
// bracketed paste, extended and application keys, the hidden cursor and the alternate screen.
const Restore = "\x1b[r\x1b[m\x1b[?1000l\x1b[?1002l\x1b[?1003l\x1b[?1006l\x1b[?1004l\x1b[?2004l\x1b[>4m\x1b[?1l\x1b>\x1b[?25h\x1b[?1049l"

// CutDetach returns the keys before the detach key, and whether there was one.
func CutDetach(keys []byte) (before []byte, detach bool) {
	// With extended keys on, the terminal spells it out.
	for _, spelling := range []string{"\x1d", "\x1b[27;5;93~", "\x1b[93;5u"} {
		if before, _, found := bytes.Cut(keys, []byte(spelling)); found {
			keys, detach = before, true
		}
	}
	return keys, detach
}

// Running returns the sessions that have a terminal.
func Running(sessions []api.Session) (running []api.Session) {
	for _, s := range sessions {
		if s.State != api.StateExited {
			running = append(running, s)
		}
	}
	return running
}

// List numbers sessions, in text that can't act on a terminal.
func List(sessions []api.Session) string {
	if len(sessions) == 0 {
		return "No session is running.\n"
	}
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	for i, s := range sessions {
		_, _ = fmt.Fprintf(table, "%3d\t%.8s\t%s\t%s\t%s\t%s\n", i+1, s.ID, s.State, Plain(s.Agent), Plain(s.Host), Plain(s.Name))
	}
	_ = table.Flush() // it writes to memory
	return text.String()
}

// Plain puts text on one line, without control characters.
func Plain(text string) string { return strings.Join(strings.Fields(agent.Clean(text)), " ") }

// Choose offers sessions on a raw terminal, and returns the id, id prefix or name that was given.
// It is empty if the list should be shown afresh, and the error is io.EOF if the owner leaves.
func Choose(terminal io.ReadWriter, sessions []api.Session) (string, error) {
	editor := term.NewTerminal(terminal, "Number or name (q leaves): ")
	if _, err := io.WriteString(editor, "\n"+List(sessions)+"\n"+DetachHint+"\n"); err != nil {
		return "", err
	}
	line, err := editor.ReadLine()
	if err != nil && !errors.Is(err, term.ErrPasteIndicator) {
		return "", err
	}
	if line = strings.TrimSpace(line); line == "q" {
		return "", io.EOF
	}
	if n, err := strconv.Atoi(line); err == nil && n >= 1 && n <= len(sessions) {
		return sessions[n-1].ID, nil
	}
	return line, nil
}
