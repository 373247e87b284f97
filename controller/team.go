package controller

import (
	"context"
	"fmt"
	"os"
	"strings"

	"github.com/agentdeck/agentdeck/controller/internal/audit"
	"github.com/agentdeck/agentdeck/controller/internal/mail"
	"github.com/agentdeck/agentdeck/controller/internal/preset"
	"github.com/agentdeck/agentdeck/controller/internal/session"
	"github.com/agentdeck/agentdeck/controller/internal/task"
	"github.com/agentdeck/agentdeck/controller/internal/web"
	"github.com/agentdeck/agentdeck/internal/agent"
	"github.com/agentdeck/agentdeck/internal/api"
	"github.com/agentdeck/agentdeck/internal/config"
	"github.com/agentdeck/agentdeck/internal/mcp"
)

// mcpServer returns what new sessions are given to reach the deck with, or nil while messaging is off.
func (d *daemon) mcpServer() (*agent.Server, error) {
	if !d.Settings.Messaging {
		return nil, nil
	}
	program, err := os.Executable()
	if err != nil {
		return nil, fmt.Errorf("find this program, which agents run for their messages: %w", err)
	}
	return &agent.Server{
		Program: program, Unprompted: mcp.Unprompted(), Channel: d.Settings.ClaudeDelivery == config.DeliveryByChannel,
		Variables: []string{config.SessionVariable, config.TokenVariable, "AGENT_DECK_DATA_DIR"},
	}, nil
}

func (d *daemon) addTeam() error {
	office, err := mail.Load(mail.Options{Enabled: d.Settings.Messaging, DB: d.db, Sessions: d.sessions, Bus: d.bus, Log: d.Log})
	if err != nil {
		return err
	}
	settings := d.Settings
	board, err := task.Load(task.Options{
		DB: d.db, Sessions: d.sessions, Create: d.createForTask, Presets: (&preset.Manager{DB: d.db, Sessions: d.sessions, Log: d.Log}).List,
		Roles: map[api.TaskRole]string{
			api.RoleThinker: settings.RoleThinker, api.RoleWorker: settings.RoleWorker, api.RoleFast: settings.RoleFast, api.RoleHeavy: settings.RoleHeavy,
		},
		Announce: d.announceTask, Bus: d.bus, Log: d.Log,
	})
	if err != nil {
		return err
	}
	d.office = office
	d.resources = append(d.resources, web.Mail{Office: office}, web.Tasks{Board: board})
	d.workers = append(d.workers, office.Run, board.Run)
	return nil
}

func (d *daemon) createForTask(ctx context.Context, request api.NewSession, from string) (*session.Session, error) {
	s, err := d.create(ctx, request, from)
	if err != nil {
		return nil, err
	}
	if err := d.audit.Record(audit.Entry{Event: audit.SessionCreated, Caller: from, Session: s.ID()}); err != nil {
		d.Log.Error("the start of a task's session could not be audited", "error", err)
	}
	return s, nil
}

// announceTask has none of the task's words, since a lock screen shows it.
func (d *daemon) announceTask(ended api.Task) {
	d.notifier.Announce("A task "+strings.ReplaceAll(string(ended.Status), "_", " "), "Its result is in your inbox.", "/tasks/"+ended.ID, "task-"+ended.ID)
}
