package main

import (
	"errors"

	"github.com/agentdeck/agentdeck/internal/api"
)

type answerCommand struct {
	sessionArgument
	Options []int  `arg:"" optional:"" name:"n" help:"The option, from 1, as ls shows it. For a multi-select, all that should be ticked."`
	Prompt  string `placeholder:"ID" help:"Answer only if this is still the open prompt."`
	Text    string `placeholder:"TEXT" help:"The words for a free-text option, or the reason for any other."`
	Key     string `enum:",up,down,enter,escape" default:"" placeholder:"KEY" help:"Press up, down, enter or escape instead, for a prompt that has no options."`
}

func (c answerCommand) Run(i *invocation) error {
	if len(c.Options) == 0 && c.Key == "" {
		return errors.New("give an option's number, or --key")
	}
	answer := api.Answer{Prompt: c.Prompt, Text: c.Text, Key: api.Key(c.Key)}
	for _, number := range c.Options {
		answer.Options = append(answer.Options, number-1)
	}
	if answer.Prompt == "" {
		session, err := i.daemon().Session(i, c.Session)
		if err != nil {
			return err
		}
		if session.Prompt == nil {
			return errors.New("that session has no open prompt")
		}
		answer.Prompt = session.Prompt.ID
	}
	return i.printSession(i.daemon().Answer(i, c.Session, answer))
}
