package room

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"go.etcd.io/bbolt"

	"github.com/agentdeck/agentdeck/internal/api"
	"github.com/agentdeck/agentdeck/internal/store"
)

const (
	roomTable    store.Table[record]  = "rooms"
	messageTable store.Table[message] = "room-messages"
	// postedTable has the number of each message that came with an id.
	postedTable   store.Table[int64]          = "room-posted"
	artifactTable store.Table[[]api.Artifact] = "room-artifacts"
)

// record is a room as it is stored.
type record struct {
	api.Room
	Members []member `json:"members"`
	// Hops counts the members' routed messages since the owner's last.
	Hops int `json:"hops,omitempty"`
	// Open has the numbers of the messages with unfinished deliveries, oldest first.
	Open   []int64 `json:"open,omitempty"`
	Chores []chore `json:"chores,omitempty"`
	// Deleted hides the room while its sessions are being deleted.
	Deleted bool `json:"deleted,omitempty"`
}

// member has no Session while that is starting.
type member struct {
	api.RoomMember
	JoinedAt time.Time `json:"joinedAt"`
	// Seen has the numbers of the recent messages that have reached it.
	Seen []int64 `json:"seen,omitempty"`
}

type message struct {
	api.RoomMessage
	Deliveries []delivery `json:"deliveries"`
	// Session is the speaker's, if that is a member.
	Session string `json:"session,omitempty"`
	// Recalled is true once the recall script has been called for, and Note is what it found.
	Recalled bool   `json:"recalled,omitempty"`
	Note     string `json:"note,omitempty"`
}

type delivery struct {
	api.RoomDelivery
	// ID is its id in the session's queue. It and Text are stored before the session is given either.
	ID        string    `json:"id,omitempty"`
	Text      string    `json:"text,omitempty"`
	StartedAt time.Time `json:"startedAt,omitzero"`
	// Carries has the numbers of the messages in Text.
	Carries []int64 `json:"carries,omitempty"`
	// Received is true once the agent's log has it.
	Received bool `json:"received,omitempty"`
	// Spoke is true once the member has posted by itself, so that its answer isn't posted as well.
	Spoke bool `json:"spoke,omitempty"`
}

func (d *delivery) active() bool { return d.State == api.RoomQueued || d.State == api.RoomWorking }

func (d *delivery) unfinished() bool { return d.State == api.RoomWaiting || d.active() }

func (d *delivery) end(state api.RoomDeliveryState, reason string) {
	d.State, d.Reason, d.Text, d.Carries = state, reason, "", nil
}

func (m *message) has(fits func(*delivery) bool) bool {
	for i := range m.Deliveries {
		if fits(&m.Deliveries[i]) {
			return true
		}
	}
	return false
}

func (m *message) view() api.RoomMessage {
	view := m.RoomMessage
	view.Deliveries = []api.RoomDelivery{}
	for _, d := range m.Deliveries {
		view.Deliveries = append(view.Deliveries, d.RoomDelivery)
	}
	return view
}

func (r *record) view() api.Room {
	view := r.Room
	view.Members, view.Backlog = []api.RoomMember{}, len(r.Open)
	for _, m := range r.Members {
		if m.Session != "" {
			view.Members = append(view.Members, m.RoomMember)
		}
	}
	return view
}

func (r *record) member(fits func(member) bool) *member {
	if i := slices.IndexFunc(r.Members, fits); i >= 0 {
		return &r.Members[i]
	}
	return nil
}

func (r *record) memberWith(session string) *member {
	return r.member(func(m member) bool { return session != "" && m.Session == session })
}

func (r *record) memberNamed(name string) *member {
	return r.member(func(m member) bool { return fold(m.Name) == fold(name) })
}

func (r *record) messageKey(number int64) string { return fmt.Sprintf("%s/%012d", r.ID, number) }

// ledger is one room within one transaction. Every rule of a room is a method of it, and touches nothing but the
// database, so a step and all that follows from it are stored together or not at all.
type ledger struct {
	record
	tx *bbolt.Tx
	// open has the messages that save writes: those of record.Open, and any that are posted meanwhile.
	open []*message
}

var errNoRoom = api.Errorf(api.CodeNotFound, "There is no such room.")

func openLedger(tx *bbolt.Tx, id string) (*ledger, error) {
	r, found, err := roomTable.Get(tx, id)
	if err != nil {
		return nil, err
	} else if !found {
		return nil, errNoRoom
	}
	l := &ledger{record: r, tx: tx}
	for _, number := range r.Open {
		m, err := l.message(number)
		if err != nil {
			return nil, err
		}
		l.open = append(l.open, m)
	}
	return l, nil
}

func (l *ledger) message(number int64) (*message, error) {
	if i := slices.IndexFunc(l.open, func(m *message) bool { return m.Number == number }); i >= 0 {
		return l.open[i], nil
	}
	m, _, err := messageTable.Get(l.tx, l.messageKey(number))
	return &m, err
}

// deliveries yields every delivery of the open messages, in the order of their turns.
func (l *ledger) deliveries(yield func(*message, *delivery) bool) {
	for _, m := range l.open {
		for i := range m.Deliveries {
			if !yield(m, &m.Deliveries[i]) {
				return
			}
		}
	}
}

// active returns the session's delivery with this id and its message, or nil if it has ended.
func (l *ledger) active(session, id string) (*message, *delivery) {
	for m, d := range l.deliveries {
		if d.Session == session && d.ID == id && d.active() {
			return m, d
		}
	}
	return nil, nil
}

func (l *ledger) save() error {
	if l.Deleted && len(l.Chores) == 0 {
		prefix := l.ID + "/"
		return errors.Join(roomTable.Delete(l.tx, l.ID), artifactTable.Delete(l.tx, l.ID), messageTable.Clear(l.tx, prefix), postedTable.Clear(l.tx, prefix))
	}
	l.Open = nil
	for _, m := range l.open {
		if m.has((*delivery).unfinished) {
			l.Open = append(l.Open, m.Number)
		}
		if err := messageTable.Put(l.tx, l.messageKey(m.Number), *m); err != nil {
			return err
		}
	}
	return roomTable.Put(l.tx, l.ID, l.record)
}

func now() time.Time { return time.Now().UTC().Truncate(time.Millisecond) }
