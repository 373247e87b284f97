// Package kimi adapts Kimi Code. It was written from a description of the logs, and not tried against the real CLI.
package kimi

import (
	"context"
	"path"
	"regexp"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/agentdeck/agentdeck/hosts"
	"github.com/agentdeck/agentdeck/internal/agent"
	"github.com/agentdeck/agentdeck/internal/api"
)

// Adapter runs "kimi" from PATH.
type Adapter struct{ agent.Common }

// Info implements agent.Adapter.
func (Adapter) Info() agent.Info { return agent.CommonInfo("kimi", "Kimi Code") }

// Launch implements agent.Adapter.
func (Adapter) Launch(_ context.Context, _ *hosts.Host, request agent.LaunchRequest) agent.Launch {
	if request.Conversation == "" {
		return agent.Launch{Argv: []string{request.Program}}
	}
	return agent.Launch{Argv: []string{request.Program, "-S", request.Conversation}, Conversation: request.Conversation}
}

// mainLog ends the path of a conversation's log. Its siblings under agents/ are subagents.
const mainLog = "/agents/main/wire.jsonl"

// Conversations implements agent.Historian.
func (Adapter) Conversations(ctx context.Context, host *hosts.Host) (found []agent.Conversation) {
	files, _ := host.Glob(ctx, path.Join(host.Home(), ".kimi-code", "sessions"), "*/session_*"+mainLog)
	for _, file := range files {
		folder := strings.TrimSuffix(file, mainLog)
		found = append(found, agent.Conversation{ID: path.Base(folder), Path: file, Details: func(ctx context.Context) (title, cwd string) {
			state, _ := host.ReadHead(ctx, path.Join(folder, "state.json"), 1<<20) // without it, the first prompt is the title
			if title = gjson.GetBytes(state, "title").Str; title == "New Session" {
				title = ""
			}
			return title, gjson.GetBytes(state, "workDir").Str
		}})
	}
	return found
}

// Recognise implements agent.Recogniser.
func (a Adapter) Recognise(ctx context.Context, host *hosts.Host, sent agent.Sent) []string {
	return agent.RecogniseAmong(ctx, host, a, sent)
}

// Locate implements agent.Logger.
func (a Adapter) Locate(ctx context.Context, host *hosts.Host, search agent.Search) string {
	return agent.LocateAmong(ctx, host, a, search)
}

// Open implements agent.Reader.
func (Adapter) Open(_ context.Context, _ *hosts.Host, file string) (agent.Log, error) {
	return agent.Log{{Path: file}}, nil
}

var (
	reminder = regexp.MustCompile(`(?s)<system-reminder>.*?</system-reminder>`)
	notice   = regexp.MustCompile(`^<(task-notification|notification|cron-fire)`)
)

// Decode implements agent.Reader. context.append_message repeats what is shown here.
func (Adapter) Decode(line []byte) (record agent.Record) {
	f := agent.Fields(line)
	if f["time"].Type == gjson.Number {
		record.Time = time.UnixMilli(f["time"].Int()).UTC()
	}
	switch event := f["event"]; f["type"].Str {
	case "turn.prompt", "turn.steer":
		text := agent.AsSent(reminder.ReplaceAllString(agent.JoinText(f["input"]), ""))
		if origin := f["origin"].Get("kind").Str; (origin == "" || origin == "user") && !notice.MatchString(text) {
			record.Show(api.RoleUser, text)
		}
	case "context.append_loop_event":
		record.ToolEnded = event.Get("type").Str == "tool.result"
		if event.Get("type").Str == "content.part" && event.Get("part.type").Str == "text" {
			record.Show(api.RoleAssistant, strings.TrimSpace(event.Get("part.text").Str))
		}
	}
	return record
}
