package sshd

import (
	"context"
	"errors"
	"io"
	"time"

	"github.com/agentdeck/agentdeck/controller/internal/audit"
	"github.com/agentdeck/agentdeck/controller/internal/session"
	"github.com/agentdeck/agentdeck/controller/internal/terminal"
	"github.com/agentdeck/agentdeck/hosts"
	"github.com/agentdeck/agentdeck/internal/console"
	"github.com/agentdeck/agentdeck/tmux"
)

const (
	retryEvery = 500 * time.Millisecond
	// stallLimit is how long a client may take no output. After that tmux would buffer for it without bound.
	stallLimit = 2 * time.Second
)

// attach shows a session until the owner detaches, which is no error. It lasts through an outage of the session's host.
func (v *visit) attach(ctx context.Context, reference string) error {
	s, err := v.Sessions.Find(reference)
	if err != nil {
		return err
	}
	v.record(audit.Entry{Event: audit.TerminalOpened, Login: v.login, Session: s.ID()})
	v.say("Attaching to " + s.View().Name + ". " + console.DetachHint)
	for told := false; ; {
		detached, err := v.show(ctx, s)
		_, down := errors.AsType[*hosts.UnreachableError](err)
		if detached || err != nil && !down && !errors.Is(err, tmux.ErrGone) {
			return err
		}
		if outage := s.View().Outage; outage == nil {
			told = false
		} else if !told {
			v.say("Reconnecting. " + outage.Error + " " + console.DetachHint)
			told = true
		}
		if v.leavesWithin(retryEvery) {
			return nil
		}
	}
}

// leavesWithin waits, and drops the keys typed meanwhile: they would reach a screen that their typist hasn't seen.
func (v *visit) leavesWithin(duration time.Duration) bool {
	for over := time.After(duration); ; {
		select {
		case keys, open := <-v.keys:
			if _, detach := console.CutDetach(keys); detach || !open {
				return true
			}
		case <-over:
			return false
		}
	}
}

// show runs one tmux client, until it ends or the owner detaches.
func (v *visit) show(ctx context.Context, s *session.Session) (detached bool, err error) {
	target, err := s.Terminal()
	if err != nil {
		return false, err
	}
	cols, rows := v.usableSize()
	client, err := target.Attach(ctx, cols, rows)
	if err != nil {
		return false, err
	}
	drawn := make(chan struct{})
	go func() {
		defer close(drawn)
		for chunk := range client.Output() {
			stalled := time.AfterFunc(stallLimit, client.Close)
			_, _ = v.screen.Write(chunk) // a client that has left closes the keys too
			stalled.Stop()
		}
		_, _ = io.WriteString(v.screen, console.Restore)
	}()
	defer func() {
		client.Close()
		<-drawn
	}()
	for {
		select {
		case <-drawn:
			return false, nil
		case <-v.resized:
			err = client.Resize(v.usableSize())
		case typed, open := <-v.keys:
			keys, detach := console.CutDetach(typed)
			if detach || !open {
				return true, nil
			}
			if (terminal.Input{Keys: keys}).FromOwner() {
				s.Typed()
				err = client.TakeSize(ctx)
			}
			_, _ = client.Write(keys) // a client that has ended closes its output too
		}
		if err != nil {
			return false, err
		}
	}
}

func (v *visit) usableSize() (cols, rows int) {
	size := v.size.Load()
	return terminal.Size(size.Width, size.Height)
}
