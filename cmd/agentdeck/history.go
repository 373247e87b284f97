package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/agentdeck/agentdeck/internal/api"
)

type historyCommand struct {
	Query []string `arg:"" optional:"" help:"Words to find in titles, folders and ids, or in one message."`
}

func (c historyCommand) Run(i *invocation) error {
	all := []api.Conversation{}
	var printErr error
	err := i.daemon().History(i, strings.Join(c.Query, " "), func(found []api.Conversation) bool {
		// Text is printed as it is found. JSON is one value, so it waits.
		if all = append(all, found...); !i.json {
			printErr = i.print(nil, describeConversations(found))
		}
		return printErr == nil
	})
	switch {
	case err != nil:
		return err
	case printErr != nil || !i.json && len(all) > 0:
		return printErr
	}
	slices.SortStableFunc(all, func(a, b api.Conversation) int { return b.UpdatedAt.Compare(a.UpdatedAt) })
	return i.print(all, "No conversation was found.")
}

func describeConversations(conversations []api.Conversation) string {
	var text strings.Builder
	for _, c := range conversations {
		fmt.Fprintf(&text, "%s  %-9s  %s\n", c.UpdatedAt.Local().Format("2006-01-02 15:04"), c.Agent, c.Title)
		for _, line := range []string{c.ID + " " + c.Cwd, c.Excerpt, c.Problem} {
			if line != "" {
				fmt.Fprintf(&text, "    %s\n", strings.Join(strings.Fields(line), " "))
			}
		}
	}
	return text.String()
}
