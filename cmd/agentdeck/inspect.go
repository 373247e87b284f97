package main

import (
	"os"

	"github.com/agentdeck/agentdeck/internal/agents"
)

type inspectCommand struct {
	Screen inspectScreenCommand `cmd:"" help:"Print the state and the prompt in a saved tmux capture, plain or coloured."`
	Log    inspectLogCommand    `cmd:"" help:"Print the chat in an agent's log file."`
}

type inspectedFile struct {
	Agent string `required:"" placeholder:"NAME" help:"claude, codex or shell."`
	File  string `arg:"" help:"The file to read."`
}

type inspectScreenCommand struct{ inspectedFile }

func (c inspectScreenCommand) Run(i *invocation) error {
	file, err := os.Open(c.File)
	if err != nil {
		return err
	}
	defer file.Close()
	inspection, err := agents.InspectScreen(c.Agent, file)
	if err != nil {
		return err
	}
	text := string(inspection.State) + "\n"
	if inspection.Prompt != nil {
		text += describePrompt(inspection.Prompt)
	}
	return i.print(inspection, text)
}

type inspectLogCommand struct {
	inspectedFile
	tailFlag
}

func (c inspectLogCommand) Run(i *invocation) error {
	limit, err := c.limit()
	if err != nil {
		return err
	}
	messages, err := agents.InspectLog(i, c.Agent, c.File, limit)
	if err != nil {
		return err
	}
	return i.print(messages, describeMessages(messages))
}
