package codex

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"github.com/agentdeck/agentdeck/hosts"
	"github.com/agentdeck/agentdeck/internal/agent"
	"github.com/agentdeck/agentdeck/internal/api"
)

// ServerArgs implements agent.Teammate.
func (Adapter) ServerArgs(server agent.Server) []string {
	// JSON's strings and lists are TOML's too.
	toml := func(value any) string {
		text, _ := json.Marshal(value) //nolint:errchkjson // only strings
		return string(text)
	}
	var approved []string
	for _, tool := range server.Unprompted {
		approved = append(approved, tool+`={approval_mode="approve"}`)
	}
	return []string{"-c", fmt.Sprintf(`mcp_servers.%s={command=%s,args=["mcp"],env_vars=%s,tool_timeout_sec=%d,tools={%s}}`,
		agent.ServerName, toml(server.Program), toml(server.Variables), api.MaxToolWaitSeconds+60, strings.Join(approved, ","))}
}

// ReadOnlyArgs implements agent.Restrainer.
func (Adapter) ReadOnlyArgs() []string { return []string{"--sandbox", "read-only"} }

// Hand implements agent.Courier. The pane's title has only the start of the thread's id, and the log's name has all of it.
func (a Adapter) Hand(ctx context.Context, host *hosts.Host, log, text string) error {
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	program, err := host.LookPath(ctx, a.Info().Program)
	if err != nil {
		return err
	}
	thread, _ := splitName(log)
	_, err = host.Run(ctx, hosts.Command{Argv: []string{program, "queue", "--thread=" + thread, "--message=" + text}})
	return err
}
