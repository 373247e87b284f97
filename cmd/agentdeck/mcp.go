package main

import (
	"errors"

	"github.com/agentdeck/agentdeck/internal/agent/claude"
	"github.com/agentdeck/agentdeck/internal/mcp"
)

type mcpCommand struct {
	Deliver string `enum:"none,inbox,channel" default:"none" help:"Also pass on the session's messages: to Claude Code's inbox, or as channel notifications."`
}

func (c mcpCommand) Run(i *invocation) error {
	// With no token, its tools would act as the owner.
	if sessionToken() == "" {
		return errors.New("this is for an agent inside a session, and AGENT_DECK_TOKEN is not set; start the daemon with AGENT_DECK_MESSAGING=1, and new sessions run it themselves")
	}
	options := mcp.Options{Daemon: i.daemon(), Version: version(), Channel: c.Deliver == "channel"}
	if c.Deliver == "inbox" {
		options.Deliver = claude.PostToInbox
	}
	return mcp.Serve(i, options)
}
