package sshd

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"sync/atomic"

	"github.com/gliderlabs/ssh"

	"github.com/agentdeck/agentdeck/internal/api"
	"github.com/agentdeck/agentdeck/internal/console"
)

// visit is one SSH session that has a terminal.
type visit struct {
	*Door
	login  string
	screen io.Writer
	// keys is closed when the client leaves. unread is what is left of a chunk.
	keys    chan []byte
	unread  []byte
	size    atomic.Pointer[ssh.Window]
	resized chan struct{}
}

// welcome returns the exit status. The client's command is only ever a session's name.
func (d *Door) welcome(ctx context.Context, s ssh.Session, raw io.ReadWriteCloser, login string) int {
	wanted := strings.TrimSpace(s.RawCommand())
	terminal, sizes, hasTerminal := s.Pty()
	if !hasTerminal {
		if wanted == "" {
			_, _ = io.WriteString(raw, console.List(console.Running(d.Sessions.List())))
			return 0
		}
		_, _ = io.WriteString(s.Stderr(), "The door runs no commands. To attach to a session, name it and give ssh -t.\n")
		return 1
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	v := &visit{Door: d, login: login, screen: raw, keys: make(chan []byte), resized: make(chan struct{}, 1)}
	v.size.Store(&terminal.Window)
	// Both end when the channel closes, which follows the exit status.
	go v.readKeys(ctx, raw)
	go v.followSizes(sizes)

	if wanted != "" {
		return v.report(v.attach(ctx, wanted))
	}
	for {
		wanted, err := console.Choose(v, console.Running(d.Sessions.List()))
		if err != nil {
			v.say("")
			return 0
		}
		if wanted != "" {
			v.report(v.attach(ctx, wanted))
		}
	}
}

func (v *visit) report(err error) (status int) {
	refusal, known := errors.AsType[*api.Error](err)
	switch {
	case err == nil:
		v.say("Detached. The session goes on.")
		return 0
	case known:
		v.say(refusal.Message)
	case !errors.Is(err, context.Canceled):
		v.Log.Error("the SSH door could not show a terminal", "error", err)
		v.say("The terminal could not be shown; the daemon's log has the cause.")
	}
	return 1
}

func (v *visit) say(line string) { _, _ = fmt.Fprintf(v.screen, "%s\r\n", console.Plain(line)) }

func (v *visit) readKeys(ctx context.Context, from io.Reader) {
	defer close(v.keys)
	for {
		chunk := make([]byte, 4096)
		n, err := from.Read(chunk)
		if err != nil {
			return
		}
		select {
		case v.keys <- chunk[:n]:
		case <-ctx.Done():
			return
		}
	}
}

// followSizes keeps only the latest. Unread, the library's channel would block every other request.
func (v *visit) followSizes(sizes <-chan ssh.Window) {
	for size := range sizes {
		v.size.Store(&size)
		select {
		case v.resized <- struct{}{}:
		default:
		}
	}
}

func (v *visit) Read(p []byte) (int, error) {
	if len(v.unread) == 0 {
		var open bool
		if v.unread, open = <-v.keys; !open {
			return 0, io.EOF
		}
	}
	n := copy(p, v.unread)
	v.unread = v.unread[n:]
	return n, nil
}

func (v *visit) Write(p []byte) (int, error) { return v.screen.Write(p) }
