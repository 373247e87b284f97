package session

import (
	"cmp"
	"context"
	"strings"
	"time"

	"github.com/agentdeck/agentdeck/controller/internal/events"
	"github.com/agentdeck/agentdeck/internal/api"
)

// The starts of the labels of text that the owner did not type into this session.
const (
	sessionLabel = "[From the Agent Deck session "
	relayLabel   = "[Agent Deck "
)

// Relay is text that a task or a room hands to an agent.
type Relay struct {
	// ID has a colon, which no client's has. Relaying it again returns the first Delivery and types nothing.
	ID string
	// Label says what this is and whose words they are. It is typed first, as "[Agent Deck LABEL]" on a line of its own,
	// which also keeps the text from being a "/" or "!" command.
	Label string
	// From is the id of the session whose words these are, if they are a session's.
	From string
	Text string
}

// Relay queues text for a turn of its own: it is typed only while the agent is idle. Manager.AwaitTurn gives the answer.
func (s *Session) Relay(relay Relay) (api.Delivery, error) {
	const labelRunes = 600
	if s.info.RunsInput || s.logger == nil {
		return api.Delivery{}, api.Errorf(api.CodeBadRequest, "%q is not an agent with a chat, so it can't be given work.", s.View().Name)
	}
	text, err := cleanMessage(relay.Text, 0)
	if err != nil {
		return api.Delivery{}, err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if earlier, err := s.findLocked(relay.ID); earlier != nil || err != nil {
		return cmp.Or(earlier, &delivery{}).Delivery, err
	}
	defer s.publishLocked()
	return s.storeLocked(&delivery{
		Delivery: api.Delivery{ID: relay.ID, Text: text, From: relay.From},
		Label:    relayLabel + oneLine(relay.Label, labelRunes) + "]\n", OwnTurn: true,
	}, false)
}

// AwaitTyping returns the state of a delivery once the queue is through with it.
func (s *Session) AwaitTyping(ctx context.Context, id string) (api.DeliveryState, error) {
	changes := s.m.options.Bus.Subscribe()
	defer changes.Close()
	for {
		d, err := s.Delivery(id)
		if err != nil || d.State != api.DeliveryQueued && d.State != api.DeliveryTyping || s.m.Get(s.id) == nil {
			return d.State, err
		}
		// The end of typing is announced only if it changes the session's view.
		var again <-chan time.Time
		if d.State == api.DeliveryTyping {
			again = time.After(200 * time.Millisecond)
		}
		if err := changes.Await(ctx, events.Topic(s.id), again); err != nil {
			return "", err
		}
	}
}

// Withdraw takes a relay out of the queue, or interrupts the turn that it began. If the agent is asking something or
// is out of reach, the turn is left to the owner.
func (s *Session) Withdraw(ctx context.Context, id string) {
	const patience, glance = 10 * time.Second, 500 * time.Millisecond
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	_, _ = s.Cancel(id) // refused once it has been typed
	if state, _ := s.AwaitTyping(ctx, id); state != api.DeliverySent {
		_, _ = s.Cancel(id) // a dialog may have swallowed the paste, and put it back in the queue
		return
	}
	// The agent may be in a later turn by now, which is not ours to end.
	brief, cancel := context.WithTimeout(ctx, glance)
	defer cancel()
	if _, err := s.m.AwaitTurn(brief, s.id, id); err != nil && ctx.Err() == nil {
		_ = s.Interrupt(ctx)
	}
}

func isLabelled(text string) bool {
	return strings.HasPrefix(text, relayLabel) || strings.HasPrefix(text, sessionLabel)
}
