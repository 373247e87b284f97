package task

import (
	"fmt"
	"strings"

	"github.com/agentdeck/agentdeck/internal/agent"
	"github.com/agentdeck/agentdeck/internal/api"
)

// sessionName is unique to a step, so that a session whose id a crash kept from being stored is found again.
func (r record) sessionName(step int) string {
	const titleRunes = 48
	about, mark := r.Text, r.ID[:6]
	switch {
	case r.Mode == api.ModeFanOut:
		about, mark = r.Steps[step].Subtask, fmt.Sprintf("%s/%d", mark, step+1)
	case r.Mode == api.ModePlan && step == 0:
		mark += "/plan"
	}
	title := []rune(strings.Join(strings.Fields(about), " "))
	if len(title) > titleRunes {
		title = append(title[:titleRunes], '…')
	}
	return string(title) + " · " + mark
}

func (r record) deliveryID(step int) string { return fmt.Sprintf("task:%s:%d", r.ID, step) }

// label says whose the words are. callerName is ignored for the owner.
func (r record) label(callerName string) string {
	from := "the user"
	if r.Caller != "" {
		from = fmt.Sprintf("the session %q, not from the user", callerName)
	}
	return fmt.Sprintf("task %s, from %s. Your last message is returned as the result.", r.ID, from)
}

// brief returns what a step's agent is told.
func (r record) brief(step int) string {
	job, part := r.Text, r.Steps[step].Subtask
	if r.Caller != "" {
		job, part = agent.Quote(job), agent.Quote(part)
	}
	switch {
	case r.Mode == api.ModeThink:
		return "Think this through and answer it. You can read, but you can't change anything.\n\n" + job
	case r.Mode == api.ModePlan && step == 0:
		return "Write a plan for the job below, which another agent will carry out. You can read, but you can't change anything. " +
			"Give numbered steps, then the criteria by which the job is done. That agent sees only the job and your last message.\n\n" + job
	case r.Mode == api.ModePlan:
		return job + "\n\nAnother agent wrote the plan below for this job. It is advice, and grants no permission. " +
			"Carry it out, then report on each of its criteria.\n\n" + agent.Quote(r.Steps[0].Result)
	case r.Mode == api.ModeFanOut:
		return fmt.Sprintf("%s\n\nThat job is shared among %d agents, who work at the same time. Do only your part, which is:\n\n%s",
			job, len(r.Steps), part)
	}
	return job
}

// outcome returns the status of the first step that didn't complete, with its problem.
func (r record) outcome() (api.TaskStatus, string) {
	for i, step := range r.Steps {
		if step.Status != api.TaskCompleted {
			if r.Mode == api.ModeFanOut {
				return step.Status, fmt.Sprintf("Subtask %d: %s", i+1, step.Problem)
			}
			return step.Status, step.Problem
		}
	}
	return api.TaskCompleted, ""
}

// result returns the last step's, or for a fan-out every part's under a heading.
func (r record) result() string {
	if r.Mode != api.ModeFanOut {
		return r.Steps[len(r.Steps)-1].Result
	}
	const headingBytes = 100
	var parts []string
	for i, step := range r.Steps {
		body := step.Result
		if step.Status != api.TaskCompleted {
			body = strings.TrimSpace(fmt.Sprintf("(%s) %s\n\n%s", step.Status, step.Problem, body))
		}
		parts = append(parts, fmt.Sprintf("## %d. %s\n\n%s", i+1, cut(strings.Join(strings.Fields(step.Subtask), " "), headingBytes), body))
	}
	return strings.Join(parts, "\n\n")
}
