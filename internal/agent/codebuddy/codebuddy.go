// Package codebuddy adapts CodeBuddy Code, and reads the logs of WorkBuddy, its desktop app.
// It was written from a description of the logs, and not tried against the real CLI.
package codebuddy

import (
	"context"
	"path"
	"regexp"
	"strings"
	"time"

	"github.com/google/uuid"
	"github.com/tidwall/gjson"

	"github.com/agentdeck/agentdeck/hosts"
	"github.com/agentdeck/agentdeck/internal/agent"
	"github.com/agentdeck/agentdeck/internal/api"
)

// Adapter runs "codebuddy" from PATH.
type Adapter struct{ agent.Common }

// Info implements agent.Adapter.
func (Adapter) Info() agent.Info { return agent.CommonInfo("codebuddy", "CodeBuddy") }

// Launch implements agent.Adapter.
func (Adapter) Launch(_ context.Context, _ *hosts.Host, request agent.LaunchRequest) agent.Launch {
	if request.Conversation != "" {
		return agent.Launch{Argv: []string{request.Program, "--resume", request.Conversation}, Conversation: request.Conversation}
	}
	id := uuid.NewString()
	return agent.Launch{Argv: []string{request.Program, "--session-id", id}, Conversation: id}
}

// Conversations implements agent.Historian.
func (Adapter) Conversations(ctx context.Context, host *hosts.Host) (found []agent.Conversation) {
	for _, folder := range []string{".codebuddy", ".workbuddy"} {
		files, _ := host.Glob(ctx, path.Join(host.Home(), folder, "projects"), "*/*.jsonl")
		for _, file := range files {
			if id := strings.TrimSuffix(path.Base(file), ".jsonl"); uuid.Validate(id) == nil {
				found = append(found, agent.Conversation{ID: id, Path: file, Details: func(ctx context.Context) (_, cwd string) {
					return "", folderOf(ctx, host, file)
				}})
			}
		}
	}
	return found
}

// Recognise implements agent.Recogniser. The id given at launch goes stale when the owner starts another conversation.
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
	userQuery = regexp.MustCompile(`(?s)<user_query>(.*?)</user_query>`)
	injected  = regexp.MustCompile(`(?s)<system-reminder[^>]*>.*?</system-reminder>`)
	notSaid   = regexp.MustCompile(`^<(command-name|local-command-\w+|bash-\w+)>`)
)

// Decode implements agent.Reader.
func (Adapter) Decode(line []byte) (record agent.Record) {
	f := agent.Fields(line)
	if f["timestamp"].Type == gjson.Number {
		record.Time = time.UnixMilli(f["timestamp"].Int()).UTC()
	}
	switch f["type"].Str {
	case "ai-title":
		record.Title = f["aiTitle"].Str
	case "function_call_result":
		record.ToolEnded = true
	case "message":
		switch text := joinText(f["content"]); f["role"].Str {
		case "assistant":
			record.Show(api.RoleAssistant, strings.TrimSpace(text))
		case "user":
			// The desktop app wraps what was said in its own context.
			if queries := userQuery.FindAllStringSubmatch(text, -1); queries != nil {
				text = queries[len(queries)-1][1]
			}
			if text = agent.AsSent(strings.TrimSpace(injected.ReplaceAllString(text, ""))); !notSaid.MatchString(text) {
				record.Show(api.RoleUser, text)
			}
		}
	}
	return record
}

func joinText(content gjson.Result) string {
	if !content.IsArray() {
		return content.Str
	}
	var texts []string
	for _, block := range content.Array() {
		if kind := block.Get("type").Str; kind == "text" || kind == "input_text" || kind == "output_text" {
			texts = append(texts, block.Get("text").Str)
		}
	}
	return strings.Join(texts, "\n\n")
}
