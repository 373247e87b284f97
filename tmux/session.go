package tmux

import (
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/agentdeck/agentdeck/hosts"
)

// incarnationFormat tells a session from any later one with its name. Session ids alone repeat after a server restart.
const incarnationFormat = "#{pid}/#{session_id}/#{session_created}"

var validPane = regexp.MustCompile(`^%\d+$`)

// Session is a tmux session that was verified to be ours.
type Session struct {
	client      *Client
	id          string
	incarnation string
	paneID      string
	name        string
	note        []byte
}

// SessionName returns the tmux name of the session with this id.
func SessionName(id string) string { return namePrefix + id }

// Adopt returns the session only if its name has our prefix and its own tag equals id.
// A name alone proves nothing: the owner may have made a session that looks like ours.
func (c *Client) Adopt(ctx context.Context, id string) (*Session, error) {
	sessions, err := c.adopt(ctx, []string{id})
	if err != nil {
		return nil, err
	}
	if len(sessions) == 0 {
		return nil, ErrGone
	}
	return sessions[0], nil
}

func (c *Client) adopt(ctx context.Context, ids []string) (sessions []*Session, err error) {
	m := newMarks()
	var script []string
	for _, id := range ids {
		if !validID.MatchString(id) {
			continue
		}
		target := "=" + SessionName(id) + ":"
		steps := []string{command("display-message", "-p", "-t", target, m.record(id, incarnationFormat))}
		// show-options gives the session's own value, where a format would also find a global one.
		for _, tag := range []string{idTag, paneTag, nameTag, noteTag} {
			steps = append(steps, m.field(), command("show-options", "-qv", "-t", target, tag))
		}
		script = append(script, sequence(steps...))
	}
	out, err := c.run(ctx, strings.Join(script, "\n"))
	if err != nil {
		return nil, err
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, fields := range m.split(out) {
		if len(fields) != 6 || fields[2] != fields[0] || !validPane.MatchString(fields[3]) {
			continue
		}
		session := c.sessions[fields[1]]
		if session == nil || session.id != fields[0] {
			note, _ := base64.StdEncoding.DecodeString(fields[5])
			session = &Session{client: c, id: fields[0], incarnation: fields[1], paneID: fields[3], name: fields[4], note: note}
			c.sessions[session.incarnation] = session
		}
		sessions = append(sessions, session)
	}
	return sessions, nil
}

// ID returns the session's UUID.
func (s *Session) ID() string { return s.id }

// Tags returns the name and the note that tmux held when the session was adopted.
func (s *Session) Tags() (name string, note []byte) { return s.name, s.note }

// front targets the pane that a viewer sees. Only this form of a name is exact in every command.
func (s *Session) front() string { return "=" + SessionName(s.id) + ":" }

// pane targets the program's pane, whichever window is in front.
func (s *Session) pane() string { return s.front() + "." + s.paneID }

// stillOurs is a format that is true only for this very session, with its name and its tag.
func (s *Session) stillOurs() string {
	return fmt.Sprintf("#{==:#{session_name}/#{%s}/%s,%s/%s/%s}", idTag, incarnationFormat, SessionName(s.id), s.id, s.incarnation)
}

// do runs commands only if the session is still ours. tmux checks and acts in one step.
func (s *Session) do(ctx context.Context, commands ...string) (string, error) {
	gone := string(newMarks())
	out, err := s.client.run(ctx, when(s.front(), s.stillOurs(), sequence(commands...), command("display-message", "-p", gone)))
	if strings.Contains(out, gone) || err != nil && strings.Contains(err.Error(), "can't find") {
		return "", ErrGone
	}
	return out, err
}

// SetName stores the name in the session's @agent_deck_name.
func (s *Session) SetName(ctx context.Context, name string) error {
	_, err := s.do(ctx, command("set-option", "-t", s.front(), "--", nameTag, name))
	return err
}

// Press sends keys, by their tmux names, to the program's pane.
func (s *Session) Press(ctx context.Context, keys ...string) error {
	_, err := s.do(ctx, leaveCopyMode(s.pane()), command("send-keys", append([]string{"-t", s.pane(), "--"}, keys...)...))
	return err
}

// ReadsLines reports whether the program's terminal holds keys back until Enter, as it does unless the program asks otherwise.
func (s *Session) ReadsLines(ctx context.Context) (bool, error) {
	out, err := s.do(ctx, command("if-shell", "-t", s.pane(), `stty -a <'#{pane_tty}' | grep -q -e -icanon`,
		command("display-message", "-p", "keys"), command("display-message", "-p", "lines")))
	return strings.TrimSpace(out) == "lines", err
}

func leaveCopyMode(target string) string { return command("copy-mode", "-q", "-t", target) }

// Rest gives the program's window its resting size, unless a client is attached.
func (s *Session) Rest(ctx context.Context) error {
	_, err := s.do(ctx, when(s.front(), "#{==:#{session_attached},0}", resize(s.pane()), ""))
	return err
}

// Reap makes tmux collect its ended children. It can miss the signal for one, and then has no exit status until the next.
func (s *Session) Reap(ctx context.Context) error {
	_, err := s.do(ctx, command("run-shell", "-b", "true"))
	return err
}

// killGrace is how long a program has to finish after its terminal hangs up.
const killGrace = 3 * time.Second

// Kill ends the session, and waits until the programs in its panes have ended. It is no error if it had ended before.
func (s *Session) Kill(ctx context.Context) error {
	out, err := s.do(ctx,
		command("list-panes", "-s", "-t", s.front(), "-F", "#{?pane_dead,,#{pane_pid}}"),
		command("kill-session", "-t", s.front()))
	if err != nil && !errors.Is(err, ErrGone) {
		return err
	}
	// A program can ignore the hang-up. Each pane's process leads its own process group.
	const script = `tries=$1; shift
for group; do
	while kill -s 0 "$group" && [ "$tries" -gt 0 ]; do tries=$((tries - 1)); sleep 0.05; done
	kill -s KILL -- "-$group"
done; exit 0`
	argv := []string{"/bin/sh", "-c", script, "sh", strconv.Itoa(int(killGrace / (50 * time.Millisecond)))}
	for pid := range strings.FieldsSeq(out) {
		if number(pid) > 1 {
			argv = append(argv, pid)
		}
	}
	_, err = s.client.exec(ctx, hosts.Command{Argv: argv})
	return err
}
