package session

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/google/uuid"
	"go.etcd.io/bbolt"

	"github.com/agentdeck/agentdeck/internal/agent"
	"github.com/agentdeck/agentdeck/internal/api"
)

// keptDeliveries is how many finished messages a session remembers, to recognise one that is sent again.
const keptDeliveries = 1000

// delivery is a message in the queue.
type delivery struct {
	api.Delivery
	// Order sorts the queue. It is negative for a message that went to the front.
	Order int64 `json:"order"`
	// Label precedes the text of a message that isn't the owner's.
	Label   string    `json:"label,omitempty"`
	TypedAt time.Time `json:"typedAt,omitzero"`
	// OwnTurn holds it back while the agent works, so that the answer that follows is to it alone.
	OwnTurn bool    `json:"ownTurn,omitempty"`
	Receipt receipt `json:"receipt,omitzero"`
	// Closed is true once the chat no longer shows it apart from the log.
	Closed bool `json:"closed,omitempty"`

	attempt attempt
}

// stored leaves out the words of a finished message: the conversation is kept in the agent's log, not copied.
func (d *delivery) stored() delivery {
	stored := *d
	if d.Closed {
		stored.Text = ""
	}
	return stored
}

func (s *Session) loadQueue(tx *bbolt.Tx) error {
	err := deliveryTable.Each(tx, s.key(""), func(_ string, d delivery) error {
		if !d.Closed {
			s.queue = append(s.queue, &d)
		}
		return nil
	})
	s.sortQueueLocked()
	return err
}

func (s *Session) sortQueueLocked() {
	// What has been typed comes first, in the order of typing.
	slices.SortStableFunc(s.queue, func(a, b *delivery) int {
		if a.TypedAt.IsZero() != b.TypedAt.IsZero() {
			return b.TypedAt.Compare(a.TypedAt)
		}
		return cmp.Or(a.TypedAt.Compare(b.TypedAt), cmp.Compare(a.Order, b.Order))
	})
}

func checkSize(text string) error {
	if len(text) > api.MaxMessageBytes {
		return api.Errorf(api.CodeTooLarge, "A message can have at most %d bytes; attach longer text as a file.", api.MaxMessageBytes)
	}
	return nil
}

func cleanMessage(text string, attachments int) (string, error) {
	if err := checkSize(text); err != nil {
		return "", err
	}
	if text = strings.TrimSpace(agent.Clean(text)); agent.Gist(text) == "" && attachments == 0 {
		return "", api.Errorf(api.CodeBadRequest, "The message is empty.")
	}
	return text, nil
}

// Send stores a message for typing. from is the id of the session that sends it, and empty for the owner.
func (s *Session) Send(message api.NewMessage, from string) (api.Delivery, error) {
	if from != "" && s.info.RunsInput {
		return api.Delivery{}, api.Errorf(api.CodeForbidden, "Only the owner may type into a shell, and this call came from inside an agent's session.")
	}
	if s.m.isReadOnly(from) && !s.View().ReadOnly {
		return api.Delivery{}, api.Errorf(api.CodeForbidden, "This session is read-only, so it can't type into one that may change files.")
	}
	if !api.ValidID(message.ID) {
		return api.Delivery{}, api.ErrID
	}
	text, err := cleanMessage(message.Text, len(message.Attachments))
	if err != nil {
		return api.Delivery{}, err
	}
	attachments, err := s.findAttachments(message.Attachments)
	if err != nil {
		return api.Delivery{}, err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if earlier, err := s.findLocked(message.ID); earlier != nil || err != nil {
		return cmp.Or(earlier, &delivery{}).Delivery, err
	}
	defer s.publishLocked()
	return s.enqueueLocked(api.Delivery{ID: message.ID, Text: text, Attachments: attachments, From: from}, false)
}

func (s *Session) enqueueLocked(message api.Delivery, first bool) (api.Delivery, error) {
	d := &delivery{Delivery: message}
	if d.From != "" {
		// Coming first, the label also keeps the text from being a "/" or "!" command.
		name := d.From
		if sender := s.m.Get(d.From); sender != nil {
			name = sender.View().Name
		}
		d.Label = sessionLabel + strconv.Quote(name) + ", not from the user]\n"
	}
	return s.storeLocked(d, first)
}

func (s *Session) storeLocked(d *delivery, first bool) (api.Delivery, error) {
	switch {
	case s.record.Exit != nil:
		return api.Delivery{}, errExited
	case len(s.queue) >= api.MaxQueued:
		return api.Delivery{}, api.Errorf(api.CodeTooLarge, "%d messages are waiting already; cancel some first.", api.MaxQueued)
	}
	s.touchLocked()
	s.record.Deliveries++
	d.Order = s.record.Deliveries
	d.ID, d.State, d.CreatedAt = cmp.Or(d.ID, uuid.NewString()), api.DeliveryQueued, s.record.ActiveAt
	if first {
		d.Order = -d.Order
	}
	s.nameAfterLocked(d.Text)
	err := s.m.options.DB.Update(func(tx *bbolt.Tx) error {
		if err := s.pruneLocked(tx); err != nil {
			return err
		}
		return s.putLocked(tx, d)
	})
	if err != nil {
		return api.Delivery{}, err
	}
	s.queue = append(s.queue, d)
	s.sortQueueLocked()
	s.scheduleLocked()
	return d.Delivery, nil
}

// nameAfterLocked keeps the first prompt, which names a session that has no other name.
func (s *Session) nameAfterLocked(prompt string) {
	const nameRunes = 60
	if s.record.FirstPrompt == "" && s.logger != nil && !agent.IsSlashCommand(prompt) {
		s.record.FirstPrompt = oneLine(prompt, nameRunes)
	}
}

func (s *Session) pruneLocked(tx *bbolt.Tx) error {
	if s.record.Deliveries%keptDeliveries != 0 {
		return nil
	}
	return deliveryTable.Each(tx, s.key(""), func(key string, d delivery) error {
		if d.Closed && max(d.Order, -d.Order) <= s.record.Deliveries-keptDeliveries {
			return deliveryTable.Delete(tx, key)
		}
		return nil
	})
}

// findLocked returns the delivery with this id, finished or not, or nil.
func (s *Session) findLocked(id string) (found *delivery, err error) {
	if i := slices.IndexFunc(s.queue, func(d *delivery) bool { return d.ID == id }); i >= 0 {
		return s.queue[i], nil
	}
	err = s.m.options.DB.View(func(tx *bbolt.Tx) error {
		stored, ok, err := deliveryTable.Get(tx, s.key(id))
		if ok {
			found = &stored
		}
		return err
	})
	return found, err
}

// Delivery returns how far a message has come.
func (s *Session) Delivery(id string) (api.Delivery, error) { return s.amend(id, nil) }

// Edit replaces the text of a message that is still queued.
func (s *Session) Edit(id, text string) (api.Delivery, error) {
	return s.amend(id, func(d *delivery) (err error) {
		if d.State != api.DeliveryQueued {
			return api.Errorf(api.CodeConflict, "That message is no longer queued, so it can't be changed.")
		}
		d.Text, err = cleanMessage(text, len(d.Attachments))
		return err
	})
}

// Cancel withdraws a queued message, or takes one that has gone wrong out of the chat.
func (s *Session) Cancel(id string) (api.Delivery, error) {
	return s.amend(id, func(d *delivery) error {
		switch d.State {
		case api.DeliveryTyping, api.DeliverySent:
			return api.Errorf(api.CodeConflict, "That message has been typed already.")
		case api.DeliveryQueued:
			d.State = api.DeliveryCancelled
		default:
		}
		d.Closed = true
		return nil
	})
}

// amend applies change to a delivery and stores it, or leaves the delivery as it was.
func (s *Session) amend(id string, change func(*delivery) error) (api.Delivery, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	d, err := s.findLocked(id)
	switch {
	case err != nil:
		return api.Delivery{}, err
	case d == nil:
		return api.Delivery{}, api.Errorf(api.CodeNotFound, "There is no such message.")
	case change == nil:
		return d.Delivery, nil
	}
	changed := *d
	if err := change(&changed); err != nil {
		return api.Delivery{}, err
	}
	if err := s.saveLocked(&changed); err != nil {
		return api.Delivery{}, err
	}
	*d = changed
	s.dropClosedLocked()
	s.publishLocked()
	return d.Delivery, nil
}

func (s *Session) dropClosedLocked() {
	s.queue = slices.DeleteFunc(s.queue, func(d *delivery) bool { return d.Closed })
}

func (s *Session) firstLocked(state api.DeliveryState) *delivery {
	if i := slices.IndexFunc(s.queue, func(d *delivery) bool { return d.State == state }); i >= 0 {
		return s.queue[i]
	}
	return nil
}

// inFlightLocked returns the message being typed. There is never more than one.
func (s *Session) inFlightLocked() *delivery { return s.firstLocked(api.DeliveryTyping) }

// nextLocked returns the message to type next. The owner can still steer an agent that others are waiting for.
func (s *Session) nextLocked() *delivery {
	busy := s.sight.reading.State != api.StateIdle || s.awaitsReceiptLocked()
	for _, d := range s.queue {
		if d.State == api.DeliveryQueued && (!d.OwnTurn || !busy) {
			return d
		}
	}
	return nil
}
