package tunnel

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os/exec"
	"strings"
	"time"
)

const maxOutputBytes = 1 << 20

// cli runs devtunnel. It never passes -v or calls `token`, which print credentials.
type cli struct {
	program        string
	timeout, grace time.Duration
}

func (c cli) start(stdout, stderr io.Writer, args ...string) (*process, *failure) {
	p := &process{cmd: exec.Command(c.program, args...), grace: c.grace} //nolint:gosec // the owner's own setting, and checked ids
	p.cmd.Stdout, p.cmd.Stderr = stdout, stderr
	p.spareChildren = len(args) > 1 && args[1] == "login" && args[0] == "user"
	switch err := p.start(); {
	case errors.Is(err, exec.ErrNotFound), errors.Is(err, fs.ErrNotExist):
		return nil, &failure{notInstalled, "devtunnel is not installed.", installRemedy}
	case err != nil:
		return nil, &failure{needsOwner, fmt.Sprintf("devtunnel can't be started: %v.", err), installRemedy}
	}
	return p, nil
}

// result is how a command that ran to its end went.
type result struct {
	stdout, stderr cappedBuffer
	err            error
}

func (c cli) run(ctx context.Context, args ...string) (*result, *failure) {
	if ctx.Err() != nil {
		return nil, &failure{cause: interrupted, problem: "The command was cancelled."}
	}
	r := &result{}
	p, failed := c.start(&r.stdout, &r.stderr, append(args, "--json")...)
	if failed != nil {
		return nil, failed
	}
	defer p.stop()
	select {
	case <-p.exited:
		r.err = p.err
		return r, nil
	case <-ctx.Done():
		return nil, &failure{cause: interrupted, problem: "The command was cancelled."}
	case <-time.After(c.timeout):
		return nil, &failure{problem: fmt.Sprintf("`devtunnel %s` did not answer.", args[0])}
	}
}

// call runs a command and decodes its reply. A nil reply means that only success matters.
func (c cli) call(ctx context.Context, reply any, args ...string) *failure {
	r, failed := c.run(ctx, args...)
	if failed != nil {
		return failed
	}
	if r.err == nil && r.decode(cmp.Or[any](reply, &struct{}{})) {
		return nil
	}
	failed, last := r.complaint()
	switch {
	case failed != nil:
		return failed
	case r.err == nil && reply == nil:
		return nil
	case r.err == nil:
		return &failure{unreadable, fmt.Sprintf("The reply of `devtunnel %s` is unreadable.", args[0]), updateRemedy}
	}
	return &failure{problem: strings.TrimSpace(fmt.Sprintf("`devtunnel %s` failed (%v). %s", args[0], r.err, last))}
}

// checkLogin asks `user show`, which exits 0 whatever it finds. Its output is never quoted.
func (c cli) checkLogin(ctx context.Context) *failure {
	r, failed := c.run(ctx, "user", "show")
	if failed != nil {
		return failed
	}
	var user struct{ Status string }
	if r.decode(&user) && strings.EqualFold(user.Status, "Logged in") {
		return nil
	}
	said := strings.ToLower(cmp.Or(user.Status, string(r.stdout)+string(r.stderr)))
	if strings.Contains(said, "logged in as") {
		return nil
	}
	for _, phrase := range []string{"not logged in", "logged out", "token expired", "login required"} {
		if strings.Contains(said, phrase) {
			return &failure{cause: loggedOut}
		}
	}
	return &failure{problem: "devtunnel did not say whether it is logged in."}
}

// decode skips the banner that precedes the first reply on a computer.
func (r *result) decode(reply any) bool {
	start := bytes.IndexByte(r.stdout, '{')
	return start >= 0 && json.NewDecoder(bytes.NewReader(r.stdout[start:])).Decode(reply) == nil
}

// complaint returns the first known failure in the output, and the last line.
func (r *result) complaint() (failed *failure, last string) {
	lines := lineWriter{emit: func(l line) { failed, last = cmp.Or(failed, l.failure), cmp.Or(l.text, last) }}
	for _, output := range []cappedBuffer{r.stdout, r.stderr} {
		_, _ = lines.Write(output)
		lines.flush()
	}
	return failed, last
}

// cappedBuffer keeps the first maxOutputBytes.
type cappedBuffer []byte

func (b *cappedBuffer) Write(data []byte) (int, error) {
	*b = append(*b, data[:min(len(data), maxOutputBytes-len(*b))]...)
	return len(data), nil
}
