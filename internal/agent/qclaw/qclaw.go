// Package qclaw reads QClaw's conversations, which can't be continued from a terminal.
// It was written from a description of the logs, and not tried against the real program.
package qclaw

import (
	"context"
	"path"
	"strings"

	"github.com/agentdeck/agentdeck/hosts"
	"github.com/agentdeck/agentdeck/internal/agent"
	"github.com/agentdeck/agentdeck/internal/api"
)

// Historian implements agent.Historian.
type Historian struct{}

// Info implements agent.Historian.
func (Historian) Info() agent.Info { return agent.Info{ID: "qclaw", Name: "QClaw"} }

// Conversations implements agent.Historian.
func (Historian) Conversations(ctx context.Context, host *hosts.Host) (found []agent.Conversation) {
	files, _ := host.Glob(ctx, path.Join(host.Home(), ".qclaw", "agents", "main", "sessions"), "*.jsonl")
	for _, file := range files {
		if id := strings.TrimSuffix(path.Base(file), ".jsonl"); !strings.Contains(id, "trajectory") {
			found = append(found, agent.Conversation{ID: id, Path: file})
		}
	}
	return found
}

// Open implements agent.Reader.
func (Historian) Open(_ context.Context, _ *hosts.Host, file string) (agent.Log, error) {
	return agent.Log{{Path: file}}, nil
}

// Decode implements agent.Reader.
func (Historian) Decode(line []byte) agent.Record {
	f := agent.Fields(line)
	record := agent.Record{Time: f["timestamp"].Time(), Cwd: strings.Clone(f["cwd"].Str)}
	if f["type"].Str != "message" {
		return record
	}
	message := f["message"]
	switch text := strings.TrimSpace(agent.JoinText(message.Get("content"))); {
	case message.Get("stopReason").Str == "error":
		record.Show(api.RoleError, message.Get("errorMessage").Str)
	case message.Get("role").Str == "user":
		record.Show(api.RoleUser, text)
	case message.Get("role").Str == "assistant":
		record.Show(api.RoleAssistant, text)
	}
	return record
}
