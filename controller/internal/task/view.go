package task

import (
	"context"
	"slices"
	"strings"

	"github.com/agentdeck/agentdeck/internal/api"
)

// listedBytes is how much of each text a list has.
const listedBytes = 600

// view returns the task as the API shows it.
func (b *Board) view(r record) api.Task {
	task := r.Task
	task.Steps = slices.Clone(task.Steps)
	for i, step := range task.Steps {
		s := b.options.Sessions.Get(step.Session)
		if step.Status != api.TaskRunning || s == nil || r.Ending != "" {
			continue
		}
		if problem := holdUp(s.View()); problem != "" {
			task.Steps[i].Status, task.Steps[i].Problem = api.TaskStuck, problem
			task.Status, task.Problem = api.TaskStuck, problem
		}
	}
	return task
}

// holdUp says what keeps a session from going on without the owner, if anything does.
func holdUp(view api.Session) string {
	switch {
	case view.State == api.StateWaiting:
		return "The agent is waiting for the owner's answer."
	case view.Queued > 0 && view.Draft != "":
		return "Text in the agent's own input box is in the way."
	case view.Queued > 0 && view.Limit != nil:
		return "The agent is at its usage limit."
	}
	return ""
}

func cut(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	return strings.ToValidUTF8(text[:limit], "") + "…"
}

func (b *Board) list(fits func(record) bool) []api.Task {
	tasks := []api.Task{}
	for _, r := range b.filter(fits) {
		task := b.view(r)
		task.Clipped = max(len(task.Text), len(task.Result), len(task.Problem)) > listedBytes
		task.Text, task.Result, task.Problem = cut(task.Text, listedBytes), cut(task.Result, listedBytes), cut(task.Problem, listedBytes)
		for i, step := range task.Steps {
			task.Steps[i] = api.TaskStep{Role: step.Role, Agent: step.Agent, Session: step.Session, Status: step.Status, Subtask: cut(step.Subtask, listedBytes/6)}
		}
		tasks = append(tasks, task)
	}
	return tasks
}

// List returns the caller's tasks in short, newest first. The owner gets everyone's.
// Of those that have ended and are not in the caller's inbox, there are at most done.
func (b *Board) List(caller string, done int) []api.Task {
	return slices.DeleteFunc(b.list(func(r record) bool { return caller == "" || r.Caller == caller }), func(task api.Task) bool {
		if !task.Status.Ended() || task.Unread && task.Caller == caller {
			return false
		}
		done--
		return done < 0
	})
}

// Inbox returns the caller's unread results in short, newest first, or with all the read ones too.
func (b *Board) Inbox(caller string, all bool) []api.Task {
	return b.list(func(r record) bool { return r.Caller == caller && !r.running() && (all || r.Unread) })
}

// Get returns the task with this id or id prefix.
func (b *Board) Get(reference, caller string) (api.Task, error) {
	r, err := b.findFor(reference, caller)
	return b.view(r), err
}

func (b *Board) findFor(reference, caller string) (record, error) {
	r, err := b.find(reference)
	if err == nil && caller != "" && caller != r.Caller {
		return record{}, api.Errorf(api.CodeForbidden, "Only the owner and the task's caller may see or cancel it.")
	}
	return r, err
}

// MarkRead notes that the caller has seen a result. It does nothing to another caller's, which stays in that inbox.
func (b *Board) MarkRead(caller, reference string) error {
	r, err := b.find(reference)
	if err == nil && r.Unread && r.Caller == caller {
		_, err = b.amend(r.ID, func(r *record) { r.Unread = false })
	}
	return err
}

// Await blocks until the task has ended.
func (b *Board) Await(ctx context.Context, reference, caller string) (api.Task, error) {
	changes := b.options.Bus.Subscribe()
	defer changes.Close()
	r, err := b.findFor(reference, caller)
	if err != nil {
		return api.Task{}, err
	}
	b.countWaiter(r.ID, 1)
	defer b.countWaiter(r.ID, -1)
	for err == nil && r.running() {
		if err = changes.Await(ctx, topic, nil); err == nil {
			r, err = b.find(r.ID)
		}
	}
	return b.view(r), err
}

func (b *Board) countWaiter(id string, change int) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.waiters[id] += change; b.waiters[id] == 0 {
		delete(b.waiters, id)
	}
}
