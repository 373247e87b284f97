package controller

import (
	"cmp"

	"github.com/agentdeck/agentdeck/controller/internal/history"
	"github.com/agentdeck/agentdeck/controller/internal/usage"
	"github.com/agentdeck/agentdeck/controller/internal/web"
	"github.com/agentdeck/agentdeck/internal/agents"
	"github.com/agentdeck/agentdeck/tmux"
)

func (d *daemon) addHistory() error {
	past := history.New(history.Options{
		Host: d.host, Historians: agents.Historians(d.Settings), Sessions: d.sessions, Homes: d.sessions.ProfileHomes, Log: d.Log,
	})
	checker := usage.New(usage.Options{
		Host: d.host, Adapters: agents.All(d.Settings, ""), DataDir: d.Settings.DataDir,
		Tmux: tmux.Options{Program: d.Settings.TmuxBin, Socket: cmp.Or(d.Settings.UsageTmuxSocket, "agentdeck-usage")},
	})
	d.resources = append(d.resources, web.History{History: past}, web.Usage{Checker: checker})
	d.workers = append(d.workers, past.Run)
	return nil
}
