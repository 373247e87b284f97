package codex

import (
	"context"
	"path"
	"time"

	"github.com/google/uuid"

	"github.com/agentdeck/agentdeck/hosts"
	"github.com/agentdeck/agentdeck/internal/agent"
)

// LogFolders implements agent.Keeper.
func (Adapter) LogFolders(host *hosts.Host) []string {
	home := codexHome(host)
	return []string{path.Join(home, "sessions"), path.Join(home, "archived_sessions")}
}

// BegunIn implements agent.Dater.
func (a Adapter) BegunIn(ctx context.Context, host *hosts.Host, cwd string, from, to time.Time) (found []agent.Begun) {
	within := func(at time.Time) bool { return !at.Before(from) && !at.After(to) }
	// The folders go by the host's time zone, which is unknown.
	for offset := -1; offset <= 1; offset++ {
		files, _ := host.Glob(ctx, a.LogFolders(host)[0], from.UTC().AddDate(0, 0, offset).Format("2006/01/02")+"/rollout-*.jsonl")
		for _, file := range files {
			thread, _ := splitName(file)
			// Most ids hold their time, which spares reading the file.
			if id, err := uuid.Parse(thread); err != nil || id.Version() == 7 && !within(host.LocalTime(time.Unix(id.Time().UnixTime()))) {
				continue
			}
			meta, err := readMeta(ctx, host, file)
			if at := host.LocalTime(meta.Get("timestamp").Time()); err == nil && !isSubagent(meta) && meta.Get("cwd").Str == cwd && within(at) {
				found = append(found, agent.Begun{Conversation: thread, At: at})
			}
		}
	}
	return found
}
