package main

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"unicode/utf8"

	"github.com/agentdeck/agentdeck/internal/agents"
	"github.com/agentdeck/agentdeck/internal/api"
)

type inspectCommand struct {
	Screen inspectScreenCommand `cmd:"" help:"Print the state and the prompt in a saved tmux capture, plain or coloured."`
	Log    inspectLogCommand    `cmd:"" help:"Print the chat in an agent's log file."`
}

type inspectedFile struct {
	Agent string `required:"" placeholder:"NAME" help:"claude, codex, shell or another built-in agent."`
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
	if slices.ContainsFunc(messages, func(message api.Message) bool { return !utf8.ValidString(message.Text) }) {
		// Not an error, since one damaged message must not hide the rest.
		fmt.Fprintln(os.Stderr, "agentdeck: the file is not all UTF-8, so some characters are lost; save it as UTF-8 text")
	}
	return i.print(messages, cmp.Or(describeMessages(messages), "The log has no messages."))
}
