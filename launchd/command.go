package launchd

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"regexp"
	"strconv"
	"strings"
	"time"
)

const (
	// stopSeconds is how long a manager lets the daemon shut down before it kills it.
	stopSeconds    = 20
	commandTimeout = time.Minute
)

// runner runs launchctl or systemctl, and returns what it printed.
type runner func(ctx context.Context, program string, args ...string) (string, error)

// refusal is a command that ran and failed.
type refusal struct{ command, output string }

func (r *refusal) Error() string { return fmt.Sprintf("`%s` failed: %s", r.command, r.output) }

func runProgram(ctx context.Context, program string, args ...string) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, commandTimeout)
	defer cancel()
	cmd := exec.CommandContext(ctx, program, args...) //nolint:gosec // fixed programs, and no shell
	cmd.WaitDelay = time.Second
	output, err := cmd.CombinedOutput()
	if _, exited := errors.AsType[*exec.ExitError](err); exited && ctx.Err() == nil {
		return "", &refusal{program + " " + strings.Join(args, " "), strings.TrimSpace(string(output) + " (" + err.Error() + ")")}
	}
	if err != nil {
		return "", fmt.Errorf("run %s: %w", program, errors.Join(err, ctx.Err()))
	}
	return string(output), nil
}

// said reports whether err is a refusal with any of these phrases.
func said(err error, phrases ...string) bool {
	if refused, ok := errors.AsType[*refusal](err); ok {
		for _, phrase := range phrases {
			if strings.Contains(refused.output, phrase) {
				return true
			}
		}
	}
	return false
}

// numberAfter reads the number on the first line that starts with prefix, or gives 0.
func numberAfter(prefix, output string) int {
	match := regexp.MustCompile(`(?m)^` + regexp.QuoteMeta(prefix) + `(\d+)`).FindStringSubmatch(output)
	if match == nil {
		return 0
	}
	number, _ := strconv.Atoi(match[1])
	return number
}
