package claude

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"net"
	"os"
	"strings"
	"time"

	"github.com/agentdeck/agentdeck/internal/agent"
)

type object = map[string]any

// ServerArgs implements agent.Teammate. Both flags add to the user's own settings, where --settings would replace a profile's.
func (Adapter) ServerArgs(server agent.Server) []string {
	var args, allowed []string
	delivery := "inbox"
	if server.Channel {
		delivery, args = "channel", []string{"--dangerously-load-development-channels", "server:" + agent.ServerName}
	}
	config, _ := json.Marshal(object{"mcpServers": object{agent.ServerName: object{ //nolint:errchkjson // only strings
		"command": server.Program, "args": []string{"mcp", "--deliver", delivery},
	}}})
	for _, tool := range server.Unprompted {
		allowed = append(allowed, "mcp__"+agent.ServerName+"__"+tool)
	}
	return append(args, "--mcp-config", string(config), "--allowedTools", strings.Join(allowed, ","))
}

// ReadOnlyArgs implements agent.Restrainer. Plan mode would not do: it ends by asking to leave it.
func (Adapter) ReadOnlyArgs() []string {
	return []string{"--tools", "Read,Glob,Grep,WebFetch,WebSearch,ToolSearch,AskUserQuestion"}
}

// PostToInbox hands text to the Claude Code that started this process. The socket gives no reply: only the log is a receipt.
func PostToInbox(ctx context.Context, text string) error {
	socket := os.Getenv("CLAUDE_CODE_MESSAGING_SOCKET")
	if socket == "" {
		return errors.New("this Claude Code has no inbox socket; update it to 2.1.224 or later")
	}
	conn, err := (&net.Dialer{}).DialContext(ctx, "unix", socket)
	if err != nil {
		return err
	}
	defer conn.Close()
	lines := json.NewEncoder(conn)
	err = errors.Join(
		conn.SetDeadline(time.Now().Add(10*time.Second)),
		lines.Encode(object{"type": "auth", "token": os.Getenv("CLAUDE_CODE_MESSAGING_TOKEN")}),
		lines.Encode(object{"type": "user", "message": object{"role": "user", "content": text}}),
	)
	if half, ok := conn.(*net.UnixConn); ok && err == nil && half.CloseWrite() == nil {
		// Waiting for it to hang up keeps the next message behind this one.
		_, _ = io.Copy(io.Discard, conn)
	}
	return err
}
