// Package shell is the built-in agent that runs the owner's login shell.
package shell

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strings"

	"github.com/agentdeck/agentdeck/hosts"
	"github.com/agentdeck/agentdeck/internal/agent"
	"github.com/agentdeck/agentdeck/internal/api"
)

// Adapter runs Program, which is the value of $SHELL.
type Adapter struct {
	Program string
	// Guests are agents that the owner may start by hand in the shell. Their menus are prompts here too.
	Guests []agent.Adapter
}

// Info implements agent.Adapter.
func (a Adapter) Info() agent.Info {
	return agent.Info{
		ID: "shell", Name: "Shell", Program: cmp.Or(a.Program, "/bin/sh"), Remedy: "set SHELL to a shell that exists",
		RunsInput: true, InterruptKey: "C-c",
	}
}

// Launch implements agent.Adapter.
func (Adapter) Launch(_ context.Context, _ *hosts.Host, request agent.LaunchRequest) agent.Launch {
	return agent.Launch{Argv: []string{request.Program, "-l"}}
}

// Read implements agent.Adapter.
func (Adapter) Read(screen *agent.Screen) agent.Reading {
	if dialog := agent.ReadYesNo(screen); dialog != nil {
		return dialog.Waiting()
	}
	return agent.Reading{State: api.StateIdle, Composer: true}
}

// Refine implements agent.Adapter: a shell works while another program is in the foreground.
func (a Adapter) Refine(_ context.Context, _ *hosts.Host, process agent.Process, reading *agent.Reading) {
	// macOS's sh is bash, and a profile may exec another shell.
	shells := []string{path.Base(a.Info().Program), "sh", "bash", "dash", "zsh", "fish"}
	switch {
	case reading.Dialog != nil:
	case len(process.Screen.Lines) == 0 && process.JustStarted():
		*reading = agent.Reading{State: api.StateStarting}
	case !slices.Contains(shells, process.Command):
		reading.State = api.StateWorking
		for _, guest := range a.Guests {
			if dialog := guest.Read(process.Screen).Dialog; dialog != nil && dialog.Menu != nil {
				*reading = dialog.Waiting()
			}
		}
	}
}

// Compose implements agent.Adapter. It doesn't paste, since the program in the foreground may not understand that.
func (Adapter) Compose(input agent.Input) agent.Typing {
	// A tab would ask for completion.
	text := strings.ReplaceAll(input.Text, "\t", " ")
	for _, file := range input.Files {
		text += " '" + strings.ReplaceAll(file, "'", `'\''`) + "'"
	}
	keys := strings.ReplaceAll(text, "\n", "\r")
	if input.Text != "" {
		// A file by itself is left on the command line rather than run.
		keys += "\r"
	}
	return agent.Typing{Keys: keys, Text: text}
}
