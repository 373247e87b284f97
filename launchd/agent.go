package launchd

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"time"

	"howett.net/plist"
)

const (
	label = "io.github.agentdeck.agentdeck"

	drainPoll         = 250 * time.Millisecond
	drainLimit        = (stopSeconds + 10) * time.Second
	bootstrapAttempts = 5
)

// agent is a launchd agent. Its domain is the GUI's, the only one whose processes can read the keychain.
type agent struct {
	job
	run    runner
	domain string
}

func (a agent) file() string { return filepath.Join(a.home, "Library", "LaunchAgents", label+".plist") }

func (a agent) target() string { return a.domain + "/" + label }

// launchd signals only the job's process group, which a tmux server leaves, so no key is needed to spare the agents.
func (a agent) definition() ([]byte, error) {
	definition, err := plist.MarshalIndent(map[string]any{
		"Label":                label,
		"ProgramArguments":     []string{a.executable, "serve"},
		"EnvironmentVariables": a.env,
		"WorkingDirectory":     a.home,
		"StandardOutPath":      a.logFile,
		"StandardErrorPath":    a.logFile,
		"RunAtLoad":            true,
		// RestartSelf relies on a clean exit being restarted too.
		"KeepAlive":   true,
		"ExitTimeOut": stopSeconds,
		// Any other type throttles CPU and I/O.
		"ProcessType": "Interactive",
	}, plist.XMLFormat, "\t")
	return append(definition, '\n'), err
}

func (a agent) launchctl(ctx context.Context, args ...string) (string, error) {
	output, err := a.run(ctx, "launchctl", args...)
	if said(err, "125: Domain does not support", "Could not find domain") {
		// Not wrapped: with no domain, this must not pass for a refusal that means "not loaded".
		return "", errors.New(err.Error() + "; run this without sudo, while you are logged in at the Mac's screen")
	}
	return output, err
}

// describe returns "" for a service that is not loaded.
func (a agent) describe(ctx context.Context) (string, error) {
	output, err := a.launchctl(ctx, "print", a.target())
	if _, refused := errors.AsType[*refusal](err); refused {
		return "", nil
	}
	return output, err
}

func (a agent) inspect(ctx context.Context) (pid, lastExit int, err error) {
	output, err := a.describe(ctx)
	return numberAfter("\tpid = ", output), numberAfter("\tlast exit code = ", output), err
}

// launchd reads a changed file only at bootstrap.
func (a agent) load(ctx context.Context) error {
	if err := a.stop(ctx); err != nil {
		return err
	}
	return a.start(ctx)
}

func (a agent) unload(ctx context.Context, remove func() error) error {
	if err := a.stop(ctx); err != nil {
		return err
	}
	return remove()
}

func (a agent) start(ctx context.Context) error { return a.kickstart(ctx, false) }

func (a agent) restart(ctx context.Context) error { return a.kickstart(ctx, true) }

func (a agent) kickstart(ctx context.Context, kill bool) error {
	loaded, err := a.describe(ctx)
	args := []string{"kickstart", a.target()}
	switch {
	case err == nil && loaded == "":
		// A bootstrapped job has been seen not to start until it is kickstarted.
		err = a.bootstrap(ctx)
	case kill:
		args = []string{"kickstart", "-k", a.target()}
	}
	if err == nil {
		_, err = a.launchctl(ctx, args...)
	}
	return err
}

// Error 5 is generic: it comes for a disabled label, and for one that is still draining.
func (a agent) bootstrap(ctx context.Context) error {
	if _, err := a.launchctl(ctx, "enable", a.target()); err != nil {
		return err
	}
	for attempt := 1; ; attempt++ {
		_, err := a.launchctl(ctx, "bootstrap", a.domain, a.file())
		if !said(err, "Bootstrap failed: 5:") {
			return err
		}
		if attempt == bootstrapAttempts {
			return fmt.Errorf("%w; check that agentdeck is allowed under Login Items in System Settings", err)
		}
		if err := sleep(ctx, time.Second); err != nil {
			return err
		}
	}
}

// stop unloads the job, because KeepAlive would undo a mere kill, and waits until launchd has let go of it.
func (a agent) stop(ctx context.Context) error {
	_, err := a.launchctl(ctx, "bootout", a.target())
	if err != nil && !said(err, "3: No such process", "Could not find", "36: Operation now in progress") {
		return err
	}
	for deadline := time.Now().Add(drainLimit); time.Now().Before(deadline); {
		if loaded, err := a.describe(ctx); loaded == "" {
			return err
		}
		if err := sleep(ctx, drainPoll); err != nil {
			return err
		}
	}
	return fmt.Errorf("the service is still stopping; see `launchctl print %s`", a.target())
}

func sleep(ctx context.Context, period time.Duration) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(period):
		return nil
	}
}
