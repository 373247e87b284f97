// Package agents lists the built-in adapters, and runs them on saved screens and logs.
package agents

import (
	"github.com/agentdeck/agentdeck/internal/agent"
	"github.com/agentdeck/agentdeck/internal/agent/claude"
	"github.com/agentdeck/agentdeck/internal/agent/codebuddy"
	"github.com/agentdeck/agentdeck/internal/agent/codex"
	"github.com/agentdeck/agentdeck/internal/agent/kimi"
	"github.com/agentdeck/agentdeck/internal/agent/pi"
	"github.com/agentdeck/agentdeck/internal/agent/reasonix"
	"github.com/agentdeck/agentdeck/internal/agent/shell"
	"github.com/agentdeck/agentdeck/internal/config"
)

// All returns the adapters in the order in which they are offered. The shell stays last: it reads any screen.
func All(settings config.Settings, loginShell string) []agent.Adapter {
	return []agent.Adapter{
		claude.Adapter{Program: settings.ClaudeBin},
		codex.Adapter{Program: settings.CodexBin},
		pi.Adapter{},
		kimi.Adapter{},
		codebuddy.Adapter{},
		reasonix.Adapter{},
		shell.Adapter{Program: loginShell, Guests: []agent.Adapter{claude.Adapter{}, codex.Adapter{}}},
	}
}

// Markers returns the variables by which any of the agents announces itself to its children.
func Markers() (markers []string) {
	for _, adapter := range All(config.Settings{}, "") {
		markers = append(markers, adapter.Info().Markers...)
	}
	return markers
}
