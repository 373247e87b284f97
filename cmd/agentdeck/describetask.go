package main

import (
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/agentdeck/agentdeck/internal/api"
)

func statusWords(status api.TaskStatus) string { return strings.ReplaceAll(string(status), "_", " ") }

// opening returns the start of a text, on one line.
func opening(text string, limit int) string {
	runes := []rune(strings.Join(strings.Fields(text), " "))
	if len(runes) > limit {
		return string(runes[:limit]) + "…"
	}
	return string(runes)
}

func taskAgents(task api.Task) string {
	var agents []string
	for _, step := range task.Steps {
		agents = append(agents, step.Agent)
	}
	return strings.Join(slices.Compact(agents), ", ")
}

func taskHeadline(task api.Task) string {
	line := fmt.Sprintf("Task %s: %s, in mode %s with %s", task.ID, statusWords(task.Status), task.Mode, taskAgents(task))
	if task.Reason != "" {
		line += ", because " + task.Reason
	}
	return line + "."
}

func describeTask(task api.Task) string {
	text := taskHeadline(task) + "\n"
	for _, step := range task.Steps {
		if step.Session != "" {
			text += fmt.Sprintf("  %s %s in session %.8s: %s\n", step.Role, step.Agent, step.Session, statusWords(step.Status))
		}
	}
	if task.Problem != "" {
		text += task.Problem + "\n"
	}
	return text + "\n" + task.Result
}

func describeTasks(tasks []api.Task) string {
	if len(tasks) == 0 {
		return `No tasks. Start one with: agentdeck task go "TEXT"`
	}
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	_, _ = fmt.Fprintln(table, "ID\tSTATUS\tMODE\tAGENTS\tTASK")
	for _, task := range tasks {
		_, _ = fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%s\n", task.ID, statusWords(task.Status), task.Mode, taskAgents(task), opening(task.Text, 60))
	}
	_ = table.Flush() // it writes to memory
	return text.String()
}

func describeInbox(tasks []api.Task) string {
	if len(tasks) == 0 {
		return "No unread results."
	}
	var text strings.Builder
	for _, task := range tasks {
		fmt.Fprintf(&text, "%s %s: %s\n  %s\n", task.ID, statusWords(task.Status), opening(task.Text, 60), opening(task.Problem+" "+task.Result, 300))
	}
	return text.String() + "\nFor a whole result: agentdeck task status ID"
}
