package doctor

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/agentdeck/agentdeck/internal/api"
	"github.com/agentdeck/agentdeck/internal/config"
)

func (e *examination) checkSession(ctx context.Context) []Finding {
	if e.status == nil {
		return nil
	}
	if err := e.tryShell(ctx); err != nil {
		return found("session", Failed, "A trial shell failed: "+strings.TrimSuffix(err.Error(), ".")+".",
			"Run `agentdeck new shell`, and look at it with `agentdeck screen`. The shell's profile may be exiting, or waiting for an answer.")
	}
	return passed("session", "A shell started, ran a command and was deleted.")
}

// tryShell goes the way that the owner's messages do: through the daemon, its queue and tmux.
func (e *examination) tryShell(ctx context.Context) (err error) {
	dir, err := os.MkdirTemp(e.status.Home, config.TrialFolderPrefix)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
	// Neither making the session nor deleting it may be cut short by Ctrl-C, or it would stay.
	lasting, cancel := context.WithTimeout(context.WithoutCancel(ctx), 2*checkLimit)
	defer cancel()
	session, err := e.daemon.Create(lasting, api.NewSession{Agent: "shell", Name: "agentdeck doctor", Cwd: dir})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, e.daemon.Delete(lasting, session.ID)) }()

	// Only running the command joins the two halves. The unset keeps it out of the shell's history.
	word := rand.Text()
	if _, err := e.daemon.Send(ctx, session.ID, api.NewMessage{Text: fmt.Sprintf(" unset HISTFILE; printf 'ran-%%s' %s; echo", word)}); err != nil {
		return err
	}
	return e.awaitOutput(ctx, session.ID, "ran-"+word)
}

func (e *examination) awaitOutput(ctx context.Context, id, text string) error {
	for {
		if screen, err := e.daemon.Screen(ctx, id); err == nil && strings.Contains(screen.Text, text) {
			return nil
		}
		if session, err := e.daemon.Session(ctx, id); err == nil && session.State == api.StateExited {
			return errors.New("it exited before it ran a command")
		}
		select {
		case <-ctx.Done():
			return errors.New("it never ran the command that it was sent")
		case <-time.After(100 * time.Millisecond):
		}
	}
}
