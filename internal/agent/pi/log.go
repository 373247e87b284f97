package pi

import (
	"cmp"
	"context"
	"path"
	"regexp"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/agentdeck/agentdeck/hosts"
	"github.com/agentdeck/agentdeck/internal/agent"
	"github.com/agentdeck/agentdeck/internal/api"
	"github.com/agentdeck/agentdeck/transcript"
)

// A conversation's file is sessions/--<folder>--/<time>_<id>.jsonl. It appears with the first answer.
var logName = regexp.MustCompile(`_([0-9a-f-]{36})\.jsonl$`)

// Conversations implements agent.Historian.
func (Adapter) Conversations(ctx context.Context, host *hosts.Host) (found []agent.Conversation) {
	variable := func(name string) string {
		if rest, ok := strings.CutPrefix(host.Getenv(name), "~/"); ok {
			return path.Join(host.Home(), rest)
		}
		return host.Getenv(name)
	}
	files, _ := host.Glob(ctx, cmp.Or(variable("PI_CODING_AGENT_DIR"), path.Join(host.Home(), ".pi", "agent")), "sessions/*/*.jsonl")
	if dir := variable("PI_CODING_AGENT_SESSION_DIR"); dir != "" {
		flat, _ := host.Glob(ctx, dir, "*.jsonl")
		files = append(files, flat...)
	}
	for _, file := range files {
		if match := logName.FindStringSubmatch(path.Base(file)); match != nil {
			found = append(found, agent.Conversation{ID: match[1], Path: file})
		}
	}
	return found
}

// Locate implements agent.Logger.
func (a Adapter) Locate(ctx context.Context, host *hosts.Host, search agent.Search) string {
	return agent.LocateAmong(ctx, host, a, search)
}

// Open implements agent.Reader.
func (Adapter) Open(_ context.Context, _ *hosts.Host, file string) (agent.Log, error) {
	return agent.Log{{Path: file}}, nil
}

// Decode implements agent.Reader. Entries form a tree, and the conversation is the path from the last one to the root.
func (Adapter) Decode(line []byte) agent.Record {
	f := agent.Fields(line)
	record := agent.Record{Time: f["timestamp"].Time()}
	parent := f["parentId"]
	record.ID, record.Rewind = f["id"].Str, transcript.Rewind{To: parent.Str, All: parent.Exists() && parent.Type == gjson.Null}
	switch message := f["message"]; f["type"].Str {
	case "session":
		record.Cwd = strings.Clone(f["cwd"].Str)
	case "session_info":
		record.Title, record.Renamed = f["name"].Str, true
	case "message":
		text := agent.JoinText(message.Get("content"))
		switch message.Get("role").Str {
		case "user":
			record.Show(api.RoleUser, agent.AsSent(text))
		case "toolResult":
			record.ToolEnded = true
		case "assistant":
			if message.Get("stopReason").Str == "error" {
				record.Show(api.RoleError, errorText(message.Get("errorMessage").Str))
			} else {
				record.Show(api.RoleAssistant, strings.TrimSpace(text))
			}
		}
	}
	return record
}

// errorText unwraps an error that is a status and then the API's own JSON.
func errorText(message string) string {
	_, body, _ := strings.Cut(message, " ")
	if gjson.Valid(body) {
		return cmp.Or(gjson.Get(body, "error.message").Str, message)
	}
	return message
}
