package main

import (
	"errors"
	"fmt"

	"github.com/agentdeck/agentdeck/internal/api"
)

type resumeCommand struct {
	Session string `arg:"" optional:"" help:"An id, a unique id prefix or a name."`
	All     bool   `help:"Resume every session that the system ended, as a reboot does."`
}

func (c resumeCommand) Run(i *invocation) error {
	switch {
	case c.All == (c.Session != ""):
		return errors.New("name one session, or give --all")
	case !c.All:
		return i.printSession(i.daemon().Resume(i, c.Session))
	}
	outcomes, err := i.daemon().ResumeAll(i)
	if err != nil {
		return err
	}
	if len(outcomes) == 0 {
		return i.print(outcomes, "No session was interrupted.")
	}
	var sessions []api.Session
	var problems []error
	for _, outcome := range outcomes {
		sessions = append(sessions, outcome.Session)
		if outcome.Problem != "" {
			problems = append(problems, fmt.Errorf("%.8s was not resumed: %s", outcome.Session.ID, outcome.Problem))
		}
	}
	return errors.Join(i.print(outcomes, describeSessions(sessions)), errors.Join(problems...))
}
