package main

import (
	"errors"
	"fmt"

	"github.com/agentdeck/agentdeck/internal/api"
)

type resumeCommand struct {
	Session string `arg:"" optional:"" help:"A session's id, unique id prefix or name, or the id of a conversation from history."`
	All     bool   `help:"Resume every session that the system ended, as a reboot does."`
}

func (c resumeCommand) resumeOne(i *invocation) (api.Session, error) {
	notFound := func(err error) bool {
		refusal, ok := errors.AsType[*api.Error](err)
		return ok && refusal.Code == api.CodeNotFound
	}
	session, err := i.daemon().Resume(i, c.Session)
	if !notFound(err) {
		return session, err
	}
	session, pastErr := i.daemon().Continue(i, c.Session)
	switch {
	case notFound(pastErr):
		return session, err
	case pastErr == nil && session.Exit != nil:
		return i.daemon().Resume(i, session.ID)
	}
	return session, pastErr
}

func (c resumeCommand) Run(i *invocation) error {
	switch {
	case c.All == (c.Session != ""):
		return errors.New("name one session, or give --all")
	case !c.All:
		return i.printSession(c.resumeOne(i))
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
