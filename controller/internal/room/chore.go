package room

import (
	"context"
	"crypto/rand"
	"slices"
	"time"

	"github.com/agentdeck/agentdeck/controller/internal/session"
	"github.com/agentdeck/agentdeck/internal/agent"
	"github.com/agentdeck/agentdeck/internal/api"
)

type choreKind string

const (
	withdrawDelivery choreKind = "withdraw"
	gatherFiles      choreKind = "gather"
	runRecall        choreKind = "recall"
	sendNote         choreKind = "note"
	// shelveSession archives or restores a session, to match its room.
	shelveSession choreKind = "shelve"
	deleteSession choreKind = "delete"
)

// chore is work outside the database. It is stored with the change that calls for it, and dropped once it is done.
type chore struct {
	ID       string    `json:"id"`
	Kind     choreKind `json:"kind"`
	Session  string    `json:"session,omitempty"`
	Delivery string    `json:"delivery,omitempty"`
	// Number is a message's.
	Number int64     `json:"number,omitempty"`
	Since  time.Time `json:"since,omitzero"`
}

// busyChores is how many chores make a room pass over new looks for files, so that a member that floods it starts no flood of gits.
const busyChores = 40

func (l *ledger) addChore(c chore) {
	if c.Kind == gatherFiles && len(l.Chores) >= busyChores {
		return
	}
	c.ID = rand.Text()
	l.Chores = append(l.Chores, c)
}

func (m *Manager) doChore(ctx context.Context, room string, c chore) error {
	keep, err := m.perform(ctx, room, c)
	if err != nil || ctx.Err() != nil {
		return err
	}
	return m.edit(room, func(l *ledger) error {
		l.Chores = slices.DeleteFunc(l.Chores, func(other chore) bool { return other.ID == c.ID })
		if keep == nil {
			return nil
		}
		return keep(l)
	})
}

// perform does a chore. keep stores what it found, if anything.
func (m *Manager) perform(ctx context.Context, room string, c chore) (keep func(*ledger) error, err error) {
	about := &message{}
	err = m.read(room, func(l *ledger) (err error) {
		about, err = l.message(c.Number)
		return err
	})
	if err != nil {
		return nil, err
	}
	s := m.Sessions.Get(c.Session)
	switch {
	case c.Kind == runRecall:
		note := m.recall(ctx, about)
		return func(l *ledger) error { return l.recalled(c.Number, note) }, nil
	case s == nil:
	case c.Kind == withdrawDelivery:
		defer m.takeHands(s.ID())()
		// The note first, or it would start the member again.
		_, _ = s.Cancel(c.Delivery + noteSuffix)
		s.Withdraw(ctx, c.Delivery)
	case c.Kind == gatherFiles:
		found := m.gather(ctx, s.View(), about.Text, c.Since)
		return func(l *ledger) error { return l.collect(c.Session, found) }, nil
	case c.Kind == sendNote:
		defer m.takeHands(s.ID())()
		// A session that has stopped is not worth resuming for a note.
		if ctx.Err() == nil {
			_, _ = s.Relay(session.Relay{ID: c.Delivery + noteSuffix, Label: noteLabel, Text: noteHeading + agent.Quote(about.Note)})
		}
	case c.Kind == shelveSession:
		err = m.shelve(ctx, room, s)
	case c.Kind == deleteSession:
		defer m.hands.Delete(s.ID())
		defer m.takeHands(s.ID())()
		err = s.Delete(ctx)
	}
	return nil, err
}

func (m *Manager) shelve(ctx context.Context, room string, s *session.Session) error {
	defer m.takeHands(s.ID())()
	var archived bool
	err := m.read(room, func(l *ledger) error {
		archived = l.Archived
		return nil
	})
	if err != nil || s.View().Archived == archived {
		return err
	}
	return s.Change(ctx, api.SessionChange{Archived: &archived})
}
