// Package agent says what the daemon needs to know about a CLI, and holds the screen reading that CLIs share.
package agent

import (
	"context"
	"time"

	"github.com/agentdeck/agentdeck/hosts"
	"github.com/agentdeck/agentdeck/internal/api"
)

// Adapter is everything that is particular to one CLI.
type Adapter interface {
	Info() Info
	// Launch returns the command for a new session.
	Launch(ctx context.Context, host *hosts.Host, request LaunchRequest) Launch
	// Read interprets a screen, with nothing else to go on.
	Read(screen *Screen) Reading
	// Refine corrects a reading with the CLI's better signals.
	Refine(ctx context.Context, host *hosts.Host, process Process, reading *Reading)
	// Compose turns a message into what must be typed for it to arrive as that text.
	Compose(input Input) Typing
}

// Info is an adapter's fixed traits.
type Info struct {
	ID, Name string
	// Program is a name on PATH, or a path.
	Program string
	// Remedy says what to do when Program is missing.
	Remedy string
	// Optional keeps the agent out of the choices on a machine that doesn't have it.
	Optional bool
	Picker   bool
	// ResumesByPicker is true when Launch can't name a conversation, and opens the picker instead.
	ResumesByPicker bool
	// RunsInput is true when a message is a command that runs with no approval. Only the owner may start or use such an agent.
	RunsInput bool
	// WaitsForIdle holds messages while the agent works.
	WaitsForIdle bool
	// SubmitKey is the bytes that send what is in the input box. It is empty if there is no box, and Typing sends itself.
	SubmitKey string
	// SubmitsWhenQuiet is for a CLI that takes a SubmitKey close behind a paste as part of it.
	SubmitsWhenQuiet bool
	// InterruptKey is the tmux name of the key that ends a turn.
	InterruptKey string
	// Markers are variables by which this CLI tells its children that they run inside it.
	Markers []string
	// HomeVariables are those that move the CLI's settings and logs away from the home folder.
	HomeVariables []string
}

// AtHome returns the host as the CLI sees it when it is given another home folder. An empty home changes nothing.
func (i Info) AtHome(host *hosts.Host, home string) *hosts.Host {
	if home == "" {
		return host
	}
	env := []string{"HOME=" + home}
	for _, name := range i.HomeVariables {
		env = append(env, name+"=")
	}
	return host.With(env...)
}

// LaunchRequest asks for a new session's command.
type LaunchRequest struct {
	// Program is the resolved path of Info.Program.
	Program string
	Pick    bool
	// Conversation is the one to go on with, and Log its file. Both are empty for a new conversation.
	Conversation, Log string
}

// Launch is a new session's command.
type Launch struct {
	Argv []string
	// Conversation is set when the command fixes the conversation's id.
	Conversation string
}

// Process is what tmux knows about a running agent.
type Process struct {
	PID int
	// Tmux is the tmux session's name.
	Tmux string
	// Started is when this process was launched, which for a resumed session is later than its creation.
	Started time.Time
	// Command names the program in the pane's foreground.
	Command string
	Title   string
	Screen  *Screen
}

// JustStarted is true for as long as a CLI may reasonably take to show that it is ready.
func (p Process) JustStarted() bool { return time.Since(p.Started) < 15*time.Second }

// Reading is what an agent is doing.
type Reading struct {
	State api.State
	// Dialog is the open question, if any.
	Dialog *Dialog
	// Composer is true when keys go to the agent's input box. Draft is the text in it.
	Composer bool
	Draft    string
	// Unrecognised is true for a screen that is neither a composer nor a dialog. If it stays, the owner is shown it.
	Unrecognised bool
	// Title is the agent's own name for the conversation.
	Title string
	// Conversation identifies the conversation to Logger.Locate. It is empty when the CLI doesn't say.
	Conversation string
}
