package tmux

import (
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/agentdeck/agentdeck/hosts"
)

const (
	namePrefix = "adeck-"
	idTag      = "@agent_deck_uuid"
	nameTag    = "@agent_deck_name"
	noteTag    = "@agent_deck_note"
	paneTag    = "@agent_deck_pane"

	// The size of a window that no one is looking at: large enough that no menu is cut.
	restingCols, restingRows = 160, 60

	scrollbackLines = 5000
)

var validID = regexp.MustCompile(`^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$`)

// Spec describes a new session.
type Spec struct {
	// ID is a lower-case UUID.
	ID string
	// Name and Note are kept in tmux, so that the session can be adopted with nothing else known.
	Name string
	Note []byte
	Dir  string
	// Argv runs with no shell, in the host's environment plus Env.
	Argv []string
	Env  []string
}

// Create starts a session, and the server if need be. The program's pane stays after it exits.
func (c *Client) Create(ctx context.Context, spec Spec) (*Session, error) {
	if !validID.MatchString(spec.ID) || len(spec.Argv) == 0 {
		return nil, errors.New("a tmux session needs a UUID and a program")
	}
	name := namePrefix + spec.ID
	target := "=" + name + ":"
	// One sequence: a taken name stops it before anything is stamped, and no user option acts in between.
	// The first pane is a placeholder, because history-limit and the environment apply only to later ones.
	steps := []string{command("new-session", "-d", "-s", name,
		"-x", strconv.Itoa(restingCols), "-y", strconv.Itoa(restingRows), "sleep", "60")}
	steps = append(steps, c.serverSettings()...)
	steps = append(steps, sessionSettings(target)...)
	steps = append(steps, c.environment(ctx, target, spec.Env)...)
	steps = append(steps,
		// A one-word command would go through the shell. sh, unlike env, takes a path that holds "=".
		command("new-window", append([]string{"-k", "-t", target + "^", "--", "/bin/sh", "-c", `exec "$@"`, "sh"}, spec.Argv...)...),
		command("set-option", "-w", "-t", target, "remain-on-exit", "on"),
		command("set-option", "-w", "-t", target, "allow-rename", "off"),
		resize(target),
		command("set-option", "-F", "-t", target, paneTag, "#{pane_id}"),
		command("set-option", "-t", target, "--", nameTag, spec.Name),
		command("set-option", "-t", target, noteTag, base64.StdEncoding.EncodeToString(spec.Note)),
		command("set-option", "-t", target, idTag, spec.ID),
	)
	// The folder is the client's own: new-session -c is a format, which would run a "#(...)" in its name.
	start := hosts.Command{Argv: c.argv("start-server", ";", "source-file", "-"), Dir: spec.Dir, Stdin: sequence(steps...) + "\n"}
	_, err := c.exec(ctx, start)
	if errors.Is(err, ErrGone) {
		// It reached a server that was exiting with its last session.
		_, err = c.exec(ctx, start)
	}
	if err != nil {
		return nil, fmt.Errorf("create a tmux session: %w", err)
	}
	return c.Adopt(ctx, spec.ID)
}

func (c *Client) serverSettings() []string {
	if c.socket == sharedSocket {
		return nil
	}
	return []string{
		command("set-option", "-s", "escape-time", "10"),
		command("set-option", "-s", "focus-events", "on"),
		// tmux 3.2's default has eight colours.
		command("if-shell", "-F", "#{==:#{default-terminal},screen}", "set-option -s default-terminal screen-256color"),
	}
}

// sessionSettings overrides whatever in a user's configuration could end our session, or move our client out of it.
func sessionSettings(target string) (steps []string) {
	for _, option := range [][2]string{
		{"destroy-unattached", "off"}, {"detach-on-destroy", "on"},
		{"prefix", "None"}, {"prefix2", "None"}, {"key-table", "agent-deck-no-keys"},
		{"status", "off"}, {"mouse", "off"}, {"update-environment", ""},
		// tmux drops a tenth of the history whenever it reaches the limit.
		{"history-limit", strconv.Itoa(scrollbackLines * 6 / 5)},
	} {
		steps = append(steps, command("set-option", "-t", target, option[0], option[1]))
	}
	for _, hook := range []string{"client-attached", "client-session-changed"} {
		steps = append(steps, command("set-hook", "-t", target, hook, ""))
	}
	return steps
}

// environment gives the session exactly the host's variables plus extra. A pane would otherwise get those
// of whoever started the server.
func (c *Client) environment(ctx context.Context, target string, extra []string) (steps []string) {
	// With no server yet, there is nothing to inherit.
	inherited, _ := c.exec(ctx, hosts.Command{Argv: c.argv("show-environment", "-g")})
	for line := range strings.Lines(inherited) {
		if name, _, ok := strings.Cut(line, "="); ok && name != "" {
			steps = append(steps, command("set-environment", "-r", "-t", target, "--", name))
		}
	}
	for _, pair := range slices.Concat(c.host.Environ(), extra) {
		if name, value, ok := strings.Cut(pair, "="); ok && name != "" {
			steps = append(steps, command("set-environment", "-t", target, "--", name, value))
		}
	}
	return steps
}

// resize gives a window its resting size, until the next viewer sets another.
func resize(target string) string {
	return sequence(
		command("resize-window", "-t", target, "-x", strconv.Itoa(restingCols), "-y", strconv.Itoa(restingRows)),
		command("set-option", "-w", "-t", target, "window-size", "latest"),
	)
}
