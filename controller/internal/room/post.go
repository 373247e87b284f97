package room

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/agentdeck/agentdeck/internal/agent"
	"github.com/agentdeck/agentdeck/internal/api"
)

var (
	leadingName = regexp.MustCompile(`^[@＠]([\pL\pM\pN_-]+)([\s,:，：]|$)`)
	errArchived = api.Errorf(api.CodeConflict, "This room is archived; restore it first.")
)

// Say posts a message. caller is the speaker's session, and empty for the owner.
func (m *Manager) Say(room, caller string, request api.NewRoomMessage) (posted api.RoomMessage, err error) {
	switch {
	case len(request.Text) > api.MaxRoomMessageBytes:
		return posted, api.Errorf(api.CodeTooLarge, "A room's message can have at most %d bytes; put longer text in a file and name that.", api.MaxRoomMessageBytes)
	case !api.ValidID(request.ID):
		return posted, api.ErrID
	}
	if request.Text = strings.TrimSpace(agent.Clean(request.Text)); agent.Gist(request.Text) == "" {
		return posted, api.Errorf(api.CodeBadRequest, "The message is empty.")
	}
	r, err := m.Get(room, caller)
	if err != nil {
		return posted, err
	}
	answering := m.typedInto(r.ID, caller)
	var said *message
	err = m.edit(r.ID, func(l *ledger) (err error) {
		said, err = l.say(caller, answering, request)
		return err
	})
	if err != nil {
		return posted, err
	}
	return said.view(), nil
}

// typedInto returns the id of the delivery that a member is answering, if any. While one is still in the session's
// queue, the member's words come from some other turn.
func (m *Manager) typedInto(room, session string) (id string) {
	s := m.Sessions.Get(session)
	if s == nil {
		return ""
	}
	_ = m.read(room, func(l *ledger) error { // the edit that follows reports the failure
		for _, d := range l.deliveries {
			if d.Session == session && d.active() {
				id = d.ID
			}
		}
		return nil
	})
	if d, err := s.Delivery(id); err != nil || d.State == api.DeliveryQueued {
		return ""
	}
	return id
}

// say posts for the owner, or for the member with this session. answering is the id of a delivery, or empty.
func (l *ledger) say(session, answering string, request api.NewRoomMessage) (*message, error) {
	speaker := l.memberWith(session)
	if session != "" && speaker == nil {
		return nil, errNotMember
	}
	key := l.ID + "/" + session + "/" + request.ID
	if number, found, err := postedTable.Get(l.tx, key); found || err != nil {
		earlier, failure := l.message(number)
		return earlier, cmp.Or(err, failure)
	}
	if l.Archived {
		return nil, errArchived
	}
	if speaker == nil && len(l.Open) >= api.MaxRoomBacklog {
		return nil, api.Errorf(api.CodeTooLarge, "%d messages are on their way in this room already; wait, or cancel some.", api.MaxRoomBacklog)
	}
	to := mentions(request.Text, l.names())
	if len(request.To) > 0 {
		var err error
		if to, err = l.named(request.To); err != nil {
			return nil, err
		}
	}
	// A slip in a name would otherwise set every member to work.
	if name := leadingName.FindStringSubmatch(request.Text); speaker == nil && len(to) == 0 && name != nil {
		return nil, api.Errorf(api.CodeBadRequest, "There is no member called %.40q here; correct the name, or use @all.", name[1])
	}
	posted := l.post(speaker, request.Text, to)
	if speaker != nil {
		l.heard(speaker, posted, answering)
	}
	if posted.ID = request.ID; posted.ID == "" {
		return posted, nil
	}
	return posted, postedTable.Put(l.tx, key, posted.Number)
}

func (l *ledger) names() (names []string) {
	for _, m := range l.view().Members {
		names = append(names, m.Name)
	}
	return names
}

// named returns the members' own spellings of these names, each once.
func (l *ledger) named(names []string) (to []string, err error) {
	for _, name := range names {
		more := l.names()
		if name = strings.TrimPrefix(name, "@"); fold(name) != everyone {
			m, err := l.findMember(name)
			if err != nil {
				return nil, err
			}
			more = []string{m.Name}
		}
		to = append(to, slices.DeleteFunc(more, func(name string) bool { return slices.Contains(to, name) })...)
	}
	return to, nil
}

// post adds a message and routes it. speaker is nil for the owner.
func (l *ledger) post(speaker *member, text string, to []string) *message {
	var m *message
	state := api.RoomWaiting
	if speaker == nil {
		m = l.add(api.SpeakerOwner, "", text)
		l.Hops, l.Paused = 0, false
		if len(to) == 0 {
			to = l.names()
		}
	} else {
		m = l.add(api.SpeakerMember, speaker.Name, text)
		m.Session = speaker.Session
		if to = slices.DeleteFunc(to, func(name string) bool { return name == speaker.Name }); len(to) > 0 && !l.hop() {
			state = api.RoomHeld
		}
	}
	for _, name := range to {
		m.Deliveries = append(m.Deliveries, delivery{RoomDelivery: api.RoomDelivery{
			Member: name, Session: l.memberNamed(name).Session, Step: api.StepAnswer, State: state,
		}})
	}
	return m
}

// hop reports whether one more message may pass between members. The count is the room's, not a chain's, so that
// messages to several members can't multiply.
func (l *ledger) hop() bool {
	if l.Hops < api.MaxRoomHops {
		l.Hops++
		return true
	}
	if !l.Paused {
		l.Paused = true
		l.notice("The members have passed %d messages to each other, so no more are delivered until you speak.", api.MaxRoomHops)
	}
	return false
}

// heard draws the consequences of a member's message for the delivery that it answers.
func (l *ledger) heard(speaker *member, said *message, answering string) {
	since := speaker.JoinedAt
	if asked, d := l.active(speaker.Session, answering); d != nil {
		d.Spoke, since = true, d.StartedAt
		if d.Step == api.StepOffer && isClaim(said.Text) {
			said.Claim = l.claim(asked, speaker)
		}
	}
	l.addChore(chore{Kind: gatherFiles, Session: speaker.Session, Number: said.Number, Since: since})
}

func (l *ledger) notice(format string, args ...any) {
	l.add(api.SpeakerDeck, "", fmt.Sprintf(format, args...))
}

func (l *ledger) add(speaker api.RoomSpeaker, from, text string) *message {
	const previewBytes = 300
	l.Last++
	l.ActiveAt, l.Preview = now(), strings.Join(strings.Fields(clip(text, previewBytes, "…")), " ")
	if speaker != api.SpeakerDeck {
		l.Preview = cmp.Or(from, "You") + ": " + l.Preview
	}
	m := &message{RoomMessage: api.RoomMessage{Number: l.Last, Speaker: speaker, From: from, Text: text, Time: l.ActiveAt}}
	l.open = append(l.open, m)
	return m
}

// clip cuts text to limit bytes, mark included, between characters.
func clip(text string, limit int, mark string) string {
	if len(text) <= limit {
		return text
	}
	return strings.ToValidUTF8(text[:limit-len(mark)], "") + mark
}
