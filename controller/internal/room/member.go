package room

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"go.etcd.io/bbolt"
	"golang.org/x/text/unicode/norm"

	"github.com/agentdeck/agentdeck/internal/api"
)

var (
	// validName is words of letters and digits, joined by single spaces, dots, dashes or underscores.
	validName = regexp.MustCompile(`^[\pL\p{Nd}][\pL\pM\p{Nd}]*([ ._-][\pL\p{Nd}][\pL\pM\p{Nd}]*)*$`)
	// reservedNames would let a member pass for the owner, or for everyone.
	reservedNames = []string{everyone, "owner", "user", "the user", "you", "deck"}
)

// AddMember starts a session that the room owns.
func (m *Manager) AddMember(ctx context.Context, room string, request api.NewRoomMember) (api.RoomMember, error) {
	r, err := m.Get(room, "")
	if err == nil {
		err = m.Sessions.CheckChat(request.Host, request.Agent)
	}
	if err != nil {
		return api.RoomMember{}, err
	}
	var joining api.RoomMember
	err = m.edit(r.ID, func(l *ledger) (err error) {
		joining, err = l.reserve(request)
		return err
	})
	if err != nil {
		return api.RoomMember{}, err
	}
	if cmp.Or(request.Host, api.LocalHost) == api.LocalHost {
		request.Cwd = cmp.Or(request.Cwd, r.Root)
	}
	ctx = context.WithoutCancel(ctx)
	s, failure := m.StartSession(ctx, api.NewSession{
		Agent: request.Agent, Host: request.Host, Cwd: request.Cwd, Worktree: request.Worktree, Name: sessionName(r.Name, joining.Name),
	}, "")
	if failure == nil {
		joining.Session = s.ID()
	}
	err = m.edit(r.ID, func(l *ledger) error { return l.admit(joining.Name, joining.Session) })
	if failure == nil && err != nil {
		return api.RoomMember{}, errors.Join(err, s.Delete(ctx))
	}
	return joining, cmp.Or(failure, err)
}

func sessionName(room, member string) string { return fmt.Sprintf("%s (%s)", member, room) }

// reserve takes a name for a member whose session is about to be started.
func (l *ledger) reserve(request api.NewRoomMember) (joining api.RoomMember, err error) {
	name := norm.NFC.String(strings.TrimPrefix(strings.TrimSpace(request.Name), "@"))
	if name == "" {
		name = request.Agent
		for n := 2; l.memberNamed(name) != nil; n++ {
			name = fmt.Sprintf("%s-%d", request.Agent, n)
		}
	}
	switch {
	case l.Archived:
		return joining, errArchived
	case len(l.Members) >= api.MaxRoomMembers:
		return joining, api.Errorf(api.CodeTooLarge, "A room can have at most %d members.", api.MaxRoomMembers)
	case !isName(name):
		return joining, api.Errorf(api.CodeBadRequest,
			"A member's name must be at most %d letters and digits, with single spaces, dots or dashes between them.", api.MaxMemberNameRunes)
	case slices.Contains(reservedNames, fold(name)):
		return joining, api.Errorf(api.CodeBadRequest, "A member can't be called %q.", name)
	case l.memberNamed(name) != nil:
		return joining, api.Errorf(api.CodeConflict, "This room has a member called %q already.", name)
	}
	joining = api.RoomMember{Name: name, Agent: request.Agent, Worktree: request.Worktree}
	l.Members = append(l.Members, member{RoomMember: joining, JoinedAt: now()})
	return joining, nil
}

func isName(name string) bool {
	return utf8.RuneCountInString(name) <= api.MaxMemberNameRunes && validName.MatchString(name)
}

// admit gives a reserved name its session, or frees it if there is none.
func (l *ledger) admit(name, session string) error {
	switch {
	case session == "":
		l.Members = slices.DeleteFunc(l.Members, func(m member) bool { return m.Name == name })
	case l.Deleted:
		return errNoRoom
	default:
		l.memberNamed(name).Session = session
		l.notice("%s joined.", name)
		if l.Archived {
			l.addChore(chore{Kind: shelveSession, Session: session})
		}
	}
	return nil
}

// Recover settles the members that were joining when the daemon last stopped. Call it before anything else.
func (m *Manager) Recover() error {
	var rooms []record
	err := m.DB.View(func(tx *bbolt.Tx) (err error) {
		rooms, err = records(tx, "")
		return err
	})
	for _, r := range rooms {
		for _, joining := range r.Members {
			if joining.Session != "" {
				continue
			}
			for _, s := range m.Sessions.List() {
				if s.Name == sessionName(r.Name, joining.Name) && !s.CreatedAt.Before(joining.JoinedAt) {
					joining.Session = s.ID
				}
			}
			err = errors.Join(err, m.edit(r.ID, func(l *ledger) error { return l.admit(joining.Name, joining.Session) }))
		}
	}
	return err
}

// RemoveMember takes a member out of a room and deletes its session. Its messages stay.
func (m *Manager) RemoveMember(ctx context.Context, room, name string) (removed api.RoomMember, err error) {
	r, err := m.Get(room, "")
	if err != nil {
		return removed, err
	}
	err = m.edit(r.ID, func(l *ledger) error {
		leaving, err := l.findMember(name)
		if err == nil {
			removed = leaving.RoomMember
			l.dismiss(removed.Session)
			l.notice("%s was removed.", removed.Name)
		}
		return err
	})
	m.awaitSessions(ctx, r.ID)
	return removed, err
}

func (l *ledger) findMember(name string) (*member, error) {
	if m := l.memberNamed(name); m != nil && m.Session != "" {
		return m, nil
	}
	return nil, api.Errorf(api.CodeNotFound, "This room has no member %q.", clip(name, 200, "…"))
}

func (l *ledger) dismiss(session string) {
	l.stop(api.RoomCancelled, func(_ *message, d *delivery) bool { return d.Session == session })
	l.Members = slices.DeleteFunc(l.Members, func(m member) bool { return m.Session == session })
	l.Chores = slices.DeleteFunc(l.Chores, func(c chore) bool { return c.Session == session })
	l.addChore(chore{Kind: deleteSession, Session: session})
}
