package tmux

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"sync"
	"time"

	"github.com/creack/pty"

	"github.com/agentdeck/agentdeck/hosts"
)

// Attachment is a tmux client on a terminal of its own.
type Attachment struct {
	session  *Session
	cmd      *exec.Cmd
	terminal *os.File
	// tty is the client's name in tmux, and pid its process on the host.
	tty    string
	pid    int
	output chan []byte
	closed chan struct{}
	close  sync.Once
	// passive is true until this client may set the window's size.
	passive bool
}

// AttachCommand returns the command that attaches a terminal to the session, if it is still ours when that runs,
// and the variables to add for it to find the server.
func (s *Session) AttachCommand() (argv, env []string) {
	if s.client.host.IsRemote() {
		return s.client.host.Interactive(context.Background(), s.client.onTerminal(s.attachArgv(nil))).Args, nil
	}
	return s.attachArgv(nil), []string{"TMUX=", "TMUX_TMPDIR=" + s.client.host.Getenv("TMUX_TMPDIR")}
}

func (s *Session) attachArgv(clientFlags []string, attachFlags ...string) []string {
	attach := command("attach-session", append([]string{"-E", "-t", s.front()}, attachFlags...)...)
	return s.client.argv(append(clientFlags, "if-shell", "-F", "-t", s.front(), s.stillOurs(), attach)...)
}

// Attach opens a viewer of that size. It sets the window's size if it is alone, and otherwise only after TakeSize.
// Keys written before its first output can be damaged, so Attach waits for that.
func (s *Session) Attach(ctx context.Context, cols, rows int) (*Attachment, error) {
	clients, err := s.do(ctx, command("display-message", "-p", "-t", s.front(), "#{session_attached}"))
	if err != nil {
		return nil, err
	}
	return s.attach(ctx, cols, rows, strings.TrimSpace(clients) != "0")
}

// Replace closes the client and returns a new one, which draws everything afresh.
// The two overlap, so that the window keeps its size.
func (a *Attachment) Replace(ctx context.Context, cols, rows int) (*Attachment, error) {
	defer a.Close()
	return a.session.attach(ctx, cols, rows, a.passive)
}

// Keyboard opens a client for typing into the program. It brings the program's pane to the front, out of copy mode,
// and resizes nothing. Its output is thrown away. Keys that tmux has not read when it is closed are lost.
func (s *Session) Keyboard(ctx context.Context) (*Attachment, error) {
	size, err := s.do(ctx,
		command("select-window", "-t", s.pane()), command("select-pane", "-Z", "-t", s.pane()), leaveCopyMode(s.pane()),
		command("display-message", "-p", "-t", s.pane(), "#{window_width} #{window_height}"))
	if err != nil {
		return nil, err
	}
	cols, rows, _ := strings.Cut(strings.TrimSpace(size), " ")
	keyboard, err := s.attach(ctx, number(cols), number(rows), true)
	if err != nil {
		return nil, err
	}
	go func() {
		for range keyboard.output { //nolint:revive // draining is the point
		}
	}()
	return keyboard, nil
}

func (s *Session) attach(ctx context.Context, cols, rows int, passive bool) (*Attachment, error) {
	var flags []string
	if passive {
		flags = []string{"-f", "ignore-size"}
	}
	argv, greeting := s.attachArgv([]string{"-T", "256,RGB"}, flags...), newMarks()
	if s.client.host.IsRemote() {
		argv = greeting.announce(argv)
	}
	cmd := s.client.host.Interactive(context.WithoutCancel(ctx), s.client.onTerminal(argv))
	terminal, err := pty.StartWithSize(cmd, winsize(cols, rows))
	if err != nil {
		return nil, fmt.Errorf("attach to tmux: %w", err)
	}
	a := &Attachment{
		session: s, cmd: cmd, terminal: pollable(terminal), tty: cmd.Stdin.(*os.File).Name(), pid: cmd.Process.Pid, passive: passive,
		output: make(chan []byte), closed: make(chan struct{}),
	}
	drawn := make(chan error, 1)
	go a.run(greeting, drawn)
	select {
	case err = <-drawn:
		if err == nil {
			return a, nil
		}
	case <-time.After(commandTimeout):
		err = errors.New("attach to tmux: it drew nothing")
	case <-ctx.Done():
		err = ctx.Err()
	}
	a.Close()
	return nil, err
}

// onTerminal returns argv as a command for a terminal of a kind that every host knows.
func (c *Client) onTerminal(argv []string) hosts.Command {
	env := []string{"TERM=xterm-256color"}
	if folder := c.host.Getenv("TMUX_TMPDIR"); folder != "" {
		env = append(env, "TMUX_TMPDIR="+folder)
	}
	return hosts.Command{Argv: argv, Env: env, Terminal: true}
}

// run passes on the client's output, and cleans up once the client has ended.
func (a *Attachment) run(greeting marks, drawn chan<- error) {
	defer close(a.output)
	client := a.session.client
	if client.host.IsRemote() {
		a.readRemote(greeting, drawn)
	} else {
		a.read(a.terminal, a.output, drawn)
	}
	_ = a.cmd.Process.Kill()
	_ = a.cmd.Wait()
	_ = a.terminal.Close()
	client.mu.Lock()
	defer client.mu.Unlock()
	if client.attached[a] && client.host.IsRemote() {
		client.abandoned[a] = true
	}
	delete(client.attached, a)
}

func (a *Attachment) read(terminal io.Reader, output chan<- []byte, drawn chan<- error) {
	a.session.client.mu.Lock()
	a.session.client.attached[a] = true
	a.session.client.mu.Unlock()
	buffer := make([]byte, 16<<10)
	for first := true; ; first = false {
		n, err := terminal.Read(buffer)
		switch {
		case !first:
		case n > 0 && buffer[0] == '\x1b':
			drawn <- nil
		default:
			// A refusal is plain text, and a screen starts with an escape.
			drawn <- cmp.Or(a.session.client.host.Err(), ErrGone)
		}
		if err != nil {
			return
		}
		select {
		case output <- append([]byte(nil), buffer[:n]...):
		case <-a.closed:
			// On macOS a process can't exit until its terminal's output is read.
			_, _ = io.Copy(io.Discard, terminal)
		}
	}
}

// Output delivers what tmux draws, and is closed when the client ends. While it isn't read, tmux drops frames.
func (a *Attachment) Output() <-chan []byte { return a.output }

// Write types keys.
func (a *Attachment) Write(keys []byte) (int, error) { return a.terminal.Write(keys) }

// Resize changes the client's size.
func (a *Attachment) Resize(cols, rows int) error {
	return pty.Setsize(a.terminal, winsize(cols, rows))
}

// TakeSize lets this client set the window's size whenever it typed last. Call it from one goroutine.
func (a *Attachment) TakeSize(ctx context.Context) error {
	if !a.passive {
		return nil
	}
	a.passive = false
	_, err := a.session.do(ctx, command("refresh-client", "-t", a.tty, "-f", "!ignore-size"))
	return err
}

// Close ends the client and waits for it. The session goes on.
func (a *Attachment) Close() {
	a.close.Do(func() {
		close(a.closed)
		// A stalled client outlives SIGTERM.
		_ = a.cmd.Process.Kill()
	})
	for range a.output { //nolint:revive // draining is the point
	}
}

func winsize(cols, rows int) *pty.Winsize {
	clamp := func(n int) uint16 { return uint16(min(max(n, 2), 1000)) } //nolint:gosec // clamped
	return &pty.Winsize{Cols: clamp(cols), Rows: clamp(rows)}
}
