// Package pi adapts the pi coding agent. Its quirks were seen on 0.73.1, and testdata has the screens and logs that show them.
package pi

import (
	"cmp"
	"context"
	_ "embed"
	"path"
	"regexp"
	"strings"

	"github.com/agentdeck/agentdeck/hosts"
	"github.com/agentdeck/agentdeck/internal/agent"
	"github.com/agentdeck/agentdeck/internal/api"
)

// Adapter runs "pi" from PATH.
type Adapter struct{ agent.Common }

// Info implements agent.Adapter.
func (Adapter) Info() agent.Info {
	return agent.Info{
		ID: "pi", Name: "pi", Program: "pi", Remedy: "install it with npm install -g @mariozechner/pi-coding-agent",
		Optional: true, Picker: true, SubmitKey: "\r", InterruptKey: "Escape",
		// During a turn an extension's menu can open at any moment, and would take Enter as its first option.
		WaitsForIdle: true,
		Markers:      []string{"PI_CODING_AGENT"}, HomeVariables: []string{"PI_CODING_AGENT_DIR", "PI_CODING_AGENT_SESSION_DIR"},
	}
}

//go:embed announce.js
var announcer string

// Launch implements agent.Adapter.
func (Adapter) Launch(ctx context.Context, host *hosts.Host, request agent.LaunchRequest) agent.Launch {
	argv := []string{request.Program}
	// pi loads an extension only from a file. Without this one it still runs, but has no chat.
	file := path.Join(cmp.Or(host.Getenv("XDG_CACHE_HOME"), path.Join(host.Home(), ".cache")), "agentdeck", "pi-announce.js")
	const store = `umask 077 && mkdir -p "${1%/*}" && cat >"$1.$$" && mv "$1.$$" "$1"`
	if _, err := host.Run(ctx, hosts.Command{Argv: []string{"/bin/sh", "-c", store, "sh", file}, Stdin: announcer}); err == nil {
		argv = append(argv, "--extension", file)
	}
	switch {
	case request.Log != "":
		argv = append(argv, "--session", request.Log)
	case request.Pick:
		argv = append(argv, "--resume")
	}
	return agent.Launch{Argv: argv, Conversation: request.Conversation}
}

var (
	announced = regexp.MustCompile(`^π (idle|working) \| ([0-9a-f-]{36}) \| ?(.*)$`)
	// renamed is pi's own title, which replaces ours after /name until the next turn.
	renamed = regexp.MustCompile(`^π - (.+) - `)
)

// Refine implements agent.Adapter.
func (Adapter) Refine(_ context.Context, _ *hosts.Host, process agent.Process, reading *agent.Reading) {
	if match := announced.FindStringSubmatch(process.Title); match != nil {
		reading.Conversation, reading.Title = match[2], strings.TrimSpace(match[3])
		if match[1] == "working" && reading.Composer {
			reading.State = api.StateWorking
		}
	} else if match := renamed.FindStringSubmatch(process.Title); match != nil {
		reading.Title = match[1]
	} else if reading.Composer && process.JustStarted() {
		// The input box is drawn before anything listens to it.
		*reading = agent.Reading{State: api.StateStarting}
	}
}
