package claude

import (
	"context"
	"encoding/json"
	"path"
	"strconv"
	"strings"
	"time"

	"github.com/google/uuid"

	"github.com/agentdeck/agentdeck/hosts"
	"github.com/agentdeck/agentdeck/internal/agent"
)

// Conversations implements agent.Historian. Subagents' logs are a folder deeper, or in older versions named agent-*.
func (Adapter) Conversations(ctx context.Context, host *hosts.Host) (found []agent.Conversation) {
	files, _ := host.Glob(ctx, path.Join(configDir(host), "projects"), "*/*.jsonl")
	for _, file := range files {
		if id := strings.TrimSuffix(path.Base(file), ".jsonl"); uuid.Validate(id) == nil {
			found = append(found, agent.Conversation{ID: id, Path: file})
		}
	}
	return found
}

// Occupied implements agent.Occupier.
func (Adapter) Occupied(ctx context.Context, host *hosts.Host, conversation string) bool {
	files, _ := host.Glob(ctx, path.Join(configDir(host), "sessions"), "*.json")
	for _, file := range files {
		var m manifest
		content, err := host.ReadHead(ctx, file, 64<<10)
		if err != nil || json.Unmarshal(content, &m) != nil || m.SessionID != conversation {
			continue
		}
		// A manifest outlives a killed process and a power cut, and by then a younger process may have its pid.
		const clockSlack = 3 * time.Second
		if age, alive := processAge(ctx, host, strings.TrimSuffix(path.Base(file), ".json")); alive && age+clockSlack >= time.Since(time.UnixMilli(m.StartedAt)) {
			return true
		}
	}
	return false
}

func processAge(ctx context.Context, host *hosts.Host, pid string) (age time.Duration, alive bool) {
	if number, err := strconv.Atoi(pid); err != nil || number <= 0 {
		return 0, false
	}
	out, _ := host.Run(ctx, hosts.Command{Argv: []string{"/bin/sh", "-c", `ps -o stat= -o etime= -p "$1"`, "sh", pid}})
	fields := strings.Fields(string(out))
	if len(fields) != 2 || strings.HasPrefix(fields[0], "Z") {
		return 0, false
	}
	// The form is [[days-]hours:]minutes:seconds.
	parts := strings.FieldsFunc(fields[1], func(r rune) bool { return r == '-' || r == ':' })
	for i, unit := range []time.Duration{time.Second, time.Minute, time.Hour, 24 * time.Hour} {
		if i < len(parts) {
			count, _ := strconv.Atoi(parts[len(parts)-1-i])
			age += time.Duration(count) * unit
		}
	}
	return age, true
}
