package main

import (
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agentdeck/agentdeck/internal/api"
	"github.com/agentdeck/agentdeck/internal/client"
)

type newCommand struct {
	Agent    string `arg:"" help:"claude, codex, shell, a profile's id, or an agent of the host."`
	Cwd      string `placeholder:"DIR" help:"The folder to work in: home or below it. The default is the current one, or the profile's or the host's own."`
	Name     string `placeholder:"TEXT" help:"The default is the agent's own title, or the first prompt."`
	Host     string `placeholder:"ID" help:"A host from hosts.json. The default is this computer."`
	Prompt   string `placeholder:"TEXT" help:"A first message."`
	Pick     bool   `help:"Continue an earlier conversation, chosen in the agent's own picker."`
	Worktree bool   `help:"Work in a new git worktree and branch of the folder's repository."`
}

func (c newCommand) Run(i *invocation) error {
	request := api.NewSession{Agent: c.Agent, Host: c.Host, Cwd: c.Cwd, Name: c.Name, Prompt: c.Prompt, Pick: c.Pick, Worktree: c.Worktree}
	if !c.hasOwnFolder(i) && !filepath.IsAbs(c.Cwd) && c.Cwd != "~" && !strings.HasPrefix(c.Cwd, "~/") {
		here, err := os.Getwd()
		if err != nil {
			return err
		}
		request.Cwd = here
		if c.Cwd != "" {
			request.Cwd += "/" + c.Cwd
		}
	}
	return i.printSession(i.daemon().Create(i, request))
}

// hasOwnFolder is true when the current folder has no bearing: on another host, and for a profile that names one.
func (c newCommand) hasOwnFolder(i *invocation) bool {
	if remote := c.Host != "" && c.Host != api.LocalHost; remote || c.Cwd != "" {
		return remote
	}
	choices, _ := client.Call[api.Choices](i, i.daemon(), http.MethodGet, "/choices", nil) // creating reports any failure
	return slices.ContainsFunc(choices.Agents, func(agent api.Agent) bool { return agent.ID == c.Agent && agent.Cwd != "" })
}
