package main

import (
	"errors"
	"math"
)

// tailFlag limits a list of messages to its end.
type tailFlag struct {
	Tail *int `placeholder:"N" help:"Only the last N messages."`
}

func (f tailFlag) limit() (int, error) {
	switch {
	case f.Tail == nil:
		return math.MaxInt, nil
	case *f.Tail < 0:
		return 0, errors.New("--tail can't be negative")
	}
	return *f.Tail, nil
}

type logCommand struct {
	sessionArgument
	tailFlag
}

func (c logCommand) Run(i *invocation) error {
	limit, err := c.limit()
	if err != nil {
		return err
	}
	messages, err := i.daemon().Messages(i, c.Session, limit)
	if err != nil {
		return err
	}
	if len(messages) == 0 {
		return i.print(messages, "This session has no conversation yet.")
	}
	return i.print(messages, describeMessages(messages))
}
