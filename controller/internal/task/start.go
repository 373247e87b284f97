package task

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/agentdeck/agentdeck/controller/internal/session"
	"github.com/agentdeck/agentdeck/internal/api"
)

// Start stores a task and opens its first session, so that a wrong folder or a full deck is refused rather than reported later.
// caller is the id of the session that asks, and empty for the owner.
func (b *Board) Start(ctx context.Context, request api.NewTask, caller string) (api.Task, error) {
	request, reason, err := settle(request)
	if err != nil {
		return api.Task{}, err
	}
	steps, seats, err := b.cast(ctx, request, caller)
	if err != nil {
		return api.Task{}, err
	}
	if err := b.checkSeats(seats, caller); err != nil {
		return api.Task{}, err
	}
	var id [6]byte
	_, _ = rand.Read(id[:]) // it never fails
	r := record{
		Task: api.Task{
			ID: fmt.Sprintf("%x", id), Status: api.TaskRunning, Text: request.Text, Mode: request.Mode, Reason: reason, Caller: caller,
			Steps: steps, CreatedAt: time.Now().UTC().Truncate(time.Millisecond),
		},
		Seats: seats, Keep: request.Keep,
		Request: fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "%q %q %#v %#v", request.Mode, request.Text, steps, seats))),
	}
	if request.TimeoutSeconds > 0 {
		r.Deadline = r.CreatedAt.Add(time.Duration(request.TimeoutSeconds) * time.Second)
	}
	parent := b.taskOf(caller)
	if r.Parent, r.Depth = parent.ID, parent.Depth+1; r.Depth > api.MaxTaskDepth {
		return api.Task{}, api.Errorf(api.CodeForbidden, "Delegation stops at depth %d, and this session has a task of that depth; do the work yourself.", api.MaxTaskDepth)
	}
	if err := b.admit(r); err != nil {
		return api.Task{}, err
	}
	_, err = b.open(context.WithoutCancel(ctx), r.ID, 0)

	b.mu.Lock()
	defer b.mu.Unlock()
	delete(b.driven, r.ID)
	if err != nil {
		return api.Task{}, errors.Join(err, b.dropLocked(r))
	}
	b.options.Bus.Publish(topic)
	return b.view(b.records[r.ID]), nil
}

// checkSeats refuses now what would otherwise fail only after a plan has been written.
func (b *Board) checkSeats(seats []seat, caller string) error {
	asker := b.options.Sessions.Get(caller)
	for _, s := range seats {
		if asker != nil && asker.View().ReadOnly && !s.ReadOnly {
			return api.Errorf(api.CodeForbidden, "This session is read-only, so it can delegate only thinking.")
		}
		if s.Borrowed {
			continue
		}
		if err := b.options.Sessions.Admits(s.request(), caller); err != nil {
			return err
		}
	}
	return nil
}

// taskOf returns the deepest task that a session is working on or was started for. A session that it starts by hand counts as itself.
func (b *Board) taskOf(id string) (deepest record) {
	for s := b.options.Sessions.Get(id); s != nil; s = b.options.Sessions.Get(s.Parent()) {
		for _, r := range b.filter(func(r record) bool { return r.has(s.ID()) }) {
			if r.Depth > deepest.Depth && r.hasReached(s) {
				deepest = r
			}
		}
	}
	return deepest
}

// hasReached is false while a task only waits its turn in a borrowed session, whose doings are then not the task's.
func (r record) hasReached(s *session.Session) bool {
	for i, step := range r.Steps {
		if step.Session == s.ID() && r.Seats[i].Borrowed {
			d, err := s.Delivery(r.deliveryID(i))
			return err == nil && d.State != api.DeliveryQueued
		}
	}
	return true
}

func (r record) has(id string) bool {
	for i, step := range r.Steps {
		if step.Session == id && (r.running() || !r.Seats[i].Borrowed) {
			return true
		}
	}
	return false
}

// admit stores a new task, which Run leaves alone until Start lets go of it.
func (b *Board) admit(next record) error {
	b.mu.Lock()
	defer b.mu.Unlock()
	running := b.filterLocked(record.running)
	if at := slices.IndexFunc(running, func(r record) bool { return r.Request == next.Request }); at >= 0 {
		return api.Errorf(api.CodeConflict, "The same request is running already, as task %s.", running[at].ID)
	}
	if len(running) >= api.MaxRunningTasks {
		return api.Errorf(api.CodeTooLarge, "%d tasks are running already; wait for one, or cancel it.", api.MaxRunningTasks)
	}
	if len(b.filterLocked(func(r record) bool { return r.Unread && r.Caller == next.Caller })) >= api.MaxUnreadTasks {
		return api.Errorf(api.CodeTooLarge, "%d results are unread; read the inbox first.", api.MaxUnreadTasks)
	}
	if err := b.pruneLocked(); err != nil {
		return err
	}
	if err := b.putLocked(next); err != nil {
		return err
	}
	b.driven[next.ID] = func() {}
	return nil
}
