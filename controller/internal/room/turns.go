package room

import (
	"fmt"
	"slices"
	"strings"

	"github.com/agentdeck/agentdeck/controller/internal/session"
	"github.com/agentdeck/agentdeck/internal/agent"
	"github.com/agentdeck/agentdeck/internal/api"
)

// advance starts every delivery whose turn has come. A member has one at a time, so that each carries fresh context.
func (l *ledger) advance() error {
	l.closeClaims()
	busy := map[string]bool{}
	for _, d := range l.deliveries {
		if d.active() {
			busy[d.Session] = true
		}
	}
	for _, c := range l.Chores {
		if c.Kind == withdrawDelivery {
			busy[c.Session] = true
		}
	}
	for m, d := range l.deliveries {
		if d.State != api.RoomWaiting || busy[d.Session] || l.Mode == api.RoomSerial && len(busy) > 0 || awaitsWork(m, d) {
			continue
		}
		if l.Mode == api.RoomClaim {
			offer(m)
		}
		if err := l.start(m, d); err != nil {
			return err
		}
		busy[d.Session] = true
	}
	return nil
}

func (l *ledger) start(m *message, d *delivery) (err error) {
	d.ID = fmt.Sprintf("room:%d:%s", m.Number, d.Step) // a session is in one room only
	d.State, d.StartedAt = api.RoomQueued, now()
	d.Text, d.Carries, err = l.compose(m, d)
	return err
}

// receive notes that a delivery is in the agent's log. Only now has the member seen what it carries.
func (l *ledger) receive(d *delivery) {
	d.State, d.Received = api.RoomWorking, true
	to := l.memberWith(d.Session)
	to.Seen = slices.DeleteFunc(append(to.Seen, d.Carries...), func(number int64) bool { return number <= l.Last-contextWindow })
}

// finish ends a delivery with its turn, and posts the answer unless the member has spoken for itself.
func (l *ledger) finish(member, id string, turn session.Turn) {
	const reasonBytes = 500
	_, d := l.active(member, id)
	if d == nil {
		return
	}
	speaker := l.memberWith(d.Session)
	answer := strings.TrimSpace(agent.Clean(turn.Answer))
	if turn.Outcome == session.Answered && !d.Spoke && answer != "" {
		answer = clip(answer, api.MaxRoomMessageBytes, "…\n\nThe rest is in the member's own chat.")
		posted := l.post(speaker, answer, mentions(answer, l.names()))
		posted.Automatic = true
		l.heard(speaker, posted, id)
	} else if d.Received {
		l.addChore(chore{Kind: gatherFiles, Session: d.Session, Since: d.StartedAt})
	}
	// A claim may have moved the deliveries.
	if _, d = l.active(member, id); turn.Outcome == session.Answered {
		d.end(api.RoomDone, "")
	} else {
		d.end(api.RoomFailed, clip(turn.Problem, reasonBytes, "…"))
	}
}

// stop ends the unfinished deliveries that fit, and reports whether there were any.
func (l *ledger) stop(state api.RoomDeliveryState, fits func(*message, *delivery) bool) (stopped bool) {
	for m, d := range l.deliveries {
		if !d.unfinished() || !fits(m, d) {
			continue
		}
		if d.active() {
			l.Chores = slices.DeleteFunc(l.Chores, func(c chore) bool { return c.Kind == sendNote && c.Session == d.Session && c.Delivery == d.ID })
			l.addChore(chore{Kind: withdrawDelivery, Session: d.Session, Delivery: d.ID})
			l.addChore(chore{Kind: gatherFiles, Session: d.Session, Since: d.StartedAt})
		}
		d.end(state, "")
		stopped = true
	}
	return stopped
}

// Skip passes over the members whose turn it is, or the chosen ones, and interrupts them.
func (m *Manager) Skip(room string, which api.RoomStop) (api.Room, error) {
	return m.stop(room, which, api.RoomSkipped)
}

// Cancel ends everything that is on its way in a room, or the chosen part of it.
func (m *Manager) Cancel(room string, which api.RoomStop) (api.Room, error) {
	return m.stop(room, which, api.RoomCancelled)
}

func (m *Manager) stop(room string, which api.RoomStop, state api.RoomDeliveryState) (api.Room, error) {
	r, err := m.Get(room, "")
	if err != nil {
		return api.Room{}, err
	}
	onlyActive := state == api.RoomSkipped && (which.Member == "" || which.Message == 0)
	err = m.edit(r.ID, func(l *ledger) error {
		if l.stop(state, func(m *message, d *delivery) bool {
			return (which.Message == 0 || which.Message == m.Number) && (which.Member == "" || fold(which.Member) == fold(d.Member)) &&
				(d.active() || !onlyActive)
		}) {
			return nil
		}
		return api.Errorf(api.CodeConflict, "Nothing like that is on its way; it may have just finished.")
	})
	if err != nil {
		return api.Room{}, err
	}
	return m.Get(r.ID, "")
}
