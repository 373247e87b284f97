// Package doctor checks that this computer can run the deck, and says how to fix what it finds.
package doctor

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/agentdeck/agentdeck/hosts"
	"github.com/agentdeck/agentdeck/internal/agents"
	"github.com/agentdeck/agentdeck/internal/api"
	"github.com/agentdeck/agentdeck/internal/client"
	"github.com/agentdeck/agentdeck/internal/config"
)

// checkLimit bounds each check, so that one program that hangs doesn't hide the other findings.
const checkLimit = 20 * time.Second

// Result says how bad a finding is.
type Result string

// The results.
const (
	OK      Result = "ok"
	Warning Result = "warning" // something that the owner may not need is missing
	Failed  Result = "failed"
)

// Finding is the outcome of one check. Every one that isn't OK has a remedy.
type Finding struct {
	Check  string `json:"check"`
	Result Result `json:"result"`
	Detail string `json:"detail"`
	Remedy string `json:"remedy,omitempty"`
}

type examination struct {
	settings config.Settings
	host     *hosts.Host
	daemon   *client.Client
	// status is nil unless a daemon answers. Its view then counts, since its settings and PATH may not be the caller's.
	status *api.Status
}

// Examine runs every check. It changes nothing, except that a running daemon starts one shell and deletes it again.
func Examine(ctx context.Context, settings config.Settings, env []string) (findings []Finding) {
	e := &examination{settings: settings, host: hosts.Local(config.AgentEnv(env, agents.Markers())), daemon: client.New(settings.DataDir, "")}
	for _, check := range []func(context.Context) []Finding{
		e.checkSettings, e.checkDaemon, e.checkTmux, e.checkAgents, e.checkCatalog, e.checkTunnel, e.checkPorts, e.checkPermissions, e.checkService, e.checkSession,
	} {
		ctx, cancel := context.WithTimeout(ctx, checkLimit)
		findings = slices.Concat(findings, check(ctx))
		cancel()
	}
	return findings
}

func passed(check, format string, args ...any) []Finding {
	return []Finding{{Check: check, Result: OK, Detail: fmt.Sprintf(format, args...)}}
}

func found(check string, result Result, detail, remedy string) []Finding {
	return []Finding{{Check: check, Result: result, Detail: detail, Remedy: remedy}}
}

// explained reads an error of ours, which says what failed and then, after a semicolon, what to do.
func explained(check string, result Result, message string) []Finding {
	at := strings.LastIndex(message, "; ")
	if at < 0 {
		return found(check, result, message, "See the daemon's output, or service.log in the data folder.")
	}
	remedy := strings.TrimSuffix(message[at+2:], ".") + "."
	return found(check, result, message[:at]+".", strings.ToUpper(remedy[:1])+remedy[1:])
}

func (e *examination) checkSettings(context.Context) []Finding {
	if err := config.Check(e.settings); err != nil {
		return explained("settings", Failed, err.Error())
	}
	return nil
}

func (e *examination) checkDaemon(ctx context.Context) []Finding {
	status, err := e.daemon.Status(ctx)
	switch {
	case errors.Is(err, client.ErrNotRunning):
		return found("daemon", Failed, "It isn't running on "+e.settings.DataDir+", so no session was tried.", "Run `agentdeck`, or `agentdeck service install`.")
	case err != nil:
		return found("daemon", Failed, err.Error()+".", "Restart it, which ends no agent.")
	}
	e.status = &status
	if !status.SetUp {
		return found("daemon", Warning, "It is running, but there is no login yet.", "Run `agentdeck open`, and open the link.")
	}
	return passed("daemon", "Version %s is running as process %d.", status.Version, status.PID)
}
