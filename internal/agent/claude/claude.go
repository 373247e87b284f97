// Package claude adapts Claude Code. Its quirks were seen on 2.1.358, and testdata has the screens and logs that show them.
package claude

import (
	"cmp"
	"context"
	"encoding/json"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/google/uuid"

	"github.com/agentdeck/agentdeck/hosts"
	"github.com/agentdeck/agentdeck/internal/agent"
	"github.com/agentdeck/agentdeck/internal/api"
)

// Adapter runs Program, or "claude" from PATH.
type Adapter struct{ Program string }

// Info implements agent.Adapter.
func (a Adapter) Info() agent.Info {
	return agent.Info{
		ID: "claude", Name: "Claude Code", Program: cmp.Or(a.Program, "claude"),
		Remedy: "install it with npm install -g @anthropic-ai/claude-code, or set AGENT_DECK_CLAUDE_BIN",
		Picker: true, InterruptKey: "Escape",
		// Enter is safe once the message is in the box: a dialog that opens then leaves the keyboard with the box.
		SubmitKey:     "\r",
		HomeVariables: []string{"CLAUDE_CONFIG_DIR"},
		Markers: []string{
			"CLAUDECODE", "CLAUDE_PID", "AI_AGENT", "CLAUDE_CODE_ENTRYPOINT", "CLAUDE_CODE_EXECPATH", "CLAUDE_CODE_SSE_PORT",
			"CLAUDE_CODE_SESSION_ID", "CLAUDE_CODE_CHILD_SESSION", "CLAUDE_CODE_MESSAGING_SOCKET", "CLAUDE_CODE_MESSAGING_TOKEN",
		},
	}
}

// Launch implements agent.Adapter.
func (Adapter) Launch(_ context.Context, _ *hosts.Host, request agent.LaunchRequest) agent.Launch {
	if request.Conversation != "" {
		return agent.Launch{Argv: []string{request.Program, "--resume", request.Conversation}, Conversation: request.Conversation}
	}
	if request.Pick {
		return agent.Launch{Argv: []string{request.Program, "--resume"}}
	}
	id := uuid.NewString()
	return agent.Launch{Argv: []string{request.Program, "--session-id", id}, Conversation: id}
}

func configDir(host *hosts.Host) string {
	return cmp.Or(host.Getenv("CLAUDE_CONFIG_DIR"), path.Join(host.Home(), ".claude"))
}

// manifest is the file in which a running Claude Code says what it is doing. It follows /clear and /resume.
type manifest struct {
	SessionID string `json:"sessionId"`
	Status    string `json:"status"`
	// Tmux is "session:@window.%pane".
	Tmux      string `json:"tmux"`
	Kind      string `json:"kind"`
	StartedAt int64  `json:"startedAt"`
}

// readManifest returns the process's manifest, which doesn't exist during the dialogs at start.
func readManifest(ctx context.Context, host *hosts.Host, process agent.Process) (manifest, bool) {
	const maxManifest = 64 << 10
	parse := func(content []byte) (m manifest, ok bool) {
		// A killed process leaves its manifest behind, and its pid can come round again.
		ok = json.Unmarshal(content, &m) == nil && uuid.Validate(m.SessionID) == nil &&
			(strings.HasPrefix(m.Tmux, process.Tmux+":") || m.Tmux == "" && host.LocalTime(time.UnixMilli(m.StartedAt)).UnixMilli() >= process.Started.UnixMilli())
		return m, ok
	}
	dir := path.Join(configDir(host), "sessions")
	own, _ := host.ReadHead(ctx, path.Join(dir, strconv.Itoa(process.PID)+".json"), maxManifest)
	if m, ok := parse(own); ok {
		return m, true
	}
	// Under a wrapper script the pid differs. Any later Claude in this tmux session is the agent's child or the owner's own.
	all, _ := host.ReadTexts(ctx, dir, "*.json", maxManifest)
	var ours []manifest
	for _, content := range all {
		if m, ok := parse(content); ok && m.Tmux != "" && m.Kind == "interactive" {
			ours = append(ours, m)
		}
	}
	if len(ours) == 0 {
		return manifest{}, false
	}
	return slices.MinFunc(ours, func(a, b manifest) int { return cmp.Compare(a.StartedAt, b.StartedAt) }), true
}

// Refine implements agent.Adapter. A custom status line hides the screen's sign of work, so the manifest has the last word.
func (Adapter) Refine(ctx context.Context, host *hosts.Host, process agent.Process, reading *agent.Reading) {
	if glyph, title, ok := strings.Cut(process.Title, " "); ok && len([]rune(glyph)) == 1 && title != "Claude Code" {
		reading.Title = title
	}
	m, ok := readManifest(ctx, host, process)
	if !ok {
		return
	}
	reading.Conversation = m.SessionID
	if reading.Dialog != nil || !reading.Composer {
		return
	}
	switch m.Status {
	case "busy":
		reading.State = api.StateWorking
	case "idle":
		reading.State = api.StateIdle
	case "waiting":
		// A dialog is about to be drawn, or is one that the screen reader doesn't know.
		reading.State, reading.Composer, reading.Unrecognised = api.StateWorking, false, true
	}
}

// pathMention makes Claude Code hand a file or an MCP resource to the model, from anywhere and with no approval.
var pathMention = regexp.MustCompile(`(^|[^\w\\])(@(?:["~.]|[^\s@]*/|[^\s@]+:\S))`)

// Compose implements agent.Adapter.
func (Adapter) Compose(input agent.Input) agent.Typing {
	text := input.Text
	if input.Relayed {
		text = pathMention.ReplaceAllString(text, `$1\$2`)
	}
	for _, file := range input.Files {
		text = strings.TrimSpace(text + ` @"` + file + `"`)
	}
	// The last space keeps a final backslash from making a new line, and closes the completion list for a final @word.
	typed := text + " "
	if strings.ContainsAny(typed[:1], "!#&?") {
		// These switch the input box's mode when they come first.
		typed = " " + typed
	}
	// A long paste would be stored as "pasted content", which the model is told that the owner may not have written.
	return agent.Typing{Keys: agent.PasteInPieces(typed), Text: text, Receipt: !agent.IsSlashCommand(text)}
}
