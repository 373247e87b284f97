package main

import (
	"fmt"
	"net/http"

	"github.com/agentdeck/agentdeck/internal/api"
	"github.com/agentdeck/agentdeck/internal/client"
)

type inboxCommand struct {
	Peek bool `help:"Leave them unread."`
	All  bool `help:"Include the results that have been read."`
}

func (c inboxCommand) Run(i *invocation) error {
	tasks, err := client.Call[[]api.Task](i, i.daemon(), http.MethodGet, fmt.Sprint("/inbox?all=", c.All), nil)
	if err == nil {
		err = i.print(tasks, describeInbox(tasks))
	}
	for _, task := range tasks {
		if err == nil && task.Unread && !c.Peek {
			err = i.daemon().MarkRead(i, task.ID)
		}
	}
	return err
}
