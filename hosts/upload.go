package hosts

import (
	"context"
	"errors"
	"fmt"
	"io"
	"path"
	"strings"
	"syscall"
	"time"
)

// Upload writes a new file on a remote host, and the folders above it, for the owner alone.
// It has a connection of its own, so that a large file doesn't hold up the sessions.
func (h *Host) Upload(ctx context.Context, file string, content io.Reader) error {
	const script = `umask 077; set -C; mkdir -p -- "${1%/*}" && cat >"$1"`
	r := h.remote
	if r == nil || !path.IsAbs(file) {
		return errors.New("an upload needs a remote host and an absolute path")
	}
	cmd, err := r.command(ctx, r.ssh.argv(sharing{}, false, withArguments(script, file)))
	if err != nil {
		return err
	}
	var stderr lastBytes
	cmd.Stdin, cmd.Stderr, cmd.WaitDelay, cmd.SysProcAttr = content, &stderr, time.Second, &syscall.SysProcAttr{Setsid: true}
	const sshFailed = 255
	if err = cmd.Run(); err != nil && cmd.ProcessState.ExitCode() == sshFailed {
		return explainSSH(string(stderr))
	} else if err != nil {
		return fmt.Errorf("upload a file: %s (%w)", strings.TrimSpace(string(stderr)), err)
	}
	return nil
}
