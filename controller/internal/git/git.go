// Package git reads a folder's changes, and makes, merges and removes worktrees, on any host.
//
// The work is done by the fixed scripts in scripts/, each in one round trip. Text reaches them only as arguments.
package git

import (
	"bytes"
	"context"
	"embed"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/agentdeck/agentdeck/hosts"
	"github.com/agentdeck/agentdeck/internal/api"
)

const (
	// lookTimeout ends before the app stops waiting.
	lookTimeout = 25 * time.Second
	// changeTimeout allows for checking out a large repository.
	changeTimeout = 10 * time.Minute
)

// The statuses by which a script refuses. common.sh has the same numbers.
const (
	statusNoRepository = 70 + iota
	statusRefused
	statusUnavailable
	statusMissing
)

var (
	errNoRepository = api.Errorf(api.CodeBadRequest, "This folder is not in a git repository.")
	errMissing      = api.Errorf(api.CodeNotFound, "The folder is gone, or has been replaced by a link.")
	errSlow         = api.Errorf(api.CodeUnavailable, "git took too long in this folder.")
)

//go:embed scripts/*.sh
var scripts embed.FS

// Folder is a folder that may be in a repository. Path is its real path.
type Folder struct {
	Host *hosts.Host
	Path string
}

// look runs a script that only reads.
func (f Folder) look(ctx context.Context, script string, args ...string) (report, error) {
	ctx, cancel := context.WithTimeout(ctx, lookTimeout)
	defer cancel()
	return f.run(ctx, script, args)
}

// change runs a script that writes, which a client that hangs up must not cut short.
func (f Folder) change(ctx context.Context, script string, args ...string) (report, error) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), changeTimeout)
	defer cancel()
	return f.run(ctx, script, args)
}

func (f Folder) run(ctx context.Context, name string, args []string) (report, error) {
	common, commonErr := scripts.ReadFile("scripts/common.sh")
	script, err := scripts.ReadFile("scripts/" + name + ".sh")
	if err = errors.Join(commonErr, err); err != nil {
		return report{}, err
	}
	// The status and the error output follow the last NUL, so that they read the same from any host.
	text := fmt.Sprintf("main() {\n%s%s}\n"+`{ said=$(main "$@" 2>&1 >&3 3>&-); status=$?; } 3>&1; printf '\000%%d %%s' "$status" "$said"`, common, script)
	out, err := f.execute(ctx, hosts.Command{Argv: slices.Concat([]string{"/bin/sh", "-c", text, "sh", f.Path}, args)})
	if errors.Is(ctx.Err(), context.DeadlineExceeded) {
		return report{}, errSlow
	} else if err != nil {
		return report{}, errors.Join(ctx.Err(), err)
	}
	end := bytes.LastIndexByte(out, 0)
	digits, said, _ := strings.Cut(string(out[end+1:]), " ")
	status, err := strconv.Atoi(digits)
	if err != nil || end < 0 {
		return report{}, errors.New("a git script ended without a status")
	}
	if status != 0 {
		return report{}, refusal(status, said)
	}
	return parseReport(string(out[:end])), nil
}

func (f Folder) execute(ctx context.Context, command hosts.Command) ([]byte, error) {
	if f.Host.IsRemote() {
		return f.Host.Run(ctx, command)
	}
	// Killing only the shell would leave git running, and the scratch folder behind.
	cmd := f.Host.Interactive(ctx, command)
	cmd.SysProcAttr, cmd.WaitDelay = &syscall.SysProcAttr{Setsid: true}, 2*time.Second
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGTERM) }
	return cmd.Output()
}

func refusal(status int, said string) error {
	const longest = 1000
	said, _ = clip(strings.Join(strings.Fields(said), " "), longest)
	switch status {
	case statusNoRepository:
		return errNoRepository
	case statusMissing:
		return errMissing
	case statusRefused:
		return api.Errorf(api.CodeBadRequest, "%s", said)
	case statusUnavailable:
		return api.Errorf(api.CodeUnavailable, "%s", said)
	}
	return api.Errorf(api.CodeConflict, "git stopped: %s", said)
}

func clip(text string, limit int) (start string, clipped bool) {
	if len(text) <= limit {
		return text, false
	}
	return strings.ToValidUTF8(text[:limit], ""), true
}

// report is a script's output: lines of "key value", then after an empty line the output of one git command.
type report struct {
	values map[string][]string
	body   string
}

func parseReport(out string) report {
	r := report{values: map[string][]string{}}
	for {
		var line string
		if line, out, _ = strings.Cut(out, "\n"); line == "" {
			r.body = out
			return r
		}
		key, value, _ := strings.Cut(line, " ")
		r.values[key] = append(r.values[key], value)
	}
}

func (r report) one(key string) string { return strings.Join(r.values[key], "\n") }

// paths undoes git's quoting of unusual names, which is a subset of Go's.
func (r report) paths(key string) []string {
	paths := slices.Clone(r.values[key])
	for i, path := range paths {
		if plain, err := strconv.Unquote(path); err == nil && path[0] == '"' {
			paths[i] = plain
		}
	}
	return paths
}
