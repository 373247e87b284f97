package main

import "fmt"

type statusCommand struct{}

func (statusCommand) Run(i *invocation) error {
	status, err := i.daemon().Status(i)
	if err != nil {
		return err
	}
	text := fmt.Sprintf("Address:  %s\nSessions: %d\nProcess:  %d, version %s\n", status.URL, status.Sessions, status.PID, status.Version)
	if !status.SetUp {
		text += "There is no login yet; run `agentdeck open` to set one up."
	}
	return i.print(status, text)
}
