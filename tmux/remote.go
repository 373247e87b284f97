package tmux

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"strings"

	"github.com/agentdeck/agentdeck/hosts"
)

// maxBacklog is how far a reader may fall behind a remote client before that client is ended.
const maxBacklog = 512 << 10

// announce makes a remote client first print its pid and its terminal, by which tmux knows it.
func (m marks) announce(argv []string) []string {
	const script = `printf '%s %s %s\n' "$1" "$$" "$(tty)"; shift; exec "$@"`
	return append([]string{"/bin/sh", "-c", script, "sh", string(m)}, argv...)
}

// readRemote skips what ssh and the account's start-up files print, then passes on the client's output.
func (a *Attachment) readRemote(greeting marks, drawn chan<- error) {
	terminal := bufio.NewReader(a.terminal)
	for {
		line, err := terminal.ReadString('\n')
		if err != nil {
			drawn <- cmp.Or[error](a.session.client.host.Err(), &hosts.UnreachableError{Reason: "it would not open a terminal", Detail: line})
			return
		}
		if _, announced, ok := strings.Cut(line, string(greeting)+" "); ok {
			pid, tty, _ := strings.Cut(strings.TrimSpace(announced), " ")
			a.pid, a.tty = number(pid), tty
			break
		}
	}
	chunks := make(chan []byte)
	go func() {
		defer close(chunks)
		a.read(terminal, chunks, drawn)
	}()
	a.relay(chunks)
}

// relay never leaves ssh waiting: its writes to a terminal block, and would stop the whole shared connection.
func (a *Attachment) relay(chunks <-chan []byte) {
	const chunkBytes = 16 << 10
	var backlog []byte
	for chunks != nil || len(backlog) > 0 {
		var output chan<- []byte
		size := min(len(backlog), chunkBytes)
		if size > 0 {
			output = a.output
		}
		select {
		case output <- backlog[:size:size]:
			backlog = backlog[size:]
		case chunk, open := <-chunks:
			if backlog = append(backlog, chunk...); !open {
				chunks = nil
			} else if len(backlog) > maxBacklog {
				_ = a.cmd.Process.Kill()
				for range chunks { //nolint:revive // draining is the point
				}
				return
			}
		}
	}
}

// detachAbandoned ends the clients that a dropped link has left on the host. They would hold the window at their size,
// and could still deliver keys that were typed long ago.
func (c *Client) detachAbandoned(ctx context.Context, abandoned []*Attachment, clients map[int]string) {
	for _, a := range abandoned {
		if clients[a.pid] == SessionName(a.session.id) {
			_, err := a.session.do(ctx, command("detach-client", "-t", a.tty))
			if _, down := errors.AsType[*hosts.UnreachableError](err); down {
				return
			}
		}
		c.mu.Lock()
		delete(c.abandoned, a)
		c.mu.Unlock()
	}
}
