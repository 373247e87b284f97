package main

import (
	"errors"

	"github.com/agentdeck/agentdeck/controller"
	"github.com/agentdeck/agentdeck/internal/client"
)

type resetAuthCommand struct{}

func (resetAuthCommand) Run(i *invocation) error {
	if err := refuseInsideSession(); err != nil {
		return err
	}
	link, err := i.daemon().ResetAuth(i)
	next := "Set up a new one at:\n" + link.URL
	if errors.Is(err, client.ErrNotRunning) {
		err, next = controller.ResetAuth(i.dataDir), "Start `agentdeck` to set up a new one."
	}
	if err != nil {
		return err
	}
	return i.print(link, "The login was reset, and the sessions were kept. "+next)
}
