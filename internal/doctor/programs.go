package doctor

import (
	"context"
	"fmt"
	"net/http"
	"slices"

	"github.com/agentdeck/agentdeck/internal/agents"
	"github.com/agentdeck/agentdeck/internal/api"
	"github.com/agentdeck/agentdeck/internal/client"
	"github.com/agentdeck/agentdeck/tmux"
)

func (e *examination) checkTmux(ctx context.Context) []Finding {
	_, err := tmux.New(ctx, e.host, tmux.Options{Program: e.settings.TmuxBin, Socket: e.settings.TmuxSocket})
	switch {
	case err == nil:
		return passed("tmux", "It is installed, and new enough.")
	case e.status != nil:
		// The daemon found one when it started, and the session check shows whether that one still works.
		return explained("tmux", Warning, err.Error())
	}
	return explained("tmux", Failed, err.Error())
}

// checkAgents runs none of them: an agent may update itself or go online when it starts.
func (e *examination) checkAgents(ctx context.Context) (findings []Finding) {
	list, err := e.agents(ctx)
	if err != nil {
		return explained("agents", Failed, err.Error())
	}
	for _, agent := range list {
		finding := passed(agent.ID, "%s is installed.", agent.Name)
		if agent.Problem != "" {
			finding = explained(agent.ID, Warning, agent.Problem)
		}
		findings = slices.Concat(findings, finding)
	}
	return findings
}

func (e *examination) agents(ctx context.Context) (list []api.Agent, err error) {
	if e.status != nil {
		choices, err := client.Call[api.Choices](ctx, e.daemon, http.MethodGet, "/choices", nil)
		return choices.Agents, err
	}
	for _, adapter := range agents.All(e.settings, e.host.Getenv("SHELL")) {
		info := adapter.Info()
		agent := api.Agent{ID: info.ID, Name: info.Name}
		if _, err := e.host.LookPath(ctx, info.Program); err != nil {
			agent.Problem = fmt.Sprintf("%s (%s) was not found; %s", info.Name, info.Program, info.Remedy)
		}
		list = append(list, agent)
	}
	return list, nil
}
