package task

import (
	"context"
	"slices"
	"time"

	"github.com/agentdeck/agentdeck/controller/internal/events"
	"github.com/agentdeck/agentdeck/controller/internal/session"
	"github.com/agentdeck/agentdeck/internal/api"
)

// Cancel ends a task and those that it has delegated, and returns once its agents have been stopped.
func (b *Board) Cancel(ctx context.Context, reference, caller string) (api.Task, error) {
	r, err := b.findFor(reference, caller)
	switch {
	case err != nil:
		return api.Task{}, err
	case !r.running() && r.Status != api.TaskCancelled:
		return api.Task{}, api.Errorf(api.CodeConflict, "That task has ended already, as %s.", r.Status)
	}
	if err := b.callOff(r.ID, "It was cancelled."); err != nil {
		return api.Task{}, err
	}
	return b.Await(ctx, r.ID, caller)
}

func (b *Board) callOff(id, why string) error {
	if _, err := b.decide(id, api.TaskCancelled, why); err != nil {
		return err
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	if interrupt := b.driven[id]; interrupt != nil {
		interrupt()
	}
	return nil
}

// decide stores how a task ends. The first decision stands.
func (b *Board) decide(id string, status api.TaskStatus, problem string) (record, error) {
	return b.amend(id, func(r *record) {
		if r.running() && r.Ending == "" {
			r.Ending, r.Problem = status, problem
		}
	})
}

// finish tidies up, and then puts the result in the inbox, so that a waiter finds the sessions as they will stay.
func (b *Board) finish(ctx context.Context, r record) error {
	cutShort := r.Ending == api.TaskCancelled || r.Ending == api.TaskTimedOut
	if cutShort {
		for _, child := range b.filter(func(other record) bool { return other.Parent == r.ID && other.running() }) {
			if err := b.callOff(child.ID, "The task that had delegated it was ended."); err != nil {
				return err
			}
		}
	}
	for i, step := range r.Steps {
		var err error
		switch s, own := b.options.Sessions.Get(step.Session), !r.Seats[i].Borrowed && !r.Keep; {
		case s == nil:
		case r.Ending == api.TaskCompleted && own:
			err = b.archive(ctx, s, r.ID)
		case cutShort && own && !b.neededByAnother(s, r.ID):
			err = s.Stop(ctx)
		case cutShort && step.Status == api.TaskRunning:
			s.Withdraw(ctx, r.deliveryID(i))
		}
		if ctx.Err() != nil {
			return ctx.Err()
		}
		if err != nil {
			b.options.Log.Warn("a task's session was left as it is", "task", r.ID, "session", step.Session, "error", err)
		}
	}
	var awaited bool
	r, err := b.amend(r.ID, func(r *record) {
		for i, step := range r.Steps {
			switch step.Status {
			case api.TaskRunning:
				r.Steps[i].Status = r.Ending
			case api.TaskPending:
				r.Steps[i].Status = api.TaskCancelled
			default:
			}
		}
		r.Status, r.Ending, r.Result = r.Ending, "", r.result()
		r.Unread, r.EndedAt, awaited = true, time.Now().UTC().Truncate(time.Millisecond), b.waiters[r.ID] > 0
	})
	// A session that is stopped at once never says that it has finished, and nor does one that never started.
	unstarted := slices.ContainsFunc(r.Steps, func(step api.TaskStep) bool { return step.Status == api.TaskFailed && step.Session == "" })
	stopped := r.Status == api.TaskTimedOut || r.Status == api.TaskCompleted && !r.Keep && !r.Seats[len(r.Seats)-1].Borrowed
	if err == nil && (stopped || unstarted) && r.Caller == "" && !awaited {
		b.options.Announce(r.Task)
	}
	return err
}

func (b *Board) neededByAnother(s *session.Session, task string) bool {
	return len(b.filter(func(other record) bool { return other.ID != task && other.running() && other.has(s.ID()) })) > 0
}

// archive leaves a session that has been given something else to do.
func (b *Board) archive(ctx context.Context, s *session.Session, task string) error {
	// The log has the end of a turn a little before the screen does.
	const patience = 5 * time.Second
	changes := b.options.Bus.Subscribe()
	defer changes.Close()
	settling, stop := context.WithTimeout(ctx, patience)
	defer stop()
	for s.View().State == api.StateWorking && settling.Err() == nil {
		_ = changes.Await(settling, events.Topic(s.ID()), nil) // it fails only when settling ends
	}
	if view := s.View(); view.State != api.StateIdle && view.Exit == nil || view.Queued > 0 || b.neededByAnother(s, task) {
		return nil
	}
	return s.Change(ctx, api.SessionChange{Archived: new(true)})
}
