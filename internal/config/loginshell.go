package config

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"maps"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"
)

// LoginEnv returns the environment of a new terminal, given the bare one of a service. HOME stays as it is, and PATH
// keeps its folders after the shell's own. If the shell fails, or ctx ends first, it returns env and the reason.
func LoginEnv(ctx context.Context, env []string) ([]string, error) {
	given := byName(env)
	shell := cmp.Or(given["SHELL"], "/bin/sh")
	// Many profiles set PATH only in an interactive shell, and a few can't run in one that has no terminal.
	found, err := askShell(ctx, shell, env, "-i")
	if err != nil && ctx.Err() == nil {
		found, err = askShell(ctx, shell, env)
	}
	if err != nil {
		return env, fmt.Errorf("%s: %w", shell, cmp.Or(ctx.Err(), err))
	}
	folders := filepath.SplitList(found["PATH"])
	for _, folder := range filepath.SplitList(given["PATH"]) {
		if !slices.Contains(folders, folder) {
			folders = append(folders, folder)
		}
	}
	found["HOME"], found["PATH"] = given["HOME"], strings.Join(folders, ":")
	delete(found, "SHLVL")
	delete(found, "_")
	var pairs []string
	for _, name := range slices.Sorted(maps.Keys(found)) {
		pairs = append(pairs, name+"="+found[name])
	}
	return pairs, nil
}

// askShell never quotes the shell's output, which holds the owner's keys.
func askShell(ctx context.Context, shell string, env []string, options ...string) (map[string]string, error) {
	// The fence tells the answer from what the profile prints. The command means the same in sh, zsh, fish and tcsh.
	fence := rand.Text()
	command := fmt.Sprintf("printf '%%s:' %s; /usr/bin/env -0; printf '%%s:' %[1]s", fence)
	cmd := exec.CommandContext(ctx, shell, append(options, "-c", command)...) //nolint:gosec // the owner's own shell
	// The dash asks for a login shell, as login does. tcsh takes -l only by itself.
	cmd.Args[0] = "-" + filepath.Base(shell)
	var output bytes.Buffer
	cmd.Env, cmd.Dir, cmd.Stdout = env, byName(env)["HOME"], &output
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	// A program that the profile leaves running may keep the pipe open.
	cmd.WaitDelay = 200 * time.Millisecond
	err := cmd.Run()
	if parts := strings.Split(output.String(), fence+":"); len(parts) == 3 && parts[1] != "" {
		return byName(strings.Split(parts[1], "\x00")), nil
	}
	return nil, cmp.Or(err, errors.New("it printed no environment"))
}

func byName(pairs []string) map[string]string {
	values := map[string]string{}
	for _, pair := range pairs {
		if name, value, ok := strings.Cut(pair, "="); ok {
			values[name] = value
		}
	}
	return values
}
