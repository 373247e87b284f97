package task

import (
	"context"
	"errors"
	"maps"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/agentdeck/agentdeck/controller/internal/session"
	"github.com/agentdeck/agentdeck/internal/api"
)

// Everything here can be cut off at any line and done again from the start: the record says which steps are over,
// a session is found by its name, a relay is known by its id, and an answer is read from the log.

const retryPause = 5 * time.Second

// Run drives every unfinished task until ctx ends. Their agents go on, and the next Run picks them up.
func (b *Board) Run(ctx context.Context) error {
	changes := b.options.Bus.Subscribe()
	defer changes.Close()
	var drivers sync.WaitGroup
	defer drivers.Wait()
	for shown := map[string]string{}; ; {
		problems := map[string]string{}
		b.mu.Lock()
		for _, r := range b.filterLocked(record.running) {
			for _, step := range b.view(r).Steps {
				problems[r.ID] += step.Problem + "\n"
			}
			if b.driven[r.ID] == nil {
				work, interrupt := context.WithCancel(ctx)
				b.driven[r.ID] = interrupt
				drivers.Go(func() { b.keepDriving(ctx, work, r.ID) })
			}
		}
		b.mu.Unlock()
		// Being stuck is not stored, so nothing else announces it.
		if !maps.Equal(shown, problems) {
			shown = problems
			b.options.Bus.Publish(topic)
		}
		select {
		case <-ctx.Done():
			return nil
		case <-changes.Ready():
			changes.Take()
		}
	}
}

// keepDriving outlasts a failure to store, such as a full disk. work ends with ctx, or when the task is cancelled.
func (b *Board) keepDriving(ctx, work context.Context, id string) {
	for err := b.drive(ctx, work, id); err != nil && ctx.Err() == nil; err = b.drive(ctx, work, id) {
		b.options.Log.Error("a task could not go on, and will be tried again", "task", id, "error", err)
		select {
		case <-ctx.Done():
		case <-time.After(retryPause):
		}
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	b.driven[id]()
	delete(b.driven, id)
}

func (b *Board) drive(ctx, work context.Context, id string) error {
	r := b.get(id)
	if r.Ending == "" {
		// An answer that came in time while the daemon was down is still worth the moment that it takes to read.
		const catchUp = 500 * time.Millisecond
		if !r.Deadline.IsZero() {
			var stop context.CancelFunc
			work, stop = context.WithTimeout(work, max(time.Until(r.Deadline), catchUp))
			defer stop()
		}
		err := b.takeSteps(work, r)
		status, problem := b.get(id).outcome()
		switch {
		case ctx.Err() != nil:
			return ctx.Err()
		case err != nil && errors.Is(work.Err(), context.DeadlineExceeded):
			status, problem = api.TaskTimedOut, "It was not done within "+r.Deadline.Sub(r.CreatedAt).String()+"."
		case err != nil && work.Err() == nil:
			return err
		}
		if r, err = b.decide(id, status, problem); err != nil {
			return err
		}
	}
	return b.finish(ctx, r)
}

func (b *Board) takeSteps(ctx context.Context, r record) error {
	var parts errgroup.Group
	for i := range r.Steps {
		if r.Mode == api.ModeFanOut {
			parts.Go(func() error { return b.takeStep(ctx, r.ID, i) })
		} else if err := b.takeStep(ctx, r.ID, i); err != nil || b.get(r.ID).Steps[i].Status != api.TaskCompleted {
			return err
		}
	}
	return parts.Wait()
}

// takeStep fails only when ctx ends or the outcome can't be stored. Any other failure is the step's outcome.
func (b *Board) takeStep(ctx context.Context, id string, i int) error {
	if b.get(id).Steps[i].Status.Ended() {
		return nil
	}
	turn, err := b.converse(ctx, id, i)
	refusal, refused := errors.AsType[*api.Error](err)
	switch {
	case err == nil:
	case ctx.Err() != nil:
		return ctx.Err()
	case refused && refusal.Code == api.CodeExited:
		turn = session.Turn{Outcome: session.Lost, Problem: "The session ended before it was given the task."}
	case refused:
		turn = session.Turn{Outcome: session.Failed, Problem: refusal.Message}
	default:
		b.options.Log.Error("a step of a task failed", "task", id, "error", err)
		turn = session.Turn{Outcome: session.Failed, Problem: "Its session could not be used; the daemon's log has the cause."}
	}
	_, err = b.amend(id, func(r *record) {
		step := &r.Steps[i]
		step.Status, step.Result, step.Problem = api.TaskFailed, cut(turn.Answer, api.MaxResultBytes), cut(turn.Problem, api.MaxResultBytes)
		switch {
		case turn.Outcome == session.Lost:
			step.Status = api.TaskLost
		case turn.Outcome == session.Answered && turn.Answer == "" && r.Mode == api.ModePlan && i == 0:
			step.Problem = "The thinker gave no plan."
		case turn.Outcome == session.Answered:
			step.Status = api.TaskCompleted
		}
	})
	return err
}

func (b *Board) converse(ctx context.Context, id string, i int) (session.Turn, error) {
	if err := ctx.Err(); err != nil {
		return session.Turn{}, err
	}
	r, err := b.open(ctx, id, i)
	if err != nil {
		return session.Turn{}, err
	}
	if s := b.options.Sessions.Get(r.Steps[i].Session); s != nil {
		callerName := r.Caller
		if caller := b.options.Sessions.Get(r.Caller); caller != nil {
			callerName = caller.View().Name
		}
		if _, err := s.Relay(session.Relay{ID: r.deliveryID(i), Label: r.label(callerName), From: r.Caller, Text: r.brief(i)}); err != nil {
			return session.Turn{}, err
		}
	}
	return b.options.Sessions.AwaitTurn(ctx, r.Steps[i].Session, r.deliveryID(i))
}

// open gives a step its session, and marks it as running.
func (b *Board) open(ctx context.Context, id string, i int) (record, error) {
	r := b.get(id)
	if r.Steps[i].Status != api.TaskPending {
		return r, nil
	}
	sessionID, request := r.Steps[i].Session, r.Seats[i].request()
	if request.Name = r.sessionName(i); sessionID == "" {
		s, err := b.options.Sessions.Find(request.Name)
		if err != nil {
			// Half a worktree is worse than a session that is stopped a moment later.
			if s, err = b.options.Create(context.WithoutCancel(ctx), request, r.Caller); err != nil {
				return r, err
			}
		}
		sessionID = s.ID()
	}
	return b.amend(id, func(r *record) { r.Steps[i].Session, r.Steps[i].Status = sessionID, api.TaskRunning })
}
