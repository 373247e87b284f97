package hosts

import (
	"bytes"
	"context"
	"crypto/rand"
	"errors"
	"io"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"sync/atomic"
	"syscall"
	"time"
)

// maxReplyBytes bounds what one script may print.
const maxReplyBytes = 64 << 20

// shell is a sh on a remote host that reads one script after another. Keeping it open makes a call one round trip,
// where a new ssh would cost several and a run of the account's start-up files.
type shell struct {
	cmd           *exec.Cmd
	input, output *os.File
	stderr        lastBytes
	// heard is set whenever the host sends anything.
	heard *atomic.Bool
	ended chan struct{}
}

// reply is the outcome of a script.
type reply struct {
	stdout []byte
	stderr string
	status int
}

func startShell(cmd *exec.Cmd, heard *atomic.Bool) (*shell, error) {
	stdin, input, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer stdin.Close()
	output, stdout, err := os.Pipe()
	if err != nil {
		return nil, errors.Join(err, input.Close())
	}
	defer stdout.Close()
	s := &shell{cmd: cmd, input: input, output: output, heard: heard, ended: make(chan struct{})}
	cmd.Stdin, cmd.Stdout, cmd.Stderr, cmd.WaitDelay = stdin, stdout, &s.stderr, 200*time.Millisecond
	// With no terminal, a jump host can't ask for a password on the daemon's.
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	if err := cmd.Start(); err != nil {
		return nil, errors.Join(err, input.Close(), output.Close())
	}
	go func() {
		_ = cmd.Wait() // the words on stderr say more than the status
		close(s.ended)
	}()
	return s, nil
}

// call runs a script in a subshell. After an error the shell is unusable.
func (s *shell) call(ctx context.Context, script string) (reply, error) {
	defer context.AfterFunc(ctx, s.hangUp)()
	// The random mark parts the reply from whatever the account's start-up files print. The braces keep sh from
	// running any of a request that was cut short.
	mark := rand.Text()
	request := "{ printf %s " + mark + "; { e=$( (\n" + script + "\n) 2>&1 >&3 3>&- </dev/null ); s=$?; } 3>&1; " +
		"printf '" + mark + "%d %s" + mark + `' "$s" "$e"; }` + "\n"
	if _, err := io.WriteString(s.input, request); err != nil {
		return reply{}, err
	}
	parts, err := s.readParts([]byte(mark), 3)
	if err != nil {
		return reply{}, err
	}
	digits, stderr, _ := strings.Cut(string(parts[2]), " ")
	status, err := strconv.Atoi(digits)
	return reply{stdout: parts[1], stderr: strings.TrimSpace(stderr), status: status}, errors.Join(err, ctx.Err())
}

var errLongReply = errors.New("the host's reply is too long")

// readParts reads until the mark has come count times, and returns what came before each.
func (s *shell) readParts(mark []byte, count int) (parts [][]byte, err error) {
	var pending []byte
	chunk := make([]byte, 16<<10)
	for searched := 0; len(parts) < count; {
		if i := bytes.Index(pending[searched:], mark); i >= 0 {
			parts, pending, searched = append(parts, pending[:searched+i]), pending[searched+i+len(mark):], 0
			continue
		}
		if len(pending) > maxReplyBytes {
			return nil, errLongReply
		}
		searched = max(0, len(pending)-len(mark))
		n, err := s.output.Read(chunk)
		if err != nil {
			return nil, err
		}
		s.heard.Store(true)
		pending = append(pending, chunk[:n]...)
	}
	return parts, nil
}

func (s *shell) hangUp() { _, _ = s.input.Close(), s.output.Close() }

// close ends ssh, with any proxy command that it started, and returns its last words.
func (s *shell) close() string {
	select {
	case <-s.ended:
	default:
		_ = syscall.Kill(-s.cmd.Process.Pid, syscall.SIGKILL)
		<-s.ended
	}
	s.hangUp()
	return strings.TrimSpace(string(s.stderr))
}

// lastBytes keeps the end of what is written to it.
type lastBytes []byte

func (b *lastBytes) Write(p []byte) (int, error) {
	const kept = 4 << 10
	all := append(*b, p...)
	*b = all[max(0, len(all)-kept):]
	return len(p), nil
}
