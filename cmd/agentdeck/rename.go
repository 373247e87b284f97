package main

import "github.com/agentdeck/agentdeck/internal/api"

type renameCommand struct {
	sessionArgument
	Name string `arg:"" help:"The new name. An empty one restores the automatic name."`
}

func (c renameCommand) Run(i *invocation) error {
	return i.printSession(i.daemon().Change(i, c.Session, api.SessionChange{Name: &c.Name}))
}
