package launchd

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

const unitName = "agentdeck.service"

const unitTemplate = `[Unit]
Description=Agent Deck
StartLimitIntervalSec=0

[Service]
ExecStart=%s
Restart=always
RestartSec=3
TimeoutStopSec=%d
# The tmux server and the agents share this unit's control group, and must outlive the daemon.
KillMode=process
# An agent that runs out of memory must not stop the daemon.
OOMPolicy=continue
StandardOutput=append:%s
StandardError=inherit
%s
[Install]
WantedBy=default.target
`

// unit is a systemd user unit.
type unit struct {
	job
	run runner
}

func (u unit) file() string { return filepath.Join(u.configDir, "systemd", "user", unitName) }

func (u unit) definition() ([]byte, error) {
	command := quote(u.executable)
	if strings.ContainsAny(u.executable, `"'\$`) {
		// systemd refuses these in a program's path, but not in an argument. The colon turns off its own $ expansion.
		command = `:/bin/sh -c 'exec "$0" "$@"' ` + command
	}
	var environment strings.Builder
	for _, name := range slices.Sorted(maps.Keys(u.env)) {
		environment.WriteString("Environment=" + quote(name+"="+u.env[name]) + "\n")
	}
	return fmt.Appendf(nil, unitTemplate, command+" serve", stopSeconds, strings.ReplaceAll(u.logFile, "%", "%%"), environment.String()), nil
}

func quote(word string) string {
	return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`, "%", "%%").Replace(word) + `"`
}

func (u unit) systemctl(ctx context.Context, args ...string) (string, error) {
	output, err := u.run(ctx, "systemctl", append([]string{"--user"}, args...)...)
	if errors.Is(err, exec.ErrNotFound) || said(err, "Failed to connect to", "not been booted with systemd") {
		return "", fmt.Errorf("%w; this needs a systemd user session, so log in directly, not through su or sudo, or run `agentdeck serve` another way", err)
	}
	return output, err
}

func (u unit) do(ctx context.Context, args ...string) error {
	_, err := u.systemctl(ctx, args...)
	return err
}

func (u unit) show(ctx context.Context) (string, error) {
	return u.systemctl(ctx, "show", unitName, "--property=MainPID,ExecMainStatus,KillMode,ActiveState")
}

func (u unit) inspect(ctx context.Context) (pid, lastExit int, err error) {
	output, err := u.show(ctx)
	return numberAfter("MainPID=", output), numberAfter("ExecMainStatus=", output), err
}

// sparingAgents runs a verb that stops the unit, but only if systemd would leave the rest of its control group alone.
// A drop-in can change KillMode, and a unit whose file was deleted falls back to killing everything.
func (u unit) sparingAgents(ctx context.Context, verb string) error {
	output, err := u.show(ctx)
	if err != nil {
		return err
	}
	properties := strings.Fields(output)
	switch {
	case verb == "stop" && (slices.Contains(properties, "ActiveState=inactive") || slices.Contains(properties, "ActiveState=failed")):
		return nil
	case !slices.Contains(properties, "KillMode=process"):
		return fmt.Errorf("systemd would end every agent, because %s no longer has KillMode=process; remove any override that `systemctl --user cat %[1]s` shows, and run `agentdeck service install`", unitName)
	}
	return u.do(ctx, verb, unitName)
}

func (u unit) load(ctx context.Context) error {
	if err := u.do(ctx, "daemon-reload"); err != nil {
		return err
	}
	if err := u.do(ctx, "enable", unitName); err != nil {
		return err
	}
	return u.restart(ctx)
}

func (u unit) unload(ctx context.Context, remove func() error) error {
	if err := u.stop(ctx); err != nil || !exists(u.file()) {
		return err
	}
	if err := u.do(ctx, "disable", unitName); err != nil {
		return err
	}
	if err := remove(); err != nil {
		return err
	}
	return u.do(ctx, "daemon-reload")
}

func (u unit) start(ctx context.Context) error { return u.do(ctx, "start", unitName) }

func (u unit) stop(ctx context.Context) error { return u.sparingAgents(ctx, "stop") }

func (u unit) restart(ctx context.Context) error { return u.sparingAgents(ctx, "restart") }
