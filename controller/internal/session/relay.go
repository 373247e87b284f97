package session

import (
	"cmp"
	"strings"

	"github.com/agentdeck/agentdeck/internal/api"
)

// The starts of the labels of text that the owner did not type into this session.
const (
	sessionLabel = "[From the Agent Deck session "
	relayLabel   = "[Agent Deck "
)

// Relay is text that a task or a room hands to an agent.
type Relay struct {
	// ID is 1 to 100 letters, digits and "_.:-". Relaying it again returns the first Delivery and types nothing.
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
	if !validMessageID.MatchString(relay.ID) {
		return api.Delivery{}, errMessageID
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

func isLabelled(text string) bool {
	return strings.HasPrefix(text, relayLabel) || strings.HasPrefix(text, sessionLabel)
}
