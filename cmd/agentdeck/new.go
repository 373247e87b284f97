package main

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/agentdeck/agentdeck/internal/api"
)

type newCommand struct {
	Agent  string `arg:"" help:"claude, codex or shell."`
	Cwd    string `placeholder:"DIR" help:"The folder to work in: home or below it. The default is the current one."`
	Name   string `placeholder:"TEXT" help:"The default is the agent's own title, or the first prompt."`
	Host   string `placeholder:"ID" help:"The machine to run on. There is only local."`
	Prompt string `placeholder:"TEXT" help:"A first message."`
	Pick   bool   `help:"Continue an earlier conversation, chosen in the agent's own picker."`
}

func (c newCommand) Run(i *invocation) error {
	request := api.NewSession{Agent: c.Agent, Host: c.Host, Cwd: c.Cwd, Name: c.Name, Prompt: c.Prompt, Pick: c.Pick}
	if !filepath.IsAbs(c.Cwd) && c.Cwd != "~" && !strings.HasPrefix(c.Cwd, "~/") {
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
