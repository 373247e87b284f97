package room

import (
	"context"
	"errors"
	"time"

	"github.com/agentdeck/agentdeck/controller/internal/events"
	"github.com/agentdeck/agentdeck/controller/internal/session"
	"github.com/agentdeck/agentdeck/internal/api"
)

// carry takes a delivery to its member, and brings back the answer.
func (m *Manager) carry(ctx context.Context, room, member, id string) error {
	turn, err := m.deliver(ctx, room, member, id)
	if refusal, ok := errors.AsType[*api.Error](err); ok {
		turn, err = session.Turn{Outcome: session.Failed, Problem: refusal.Message}, nil
	}
	if err != nil || ctx.Err() != nil {
		return err
	}
	return m.edit(room, func(l *ledger) error {
		l.finish(member, id, turn)
		return nil
	})
}

func (m *Manager) deliver(ctx context.Context, room, member, id string) (turn session.Turn, err error) {
	s := m.Sessions.Get(member)
	if s == nil {
		return turn, api.Errorf(api.CodeNotFound, "Its session has been deleted; remove the member and add it again.")
	}
	if err := m.handOver(ctx, room, s, id); err != nil {
		return turn, err
	}
	state, err := m.awaitTyping(ctx, s, id)
	if state == api.DeliverySent {
		err = m.edit(room, func(l *ledger) error {
			if message, d := l.active(member, id); d != nil && d.State == api.RoomQueued {
				l.receive(d)
				m.Recall.follow(l, message, d)
			}
			return nil
		})
	}
	if err != nil {
		return turn, err
	}
	return m.Sessions.AwaitTurn(ctx, member, id)
}

// handOver puts a delivery into the session's queue, unless it is there already or has been stopped.
func (m *Manager) handOver(ctx context.Context, room string, s *session.Session, id string) error {
	defer m.takeHands(s.ID())()
	var relay session.Relay
	err := m.read(room, func(l *ledger) error {
		if message, d := l.active(s.ID(), id); d != nil {
			relay = session.Relay{ID: id, Label: l.label(message), From: message.Session, Text: m.introduce(l, s.ID()) + "\n\n" + d.Text}
		}
		return nil
	})
	if err != nil || relay.ID == "" {
		return err
	}
	_, err = s.Relay(relay)
	if refusal, ok := errors.AsType[*api.Error](err); ok && refusal.Code == api.CodeExited {
		if err = s.Resume(ctx); err == nil {
			_, err = s.Relay(relay)
		}
	}
	return err
}

// awaitTyping returns the state of a delivery once the session's queue is through with it.
func (m *Manager) awaitTyping(ctx context.Context, s *session.Session, id string) (api.DeliveryState, error) {
	changes := m.Bus.Subscribe()
	defer changes.Close()
	for {
		d, err := s.Delivery(id)
		if err != nil || d.State != api.DeliveryQueued && d.State != api.DeliveryTyping || m.Sessions.Get(s.ID()) == nil {
			return d.State, err
		}
		// The end of typing is announced only if it changes the session's view.
		var again <-chan time.Time
		if d.State == api.DeliveryTyping {
			again = time.After(200 * time.Millisecond)
		}
		if err := changes.Await(ctx, events.Topic(s.ID()), again); err != nil {
			return "", err
		}
	}
}

// withdraw takes a delivery out of the queue, or interrupts the turn that it began. If the agent is asking something or
// is out of reach, the turn is left to the owner.
func (m *Manager) withdraw(ctx context.Context, s *session.Session, id string) {
	const patience, glance = 10 * time.Second, 500 * time.Millisecond
	defer m.takeHands(s.ID())()
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	_, _ = s.Cancel(id) // refused once it has been typed
	if state, _ := m.awaitTyping(ctx, s, id); state != api.DeliverySent {
		_, _ = s.Cancel(id) // a dialog may have swallowed the paste, and put it back in the queue
		return
	}
	// The agent may be in a later turn by now, which is not ours to end.
	brief, cancel := context.WithTimeout(ctx, glance)
	defer cancel()
	if _, err := m.Sessions.AwaitTurn(brief, s.ID(), id); err != nil && ctx.Err() == nil {
		_ = s.Interrupt(ctx)
	}
}
