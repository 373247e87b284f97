package hosts

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"time"
)

const (
	// maxShells leaves room for terminals within sshd's default of ten sessions to a connection.
	maxShells = 4
	// A host that is silent for this many beats is given up on. ssh's own keepalive would take 45 seconds.
	beatEvery, silentBeats = 2 * time.Second, 5
	// lastWordsWait is how long an ssh that is failing gets to say why.
	lastWordsWait = time.Second
)

// link is one connection to a remote host. Once down, it stays down.
type link struct {
	remote *remote
	// master holds the connection, and ends with the daemon because its input does.
	master *shell
	socket string
	login  login
	heard  atomic.Bool
	// slots holds an idle shell, or nil, for each call that may run now.
	slots chan *shell

	// ctx ends, with an *UnreachableError as its cause, when the link goes down.
	ctx     context.Context
	drop    context.CancelCauseFunc
	workers sync.WaitGroup
}

func (r *remote) dial(ctx context.Context) (*link, error) {
	folder, err := socketFolder(r.via.Getenv("TMPDIR"))
	if err != nil {
		return nil, err
	}
	l := &link{remote: r, socket: filepath.Join(folder, "ssh"), slots: make(chan *shell, maxShells)}
	if l.master, err = l.startShell(ctx, true); err != nil {
		return nil, errors.Join(err, os.RemoveAll(folder))
	}
	if l.login, err = readLogin(ctx, l.master); err != nil {
		failure := explainSSH(l.master.lastWords())
		if ctx.Err() != nil {
			failure.Reason = errSlow.Reason
		}
		_ = os.RemoveAll(folder)
		return nil, failure
	}
	for range maxShells {
		l.slots <- nil
	}
	l.ctx, l.drop = context.WithCancelCause(context.Background())
	l.workers.Go(l.listen)
	l.workers.Go(l.beat)
	return l, nil
}

// socketFolder makes a private folder whose path is short enough for a socket, and for the suffix that ssh adds.
func socketFolder(temporary string) (string, error) {
	const longest = 60
	if temporary != "" && len(temporary) <= longest {
		if folder, err := os.MkdirTemp(temporary, "adeck"); err == nil {
			return folder, nil
		}
	}
	return os.MkdirTemp("/tmp", "adeck")
}

func (l *link) startShell(ctx context.Context, master bool) (*shell, error) {
	argv := l.remote.ssh.argv(sharing{path: l.socket, master: master}, false, "exec /bin/sh -s")
	cmd, err := l.remote.command(context.WithoutCancel(ctx), argv)
	if err != nil {
		return nil, err
	}
	return startShell(cmd, &l.heard)
}

func (s *shell) lastWords() string {
	select {
	case <-s.ended:
	case <-time.After(lastWordsWait):
	}
	return s.close()
}

// listen takes the answers to the beats, until the connection ends.
func (l *link) listen() {
	buffer := make([]byte, 512)
	for {
		if _, err := l.master.output.Read(buffer); err != nil {
			l.drop(explainSSH(l.master.lastWords()))
			return
		}
		l.heard.Store(true)
	}
}

// beat checks that the host still answers, and clears up once the link is down.
func (l *link) beat() {
	beats := time.NewTicker(beatEvery)
	defer beats.Stop()
	for silent := 0; l.ctx.Err() == nil; {
		select {
		case <-l.ctx.Done():
		case <-beats.C:
			if silent++; l.heard.Swap(false) {
				silent = 0
			} else if silent == silentBeats {
				l.drop(errSilent)
			}
			_, _ = io.WriteString(l.master.input, "echo\n") // listen sees a connection that has ended
		}
	}
	l.master.close()
	for range maxShells {
		if s := <-l.slots; s != nil {
			s.close()
		}
	}
	_ = os.RemoveAll(filepath.Dir(l.socket))
}

// call runs a script in the login's environment. It is never tried twice.
func (l *link) call(ctx context.Context, script string) (reply, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(l.ctx, cancel)()
	var s *shell
	select {
	case s = <-l.slots:
	case <-ctx.Done():
		return reply{}, l.blame(ctx, ctx.Err())
	}
	defer func() { l.slots <- s }()
	if err := errors.Join(ctx.Err(), l.ctx.Err()); err != nil {
		return reply{}, l.blame(ctx, err)
	}
	if s == nil {
		var err error
		if s, err = l.startShell(ctx, false); err != nil {
			return reply{}, err
		}
		stop := context.AfterFunc(ctx, s.hangUp)
		_, _ = io.WriteString(s.input, l.login.exports()) // the call that follows fails too
		stop()
	}
	answer, err := s.call(ctx, script)
	if err != nil {
		if ctx.Err() == nil && !errors.Is(err, errLongReply) {
			l.drop(explainSSH(s.lastWords()))
		}
		s.close()
		s = nil
		return reply{}, l.blame(ctx, err)
	}
	return answer, nil
}

// blame prefers the link's failure, then the caller's, to what they caused.
func (l *link) blame(ctx context.Context, err error) error {
	switch {
	case l.ctx.Err() != nil:
		return context.Cause(l.ctx)
	case ctx.Err() != nil:
		return ctx.Err()
	}
	return err
}
