package controller

import (
	"fmt"
	"os"

	"github.com/agentdeck/agentdeck/controller/internal/mail"
	"github.com/agentdeck/agentdeck/controller/internal/web"
	"github.com/agentdeck/agentdeck/internal/agent"
	"github.com/agentdeck/agentdeck/internal/config"
	"github.com/agentdeck/agentdeck/internal/mcp"
)

// mcpServer returns what new sessions are given to reach the deck with, or nil while messaging is off.
func (d *daemon) mcpServer() (server *agent.Server, err error) {
	channel, err := d.Settings.ByChannel()
	if err != nil || !d.Settings.Messaging {
		return server, err
	}
	program, err := os.Executable()
	if err != nil {
		return nil, fmt.Errorf("find this program, which agents run for their messages: %w", err)
	}
	return &agent.Server{
		Program: program, Unprompted: mcp.Unprompted(), Channel: channel,
		Variables: []string{config.SessionVariable, config.TokenVariable, "AGENT_DECK_DATA_DIR"},
	}, nil
}

func (d *daemon) addTeam() error {
	office, err := mail.Load(mail.Options{Enabled: d.Settings.Messaging, DB: d.db, Sessions: d.sessions, Bus: d.bus, Log: d.Log})
	if err != nil {
		return err
	}
	d.resources = append(d.resources, web.Mail{Office: office})
	d.workers = append(d.workers, office.Run)
	return nil
}
