package room

import (
	"context"
	"errors"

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
	state, err := s.AwaitTyping(ctx, id)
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
