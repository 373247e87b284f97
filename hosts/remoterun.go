package hosts

import (
	"context"
	"fmt"
	"io/fs"
	"os/exec"
	"path"
	"slices"
	"strconv"
	"strings"
)

// runScript takes a deadline, a folder, the input, variables, "--" and an argv. A stalled connection can deliver a
// request long after its sender gave up, when a key would meet another prompt, so a late one is not run.
const runScript = `[ "$1" = 0 ] || [ "$(date +%s)" -le "$1" ] || { echo request-too-late >&2; exit 1; }
cd -P -- "$2" || exit
input=$3; shift 3
while [ "$1" != -- ]; do export "$1"; shift; done; shift
printf %s "$input" | "$@"`

func (r *remote) run(ctx context.Context, command Command) ([]byte, error) {
	var deadline int64
	if at, ok := ctx.Deadline(); ok {
		deadline = at.Add(r.login().skew).Unix() + 1
	}
	r.files.forget()
	answer, err := r.call(ctx, runScript, slices.Concat(
		[]string{strconv.FormatInt(deadline, 10), command.folder(), command.Stdin}, command.Env, []string{"--"}, command.Argv)...)
	switch {
	case err != nil:
		return nil, err
	case answer.status == 0:
		return answer.stdout, nil
	case answer.stderr == "request-too-late":
		// It was answered in time, so a clock has jumped. The next link measures it again.
		failure := &UnreachableError{Reason: "its clock or this computer's has changed"}
		r.link.Load().drop(failure)
		return nil, failure
	}
	return answer.stdout, fmt.Errorf("%s: %s (exit status %d)", path.Base(command.Argv[0]), answer.stderr, answer.status)
}

// interactive puts the command on ssh's own command line, where ps shows it, so the login's variables are left out.
func (r *remote) interactive(ctx context.Context, command Command) *exec.Cmd {
	const script = `cd -P -- "$1" || exit; shift
while [ "$1" != -- ]; do export "$1"; shift; done; shift
exec "$@"`
	var cmd *exec.Cmd
	l, err := r.current()
	if err == nil {
		args := slices.Concat([]string{command.folder()}, command.Env, []string{"--"}, command.Argv)
		cmd, err = r.command(ctx, r.ssh.argv(sharing{path: l.socket}, command.Terminal, withArguments(script, args...)))
	}
	if err != nil {
		return &exec.Cmd{Path: r.ssh.program, Err: err}
	}
	return cmd
}

func (r *remote) lookPath(ctx context.Context, program string) (string, error) {
	const script = `case $1 in
*/*) [ -f "$1" ] && [ -x "$1" ] && printf %s "$1" ;;
*) set -f; IFS=:
	for d in $PATH; do
		case $d in /*) [ -f "$d/$1" ] && [ -x "$d/$1" ] && { printf %s "$d/$1"; exit; } ;; esac
	done; exit 1 ;;
esac`
	if strings.Contains(program, "/") {
		program = fromHome(getenv(r.login().env, "HOME"), program)
	}
	answer, err := r.call(ctx, script, program)
	if err == nil && answer.status != 0 {
		err = fmt.Errorf("%s: %w", program, fs.ErrNotExist)
	}
	return string(answer.stdout), err
}
