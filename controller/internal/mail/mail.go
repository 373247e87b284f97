// Package mail carries messages between sessions. Nothing is typed, so a draft or an open prompt on the receiver is left alone.
package mail

import (
	"cmp"
	"crypto/rand"
	"fmt"
	"log/slog"
	"slices"
	"strings"
	"sync"
	"time"

	"go.etcd.io/bbolt"

	"github.com/agentdeck/agentdeck/controller/internal/events"
	"github.com/agentdeck/agentdeck/controller/internal/session"
	"github.com/agentdeck/agentdeck/internal/agent"
	"github.com/agentdeck/agentdeck/internal/api"
	"github.com/agentdeck/agentdeck/internal/store"
)

// Options are all required.
type Options struct {
	// Enabled is false while messaging is off. Stored mail then stays as it is.
	Enabled  bool
	DB       *bbolt.DB
	Sessions *session.Manager
	Bus      *events.Bus
	Log      *slog.Logger
}

// Office stores and delivers mail.
type Office struct {
	options Options

	mu sync.Mutex
	// letters are oldest first.
	letters []letter
	// rounds has the receivers for which a goroutine is delivering.
	rounds map[string]bool
}

const letterTable store.Table[letter] = "mail"

// letter is mail as it is stored.
type letter struct {
	api.Mail
	// Since is where the receiver's log stood when it was sent. Its receipt comes after that.
	Since session.Position `json:"since,omitzero"`
	// TriedAt is stored before the agent's own queue is given it, and Handed after. Only a crash leaves one without the other.
	TriedAt time.Time `json:"triedAt,omitzero"`
	Handed  bool      `json:"handed,omitempty"`
}

func (l letter) key() string { return fmt.Sprintf("%020d", l.Order) }

func (l letter) waits() bool { return l.State == api.MailWaiting }

var (
	errOff      = api.Errorf(api.CodeUnavailable, "Messages between sessions are off; the owner can turn them on with AGENT_DECK_MESSAGING=1.")
	errNotFound = api.Errorf(api.CodeNotFound, "There is no such message for this session.")
)

// Load reads the stored mail. It starts nothing.
func Load(options Options) (*Office, error) {
	o := &Office{options: options, rounds: map[string]bool{}}
	return o, options.DB.View(func(tx *bbolt.Tx) error {
		return letterTable.Each(tx, "", func(_ string, l letter) error {
			o.letters = append(o.letters, l)
			return nil
		})
	})
}

// admit returns the session that is calling.
func (o *Office) admit(caller string) (*session.Session, error) {
	if !o.options.Enabled {
		return nil, errOff
	}
	if s := o.options.Sessions.Get(caller); s != nil {
		return s, nil
	}
	return nil, api.Errorf(api.CodeForbidden, "Only a session has mail, and this call had no session's token.")
}

// Peers lists the running sessions that the caller can write to.
func (o *Office) Peers(caller string) ([]api.Peer, error) {
	if _, err := o.admit(caller); err != nil {
		return nil, err
	}
	peers := []api.Peer{}
	for _, view := range o.options.Sessions.List() {
		if view.Mail && view.Exit == nil && view.ID != caller {
			peers = append(peers, api.Peer{ID: view.ID, Name: view.Name, Agent: view.Agent, Cwd: view.Cwd, State: view.State})
		}
	}
	return peers, nil
}

// Send stores a message from the caller.
func (o *Office) Send(caller string, request api.NewMail) (api.Mail, error) {
	sender, err := o.admit(caller)
	if err != nil {
		return api.Mail{}, err
	}
	if len(request.Text) > api.MaxMailBytes {
		return api.Mail{}, api.Errorf(api.CodeTooLarge, "A message can have at most %d bytes; put longer text in a file and name that.", api.MaxMailBytes)
	}
	receiver, err := o.options.Sessions.Find(request.To)
	if err != nil {
		return api.Mail{}, err
	}
	text := strings.TrimSpace(agent.Clean(request.Text))
	switch {
	case agent.Gist(text) == "":
		return api.Mail{}, api.Errorf(api.CodeBadRequest, "The message is empty.")
	case receiver == sender:
		return api.Mail{}, api.Errorf(api.CodeBadRequest, "That is this session itself.")
	case !receiver.View().Mail:
		return api.Mail{}, api.Errorf(api.CodeBadRequest,
			"%q can't get messages; only Claude Code and Codex sessions on this computer can, if they were started with messaging on.", receiver.View().Name)
	}
	from := sender.View()
	mail, err := o.post(letter{Since: receiver.Position(), Mail: api.Mail{
		ID: strings.ToLower(rand.Text()[:12]), From: caller, FromName: from.Name, FromAgent: from.Agent, To: receiver.ID(), Text: text,
		State: api.MailWaiting, CreatedAt: time.Now().UTC().Truncate(time.Millisecond),
	}}, sender.OwnerWroteAt())
	if err != nil {
		return api.Mail{}, err
	}
	o.announce(mail.To)
	return o.explained(mail), nil
}

func (o *Office) post(l letter, ownerWroteAt time.Time) (api.Mail, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.countLocked(letter.waits) >= api.MaxWaitingMail {
		return api.Mail{}, api.Errorf(api.CodeTooLarge, "%d messages are waiting in the deck already, so this one was not sent.", api.MaxWaitingMail)
	}
	// Taken from the clock, so that it goes on rising after the newest has been dropped.
	if l.Order = l.CreatedAt.UnixMicro(); len(o.letters) > 0 {
		l.Order = max(l.Order, o.letters[len(o.letters)-1].Order+1)
	}
	err := o.options.DB.Update(func(tx *bbolt.Tx) error {
		if err := spend(tx, l.From, l.CreatedAt, ownerWroteAt); err != nil {
			return err
		}
		return letterTable.Put(tx, l.key(), l)
	})
	if err == nil {
		o.letters = append(o.letters, l)
	}
	return l.Mail, err
}

func (o *Office) countLocked(fits func(letter) bool) (count int) {
	for _, l := range o.letters {
		if fits(l) {
			count++
		}
	}
	return count
}

// announce wakes whoever waits on the receiver's behalf.
func (o *Office) announce(receiver string) { o.options.Bus.Publish(events.Topic(receiver)) }

// explained notes why mail is held up, if that won't pass by itself.
func (o *Office) explained(mail api.Mail) api.Mail {
	switch receiver := o.options.Sessions.Get(mail.To); {
	case mail.State != api.MailWaiting || receiver == nil:
	case receiver.View().Exit != nil:
		mail.Note = "That session is stopped. The message is kept until the owner resumes it."
	case receiver.TakesMailByHand() && receiver.Position().Log == "":
		mail.Note = "That session has no conversation yet. The message is kept until it has had its first message from the owner."
	case receiver.View().State == api.StateWaiting:
		mail.Note = "That session is waiting for the owner's answer, and gets the message afterwards."
	}
	return mail
}

func (o *Office) filter(fits func(letter) bool) []letter {
	o.mu.Lock()
	defer o.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(o.letters), func(l letter) bool { return !fits(l) })
}

func (o *Office) waitingFor(receiver string) []letter {
	return o.filter(func(l letter) bool { return l.To == receiver && l.waits() })
}

// List returns all that is kept of what the caller has sent or been sent, oldest first. The owner gets everyone's.
func (o *Office) List(caller string) []api.Mail {
	list := []api.Mail{}
	for _, l := range o.filter(func(l letter) bool { return caller == "" || l.From == caller || l.To == caller }) {
		list = append(list, o.explained(l.Mail))
	}
	return list
}

// Acknowledge marks one of the caller's messages as delivered. Doing so again changes nothing.
func (o *Office) Acknowledge(caller, id string) error {
	if _, err := o.admit(caller); err != nil {
		return err
	}
	if len(o.filter(func(l letter) bool { return l.ID == id && l.To == caller })) == 0 {
		return errNotFound
	}
	return o.markDelivered(caller, []string{id})
}

func (o *Office) markDelivered(receiver string, ids []string) error {
	defer o.announce(receiver)
	return o.amend(func(l *letter) {
		if l.To == receiver && l.waits() && slices.Contains(ids, l.ID) {
			l.State, l.Note, l.DeliveredAt = api.MailDelivered, "", time.Now().UTC().Truncate(time.Millisecond)
		}
	})
}

// amend stores what change does to each letter, and drops those that are no longer kept.
func (o *Office) amend(change func(*letter)) error {
	o.mu.Lock()
	defer o.mu.Unlock()
	next := slices.Clone(o.letters)
	var delivered []letter
	for i := range next {
		if change(&next[i]); !next[i].waits() {
			delivered = append(delivered, next[i])
		}
	}
	slices.SortStableFunc(delivered, func(a, b letter) int { return a.DeliveredAt.Compare(b.DeliveredAt) })
	old := delivered[:max(0, len(delivered)-api.MaxWaitingMail)]
	dropped := func(l letter) bool {
		return l.waits() && o.options.Sessions.Get(l.To) == nil || slices.ContainsFunc(old, func(other letter) bool { return other.ID == l.ID })
	}
	var kept []letter
	err := o.options.DB.Update(func(tx *bbolt.Tx) (err error) {
		for i, l := range next {
			if dropped(l) {
				err = cmp.Or(err, letterTable.Delete(tx, l.key()))
			} else if kept = append(kept, l); l != o.letters[i] {
				err = cmp.Or(err, letterTable.Put(tx, l.key(), l))
			}
		}
		return err
	})
	if err == nil {
		o.letters = kept
	}
	return err
}
