// Package hosts runs programs and reads files on a machine. Every other package reaches tmux, logs and folders through it.
package hosts

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// Host is a machine that sessions run on.
type Host struct {
	env []string
	// remote is nil for this computer.
	remote *remote
}

// Local returns this computer. Programs run with env, as NAME=value pairs, which must include HOME and PATH.
func Local(env []string) *Host {
	return &Host{env: slices.Clone(env)}
}

// With returns the same machine, with these NAME=value pairs added to its environment.
func (h *Host) With(env ...string) *Host {
	changed := *h
	changed.env = slices.Concat(h.env, env)
	return &changed
}

// ID names the host in a session.
func (h *Host) ID() string {
	if h.remote != nil {
		return h.remote.ID
	}
	return "local"
}

// Environ returns the environment that programs run with. A remote host's is its login shell's, and empty until it has connected.
func (h *Host) Environ() []string { return slices.Clone(h.environ()) }

func (h *Host) environ() []string {
	if h.remote != nil {
		return slices.Concat(h.remote.login().env, h.env)
	}
	return h.env
}

// Getenv returns one variable of that environment.
func (h *Host) Getenv(name string) string { return getenv(h.environ(), name) }

func getenv(env []string, name string) string {
	for _, pair := range slices.Backward(env) {
		if value, ok := strings.CutPrefix(pair, name+"="); ok {
			return value
		}
	}
	return ""
}

// Home returns the owner's home folder.
func (h *Host) Home() string { return h.Getenv("HOME") }

// LookPath returns the absolute path of a program, searching the host's PATH if the name has no slash.
// The error is fs.ErrNotExist if there is no such program.
func (h *Host) LookPath(ctx context.Context, program string) (string, error) {
	if h.remote != nil {
		return h.remote.lookPath(ctx, program)
	}
	candidates := []string{program}
	if !strings.Contains(program, "/") {
		candidates = nil
		for _, folder := range filepath.SplitList(h.Getenv("PATH")) {
			if filepath.IsAbs(folder) {
				candidates = append(candidates, filepath.Join(folder, program))
			}
		}
	}
	for _, candidate := range candidates {
		if _, err := exec.LookPath(candidate); err == nil {
			return filepath.Abs(candidate)
		}
	}
	return "", fmt.Errorf("%s: %w", program, fs.ErrNotExist)
}

// Command is a program to run. No shell reads it.
type Command struct {
	// Argv starts with a path from LookPath.
	Argv []string
	// Dir is the working folder. The default is the root, which no one can delete or unmount.
	Dir   string
	Stdin string
	// Env adds to the host's environment.
	Env []string
	// Terminal gives an Interactive command on a remote host a terminal there.
	Terminal bool
}

func (c Command) folder() string { return cmp.Or(c.Dir, "/") }

// Run runs a command to its end and returns its output, even with an error. An error holds the command's stderr.
func (h *Host) Run(ctx context.Context, command Command) ([]byte, error) {
	if h.remote != nil {
		command.Env = slices.Concat(h.env, command.Env)
		return h.remote.run(ctx, command)
	}
	cmd := h.Interactive(ctx, command)
	var stdout, stderr bytes.Buffer
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if command.Stdin != "" {
		cmd.Stdin = strings.NewReader(command.Stdin)
	}
	// A server that the command leaves behind may keep its pipes open.
	cmd.WaitDelay = time.Second
	if err := cmd.Run(); err != nil && !errors.Is(err, exec.ErrWaitDelay) {
		return stdout.Bytes(), fmt.Errorf("%s: %s (%w)", filepath.Base(command.Argv[0]), bytes.TrimSpace(stderr.Bytes()), err)
	}
	return stdout.Bytes(), nil
}

// Interactive returns the command unstarted, for the caller to connect to a terminal or to pipes.
// On a remote host it gets command.Env, but not the login's variables.
func (h *Host) Interactive(ctx context.Context, command Command) *exec.Cmd {
	if h.remote != nil {
		command.Env = slices.Concat(h.env, command.Env)
		return h.remote.interactive(ctx, command)
	}
	cmd := exec.CommandContext(ctx, command.Argv[0], command.Argv[1:]...) //nolint:gosec // running an argv is this package's job
	cmd.Dir = command.folder()
	cmd.Env = append(append(h.Environ(), "PWD="+cmd.Dir), command.Env...)
	return cmd
}
