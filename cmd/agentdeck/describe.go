package main

import (
	"fmt"
	"strings"
	"text/tabwriter"

	"github.com/agentdeck/agentdeck/internal/api"
)

func describeSessions(sessions []api.Session) string {
	if len(sessions) == 0 {
		return "No sessions. Start one with: agentdeck new claude"
	}
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	_, _ = fmt.Fprintln(table, "ID\tAGENT\tSTATE\tFOLDER\tNAME")
	for _, s := range sessions {
		state := string(s.State)
		if s.Exit != nil && s.Exit.Status != nil {
			state += fmt.Sprintf(" (%d)", *s.Exit.Status)
		}
		if s.Archived {
			state += ", archived"
		}
		if s.Limit != nil {
			state += ", at its limit"
		}
		if s.Queued > 0 {
			state += fmt.Sprintf(", %d queued", s.Queued)
		}
		if s.Host != api.LocalHost {
			s.Cwd = s.Host + ":" + s.Cwd
		}
		_, _ = fmt.Fprintf(table, "%.8s\t%s\t%s\t%s\t%s\n", s.ID, s.Agent, state, strings.Join(strings.Fields(s.Cwd), " "), s.Name)
	}
	_ = table.Flush() // it writes to memory
	for _, s := range sessions {
		if s.Prompt != nil {
			fmt.Fprintf(&text, "\n%.8s asks (prompt %s):\n%s", s.ID, s.Prompt.ID, describePrompt(s.Prompt))
		}
		if outage := s.Outage; outage != nil {
			fmt.Fprintf(&text, "\n%.8s is reconnecting. %s\n", s.ID, outage.Error)
			if outage.Pending != "" {
				fmt.Fprintf(&text, "  The %s that you asked for is done when it is back.\n", outage.Pending)
			}
		}
		if s.Draft != "" {
			fmt.Fprintf(&text, "\n%.8s is held up by text in its input box: %q\n", s.ID, s.Draft)
		}
	}
	return text.String()
}

func describePrompt(prompt *api.Prompt) string {
	var text strings.Builder
	if prompt.Question != "" && prompt.Kind != api.PromptUnknown {
		fmt.Fprintf(&text, "  %s\n", prompt.Question)
	}
	for line := range strings.Lines(prompt.Detail) {
		fmt.Fprintf(&text, "  │ %s\n", strings.TrimSuffix(line, "\n"))
	}
	for i, option := range prompt.Options {
		box := ""
		if prompt.Kind == api.PromptMultiselect {
			box = map[bool]string{true: "[x] ", false: "[ ] "}[option.Checked]
		}
		fmt.Fprintf(&text, "  %d. %s%s\n", i+1, box, option.Label)
	}
	return text.String()
}

func describeMessages(messages []api.Message) string {
	var text strings.Builder
	for _, message := range messages {
		// Indented, so that no line of a message can pass for another speaker's.
		fmt.Fprintf(&text, "%s: %s\n", message.Role, strings.ReplaceAll(strings.TrimSpace(message.Text), "\n", "\n  "))
	}
	return text.String()
}
