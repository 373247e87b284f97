package hosts

import (
	"context"
	"errors"
	"os/exec"
	"slices"
	"strings"
	"sync/atomic"
	"time"
)

const connectTimeout = 25 * time.Second

// RemoteOptions describe a host that is reached with the system's ssh. It needs a POSIX sh, and nothing of ours.
type RemoteOptions struct {
	ID string
	// SSH is the command that logs in, such as ["ssh", "devbox"]: the program, options and one destination.
	SSH []string
	// Workspace is a folder that ResolveFolder accepts, with those below it, although it may be outside home.
	Workspace string
	// Readable returns the only folders whose files may be read or matched. Without it, none may.
	Readable func(*Host) []string
}

type remote struct {
	RemoteOptions
	via *Host
	ssh sshCommand
	// dialing is held while the link is being replaced.
	dialing chan struct{}
	// link is the latest one, even if it is down, so that what it learned is still known.
	link    atomic.Pointer[link]
	failure atomic.Pointer[error]
	files   fileCache
}

// Remote returns a host that this one reaches with ssh. Until Connect, and whenever its link is down,
// every call fails at once with an *UnreachableError. The error says what is wrong with options.SSH, and repeats none of it.
func (h *Host) Remote(options RemoteOptions) (*Host, error) {
	ssh, err := parseSSH(options.SSH)
	if err != nil {
		return nil, err
	}
	return &Host{remote: &remote{RemoteOptions: options, via: h, ssh: ssh, dialing: make(chan struct{}, 1)}}, nil
}

// IsRemote is true for a host from Remote.
func (h *Host) IsRemote() bool { return h.remote != nil }

// Connect brings up a remote host's link, unless it is up.
func (h *Host) Connect(ctx context.Context) error {
	r := h.remote
	if h.Err() == nil {
		return nil
	}
	before := r.failure.Load()
	select {
	case r.dialing <- struct{}{}:
		defer func() { <-r.dialing }()
	case <-ctx.Done():
		return ctx.Err()
	}
	// An attempt that ended during the wait answers for this one too.
	if err := h.Err(); err == nil || r.failure.Load() != before {
		return err
	}
	if old := r.link.Load(); old != nil {
		old.workers.Wait()
	}
	attempt, cancel := context.WithTimeout(ctx, connectTimeout)
	defer cancel()
	l, err := r.dial(attempt)
	switch {
	case err == nil:
		r.link.Store(l)
		r.failure.Store(nil)
	case ctx.Err() != nil:
		return ctx.Err()
	default:
		r.failure.Store(&err)
	}
	return err
}

// Disconnect closes a remote host's link, and waits for its processes. Whatever runs in tmux there goes on.
func (h *Host) Disconnect() {
	if r := h.remote; r != nil {
		r.dialing <- struct{}{}
		defer func() { <-r.dialing }()
		if l := r.link.Load(); l != nil {
			l.drop(errNotConnected)
			l.workers.Wait()
		}
	}
}

// Err says why the host can't be used at present. It is nil for this computer, and for a host whose link is up.
func (h *Host) Err() error {
	if h.remote == nil {
		return nil
	}
	_, err := h.remote.current()
	return err
}

// LocalTime converts a time by the host's clock, such as one in a log, to this computer's.
func (h *Host) LocalTime(hostTime time.Time) time.Time {
	if hostTime.IsZero() {
		return hostTime
	}
	return hostTime.Add(-h.remote.login().skew)
}

func (r *remote) login() login {
	if r != nil {
		if l := r.link.Load(); l != nil {
			return l.login
		}
	}
	return login{}
}

func (r *remote) current() (*link, error) {
	l := r.link.Load()
	if l != nil && l.ctx.Err() == nil {
		return l, nil
	}
	if failure := r.failure.Load(); failure != nil {
		return nil, *failure
	}
	if l != nil {
		return nil, context.Cause(l.ctx)
	}
	return nil, errNotConnected
}

// command returns ssh, unstarted.
func (r *remote) command(ctx context.Context, argv []string) (*exec.Cmd, error) {
	program, err := r.via.LookPath(ctx, argv[0])
	if err != nil {
		return nil, &UnreachableError{Reason: "its ssh program was not found on this computer", Detail: err.Error(), Refused: true}
	}
	return r.via.Interactive(ctx, Command{Argv: slices.Concat([]string{program}, argv[1:]), Dir: r.via.Home()}), nil
}

// call runs a fixed script with arguments.
func (r *remote) call(ctx context.Context, script string, args ...string) (reply, error) {
	l, err := r.current()
	if err != nil {
		return reply{}, err
	}
	if strings.Contains(strings.Join(args, ""), "\x00") {
		return reply{}, errNUL
	}
	answer, err := l.call(ctx, withArguments(script, args...))
	if errors.Is(err, context.DeadlineExceeded) {
		// It is too early to say whether the link is down, but the outcome is just as unknown.
		err = errSlow
	}
	return answer, err
}
