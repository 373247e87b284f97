// Package codex adapts the Codex CLI. Its quirks were seen on 0.177.3, and testdata has the screens and logs that show them.
package codex

import (
	"cmp"
	"context"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/google/uuid"

	"github.com/agentdeck/agentdeck/hosts"
	"github.com/agentdeck/agentdeck/internal/agent"
	"github.com/agentdeck/agentdeck/internal/api"
)

// Adapter runs Program, or "codex" from PATH.
type Adapter struct{ Program string }

// Info implements agent.Adapter.
func (a Adapter) Info() agent.Info {
	return agent.Info{
		ID: "codex", Name: "Codex", Program: cmp.Or(a.Program, "codex"),
		Remedy: "install it with npm install -g @openai/codex, or set AGENT_DECK_CODEX_BIN",
		Picker: true, InterruptKey: "Escape",
		// An approval menu drops a paste and takes Enter as yes. Tab sends from the input box, and does nothing on a menu.
		SubmitKey: "\t",
		// During a turn Tab only queues, and our own queue does that durably.
		WaitsForIdle:  true,
		HomeVariables: []string{"CODEX_HOME"},
		Markers:       []string{"CODEX_THREAD_ID", "CODEX_SESSION_ID", "CODEX_CI", "CODEX_SANDBOX", "CODEX_SANDBOX_NETWORK_DISABLED"},
	}
}

// Launch implements agent.Adapter.
func (Adapter) Launch(ctx context.Context, host *hosts.Host, request agent.LaunchRequest) agent.Launch {
	argv := []string{request.Program}
	if thread, _ := splitName(request.Log); thread != "" {
		// The session may know only the start of the id, and the file's name has all of it.
		argv = append(argv, "resume", thread)
	} else if request.Pick {
		argv = append(argv, "resume")
	}
	// Older versions refuse these flags, and behave so without them.
	ctx, cancel := context.WithTimeout(ctx, 10*time.Second)
	defer cancel()
	help, _ := host.Run(ctx, hosts.Command{Argv: []string{request.Program, "--help"}})
	for _, flag := range []string{
		"--no-daemon",     // a turn in the shared daemon has another session's environment, and survives deletion
		"--no-alt-screen", // otherwise there is neither scrollback nor a mouse to scroll with
	} {
		if strings.Contains(string(help), flag) {
			argv = append(argv, flag)
		}
	}
	argv = append(argv, "-c", `tui.terminal_title=["activity","run-state","session-id","thread-title"]`)
	return agent.Launch{Argv: argv, Conversation: request.Conversation}
}

// paneTitle is the title that Launch asks for. Codex cuts the thread's id short, which leaves enough to be unique.
var paneTitle = regexp.MustCompile(`^([^|]*) \| ([0-9a-f]{8}-[0-9a-f-]{15,27})(?:\.\.\.)?(?: \| (.*))?$`)

// Refine implements agent.Adapter.
func (Adapter) Refine(_ context.Context, _ *hosts.Host, process agent.Process, reading *agent.Reading) {
	// The transcript browser leaves the input box drawn, and there Enter rewinds.
	if reading.Composer && process.Screen.Cursor != nil && !process.Screen.Cursor.Visible {
		reading.Composer, reading.Unrecognised = false, true
	}
	match := paneTitle.FindStringSubmatch(process.Title)
	if match == nil {
		// A provisional input box is drawn before the trust dialog, and the title comes after both.
		if reading.Dialog == nil && process.JustStarted() {
			*reading = agent.Reading{State: api.StateStarting}
		}
		return
	}
	reading.Conversation = match[2]
	if uuid.Validate(match[3]) != nil {
		reading.Title = match[3]
	}
	switch activity := match[1]; {
	case reading.Dialog != nil || strings.Contains(activity, "Action Required"):
	case strings.HasSuffix(activity, "Ready"):
		reading.State = api.StateIdle
	case strings.HasSuffix(activity, "Starting"):
		reading.State = api.StateStarting
	default:
		reading.State = api.StateWorking
	}
}

// Compose implements agent.Adapter.
func (Adapter) Compose(input agent.Input) agent.Typing {
	if agent.IsSlashCommand(input.Text) && len(input.Files) == 0 {
		// The space closes the completion list, in which Tab would complete instead of sending.
		return agent.Typing{Keys: agent.Paste(input.Text + " "), Text: input.Text}
	}
	var keys string
	text := input.Text
	for _, file := range input.Files {
		if slices.Contains([]string{".png", ".jpg", ".jpeg", ".gif", ".webp"}, strings.ToLower(path.Ext(file))) {
			// A paste of nothing but an image's address attaches the image.
			keys += agent.Paste((&url.URL{Scheme: "file", Path: file}).String())
		} else {
			text = strings.TrimSpace(text + "\n\nAttached file: " + file)
		}
	}
	// The spaces disarm a leading "!" or "/" and a final @word, and Codex trims them.
	return agent.Typing{Keys: keys + agent.Paste(" "+text+" "), Text: text, Receipt: true}
}
