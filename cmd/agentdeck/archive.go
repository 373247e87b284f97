package main

import "github.com/agentdeck/agentdeck/internal/api"

type archiveCommand struct {
	sessionArgument
	Restore bool `help:"Take it out of the archive instead. It stays stopped."`
}

func (c archiveCommand) Run(i *invocation) error {
	return i.printSession(i.daemon().Change(i, c.Session, api.SessionChange{Archived: new(!c.Restore)}))
}
