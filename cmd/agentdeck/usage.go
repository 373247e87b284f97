package main

import (
	"fmt"
	"strings"

	"github.com/agentdeck/agentdeck/internal/api"
)

type usageCommand struct {
	Refresh bool `help:"Ask again, even if the last answers are under 5 minutes old."`
	Trust   bool `help:"Let an agent trust the empty folder that it is asked in, if it wants to know."`
}

func (c usageCommand) Run(i *invocation) error {
	usages, err := i.daemon().Usage(i, api.UsageCheck{Refresh: c.Refresh, Trust: c.Trust})
	if err != nil {
		return err
	}
	var text strings.Builder
	for _, usage := range usages {
		switch usage.State {
		case api.UsageKnown:
			fmt.Fprintln(&text, usage.Name)
		case api.UsageNeedsTrust:
			fmt.Fprintln(&text, usage.Problem, "To say yes, add --trust.")
		default:
			fmt.Fprintln(&text, usage.Problem)
		}
		for _, window := range usage.Windows {
			fmt.Fprintf(&text, "  %s: %d%% left", window.Name, window.PercentLeft)
			if !window.ResetsAt.IsZero() {
				text.WriteString(window.ResetsAt.Local().Format(", resets Mon 2 Jan 15:04"))
			}
			text.WriteString("\n")
		}
		if tokens := usage.Tokens; tokens != nil && len(tokens.Days) > 0 {
			latest := tokens.Days[len(tokens.Days)-1]
			fmt.Fprintf(&text, "  Tokens on %s: %d\n", latest.Date, latest.Tokens)
		}
		if tokens := usage.Tokens; tokens != nil && tokens.Lifetime != nil {
			fmt.Fprintf(&text, "  Tokens in all: %d\n", *tokens.Lifetime)
		}
	}
	return i.print(usages, text.String())
}
