// Package room runs group chats of the owner and several agents. Messages reach a member through its session's own queue.
package room

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"slices"
	"strings"
	"sync"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/google/uuid"
	"go.etcd.io/bbolt"
	"golang.org/x/text/unicode/norm"

	"github.com/agentdeck/agentdeck/controller/internal/events"
	"github.com/agentdeck/agentdeck/controller/internal/session"
	"github.com/agentdeck/agentdeck/hosts"
	"github.com/agentdeck/agentdeck/internal/agent"
	"github.com/agentdeck/agentdeck/internal/api"
)

// Manager keeps the rooms. Every field but Recall is required.
type Manager struct {
	DB       *bbolt.DB
	Sessions *session.Manager
	// StartSession is as session.Manager.Create, with worktrees.
	StartSession func(ctx context.Context, request api.NewSession, from string) (*session.Session, error)
	// Review returns the folder that the Files panel shows for a session.
	Review func(session string) (api.Review, error)
	Host   *hosts.Host
	// Program is how a member's shell can run agentdeck.
	Program string
	Recall  Recall
	Bus     *events.Bus
	Log     *slog.Logger

	// hands has a mutex for each member's session. It is held from deciding to act on the session until that is done.
	hands sync.Map
}

var (
	listTopic    = events.Resource("/rooms")
	errNotMember = api.Errorf(api.CodeForbidden, "This session is not a member of that room.")
)

func topicOf(room string) events.Topic { return events.Resource("/rooms/" + room) }

func (m *Manager) read(id string, look func(*ledger) error) error {
	return m.DB.View(func(tx *bbolt.Tx) error {
		l, err := openLedger(tx, id)
		if err != nil {
			return err
		}
		return look(l)
	})
}

// edit stores a change together with the deliveries that it lets start. change must not lock a session.
func (m *Manager) edit(id string, change func(*ledger) error) error {
	err := m.DB.Update(func(tx *bbolt.Tx) error {
		l, err := openLedger(tx, id)
		if err != nil {
			return err
		}
		if err := change(l); err != nil {
			return err
		}
		if err := l.advance(); err != nil {
			return err
		}
		return l.save()
	})
	if err == nil {
		m.Bus.Publish(topicOf(id))
		m.Bus.Publish(listTopic)
	}
	return err
}

// records returns the rooms that the caller may see: a member its own, and the owner all.
func records(tx *bbolt.Tx, caller string) (visible []record, err error) {
	err = roomTable.Each(tx, "", func(_ string, r record) error {
		if !r.Deleted && (caller == "" || r.memberWith(caller) != nil) {
			visible = append(visible, r)
		}
		return nil
	})
	return visible, err
}

// List returns the rooms, most recently active first. caller is a session, and empty for the owner.
func (m *Manager) List(caller string) ([]api.Room, error) {
	rooms := []api.Room{}
	err := m.DB.View(func(tx *bbolt.Tx) error {
		visible, err := records(tx, caller)
		for _, r := range visible {
			rooms = append(rooms, r.view())
		}
		return err
	})
	slices.SortStableFunc(rooms, func(a, b api.Room) int { return b.ActiveAt.Compare(a.ActiveAt) })
	return rooms, err
}

// Get returns the room with this id, or else this name, or else this id prefix.
func (m *Manager) Get(reference, caller string) (api.Room, error) {
	rooms, err := m.List(caller)
	if err != nil {
		return api.Room{}, err
	}
	for _, fits := range []func(api.Room) bool{
		func(r api.Room) bool { return r.ID == reference },
		func(r api.Room) bool { return fold(r.Name) == fold(reference) },
		func(r api.Room) bool { return reference != "" && strings.HasPrefix(r.ID, reference) },
	} {
		if found := slices.DeleteFunc(slices.Clone(rooms), func(r api.Room) bool { return !fits(r) }); len(found) == 1 {
			return found[0], nil
		} else if len(found) > 1 {
			return api.Room{}, api.Errorf(api.CodeBadRequest, "%q fits %d rooms; use an id.", reference, len(found))
		}
	}
	if caller != "" {
		return api.Room{}, errNotMember
	}
	return api.Room{}, api.Errorf(api.CodeNotFound, "There is no room %q.", clip(reference, 200, "…"))
}

// Create makes a room with no members.
func (m *Manager) Create(ctx context.Context, request api.NewRoom) (api.Room, error) {
	r := record{Room: api.Room{ID: uuid.NewString(), CreatedAt: now(), ActiveAt: now()}}
	if request.Root != "" {
		var err error
		if r.Root, err = m.Sessions.LocalFolder(ctx, request.Root); err != nil {
			return api.Room{}, err
		}
	}
	err := m.DB.Update(func(tx *bbolt.Tx) error {
		l := ledger{record: r, tx: tx}
		if err := l.change(api.RoomChange{Name: &request.Name, Mode: new(cmp.Or(request.Mode, api.RoomSerial))}); err != nil {
			return err
		}
		return l.save()
	})
	if err != nil {
		return api.Room{}, err
	}
	m.Bus.Publish(listTopic)
	return m.Get(r.ID, "")
}

// Change renames a room, switches its mode, archives it or restores it.
func (m *Manager) Change(ctx context.Context, room string, change api.RoomChange) (api.Room, error) {
	r, err := m.Get(room, "")
	if err == nil {
		err = m.edit(r.ID, func(l *ledger) error { return l.change(change) })
	}
	if err != nil {
		return api.Room{}, err
	}
	if change.Archived != nil {
		m.awaitSessions(ctx, r.ID)
	}
	changed, err := m.Get(r.ID, "")
	for _, member := range changed.Members {
		// A name that the owner has given a session stays.
		if s := m.Sessions.Get(member.Session); s != nil && changed.Name != r.Name && s.View().Name == sessionName(r.Name, member.Name) {
			err = errors.Join(err, s.Change(ctx, api.SessionChange{Name: new(sessionName(changed.Name, member.Name))}))
		}
	}
	return changed, err
}

func (l *ledger) change(change api.RoomChange) error {
	if change.Name != nil {
		if err := l.rename(*change.Name); err != nil {
			return err
		}
	}
	if change.Mode != nil {
		if l.Mode = *change.Mode; !slices.Contains([]api.RoomMode{api.RoomSerial, api.RoomParallel, api.RoomClaim}, l.Mode) {
			return api.Errorf(api.CodeBadRequest, "The mode must be serial, parallel or claim.")
		}
	}
	if change.Archived != nil {
		if l.Archived = *change.Archived; l.Archived {
			l.stop(api.RoomCancelled, func(*message, *delivery) bool { return true })
		}
		for _, m := range l.view().Members {
			l.addChore(chore{Kind: shelveSession, Session: m.Session})
		}
	}
	return nil
}

func (l *ledger) rename(name string) error {
	name = norm.NFC.String(strings.TrimSpace(name))
	if agent.Gist(name) == "" || utf8.RuneCountInString(name) > api.MaxRoomNameRunes || strings.ContainsFunc(name, unicode.IsControl) {
		return api.Errorf(api.CodeBadRequest, "A room's name must be one line of 1 to %d characters.", api.MaxRoomNameRunes)
	}
	others, err := records(l.tx, "")
	if slices.ContainsFunc(others, func(other record) bool { return other.ID != l.ID && fold(other.Name) == fold(name) }) {
		return api.Errorf(api.CodeConflict, "There is a room called %q already.", name)
	}
	l.Name = name
	return err
}

// Delete removes a room, its messages and its sessions, and returns it as it was.
func (m *Manager) Delete(ctx context.Context, room string) (api.Room, error) {
	r, err := m.Get(room, "")
	if err != nil {
		return r, err
	}
	err = m.edit(r.ID, func(l *ledger) error {
		l.Deleted, l.Archived = true, true
		for _, leaving := range l.view().Members {
			l.dismiss(leaving.Session)
		}
		return nil
	})
	m.awaitSessions(ctx, r.ID)
	return r, err
}

// awaitSessions waits a while for a room's sessions to be archived or deleted. That goes on even if it gives up.
func (m *Manager) awaitSessions(ctx context.Context, room string) {
	ctx, cancel := context.WithTimeout(ctx, 15*time.Second)
	defer cancel()
	changes := m.Bus.Subscribe()
	defer changes.Close()
	for {
		pending := false
		_ = m.read(room, func(l *ledger) error { // a room that is gone has nothing pending
			pending = slices.ContainsFunc(l.Chores, func(c chore) bool { return c.Kind == shelveSession || c.Kind == deleteSession })
			return nil
		})
		if !pending || changes.Await(ctx, topicOf(room), nil) != nil {
			return
		}
	}
}

// Page chooses the newest Limit of the messages whose numbers are From or more, and less than Before unless that is 0.
type Page struct{ From, Before, Limit int64 }

// Chat returns a room and a page of its messages.
func (m *Manager) Chat(room, caller string, page Page) (chat api.RoomChat, err error) {
	r, err := m.Get(room, caller)
	if err != nil {
		return chat, err
	}
	err = m.read(r.ID, func(l *ledger) error {
		chat = api.RoomChat{Room: l.view(), Messages: []api.RoomMessage{}}
		end := min(cmp.Or(page.Before, l.Last+1), l.Last+1)
		for number := max(1, page.From, end-page.Limit); number < end; number++ {
			message, err := l.message(number)
			if err != nil {
				return err
			}
			chat.Messages = append(chat.Messages, message.view())
		}
		return nil
	})
	return chat, err
}
