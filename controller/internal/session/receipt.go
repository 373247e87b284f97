package session

import (
	"slices"
	"time"

	"github.com/agentdeck/agentdeck/internal/agent"
	"github.com/agentdeck/agentdeck/internal/api"
)

// How long a message may be missing from the log before it is unconfirmed. A later receipt still corrects that.
const (
	idleReceiptWait    = 10 * time.Second
	workingReceiptWait = 60 * time.Second
)

// receipt finds a delivery in the log again: it is the first message from Position on that has this Fingerprint.
type receipt struct {
	Position
	Fingerprint string `json:"fingerprint"`
}

func fingerprint(message api.Message) string {
	return digest(message.Time.UTC().Format(time.RFC3339Nano) + message.Text)
}

// settle ends the typing of a delivery, unless a receipt has done so meanwhile.
func (s *Session) settle(d *delivery, state api.DeliveryState, reason string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	// A line such as "exit" ends the session before it is known to be typed.
	if d.State == api.DeliveryTyping || d.State == api.DeliveryUnconfirmed && state == api.DeliveryTyped {
		d.State, d.Reason = state, reason
		d.Closed = state == api.DeliveryTyped && s.logger == nil
		s.rememberLocked(d)
		s.dropClosedLocked()
		s.publishLocked()
		s.scheduleLocked()
	}
}

// receiveLocked applies one log record to the queue, and returns the deliveries that it changed.
func (s *Session) receiveLocked(record agent.Record) (changed []*delivery) {
	text, logged := record.Enqueued, false
	if record.Message != nil {
		// A slash command stays in the chat only until the conversation moves on.
		changed = s.closeTypedLocked()
		if logged = record.Message.Role == api.RoleUser; logged {
			text = record.Message.Text
		}
	}
	if text == "" {
		return changed
	}
	// The newest fitting message that is still expected wins over one that was given up on, in case it was sent again.
	var match *delivery
	gist := agent.Gist(text)
	for _, d := range s.queue {
		expected := d.State == api.DeliveryTyping || d.State == api.DeliverySent && logged
		if d.Closed || !expected && d.State != api.DeliveryUnconfirmed || s.log.replaying && record.Time.Before(d.TypedAt) {
			continue
		}
		if (match == nil || match.State == api.DeliveryUnconfirmed && expected) && agent.Gist(s.typing(d).Text) == gist {
			match = d
		}
	}
	if logged {
		s.noteOwnerLocked(*record.Message, match)
	}
	if match != nil {
		match.State, match.Reason, match.Closed, match.attempt = api.DeliverySent, "", logged, attempt{}
		if logged {
			match.Receipt = receipt{Position{Log: s.record.LogPath, At: s.record.LogCursor}, fingerprint(*record.Message)}
		}
		changed = append(changed, match)
	}
	return changed
}

func (s *Session) closeTypedLocked() (changed []*delivery) {
	for _, d := range s.queue {
		if d.State == api.DeliveryTyped && !d.Closed {
			d.Closed, changed = true, append(changed, d)
		}
	}
	return changed
}

func awaitsReceipt(d *delivery) bool {
	return d.State == api.DeliveryTyping || d.State == api.DeliverySent
}

func (s *Session) awaitsReceiptLocked() bool { return slices.ContainsFunc(s.queue, awaitsReceipt) }

// expireReceiptsLocked decides about messages that should have shown up by now.
func (s *Session) expireReceiptsLocked() {
	now, reading := s.sight.at, s.sight.reading
	for _, d := range s.queue {
		if !awaitsReceipt(d) {
			continue
		}
		a := &d.attempt
		if s.logger == nil && a.pastes == 0 {
			// No receipt can come, so there is nothing to wait for.
			d.State, d.Reason = api.DeliveryUnconfirmed, "The daemon stopped while it was being typed; check the terminal."
			s.rememberLocked(d)
			continue
		}
		unsubmitted := d.State == api.DeliveryTyping && a.pastes > 0 && a.submits == 0
		a.metDialog = a.metDialog || unsubmitted && !reading.Composer
		// A message that the agent has queued waits for the turn, however long that takes.
		explained := !reading.Composer || reading.Dialog != nil || s.holdsLocked(reading, d) ||
			reading.State != api.StateIdle && (d.State == api.DeliverySent || s.info.WaitsForIdle && unsubmitted)
		if explained || a.calmSince.IsZero() {
			a.calmSince = now
			continue
		}
		switch calm := now.Sub(a.calmSince); {
		case unsubmitted && a.metDialog && reading.Draft == "" && calm >= lostPasteWait:
			// No submit key was ever sent, and the box is empty: it can't have arrived.
			d.State, d.TypedAt = api.DeliveryQueued, time.Time{}
			if a.pastes >= maxPastes {
				d.State, d.Reason = api.DeliveryFailed, "The agent kept opening dialogs while it was being typed."
			}
		case unsubmitted && reading.Draft != "" && calm >= idleReceiptWait:
			d.State, d.Reason = api.DeliveryUnconfirmed, "It got mixed with other text in the agent's input box, and was left there unsent."
		case calm >= workingReceiptWait, calm >= idleReceiptWait && reading.State == api.StateIdle && !unsubmitted:
			d.State, d.Reason = api.DeliveryUnconfirmed, "It never showed up in the agent's log; check the terminal."
		default:
			continue
		}
		s.rememberLocked(d)
	}
	s.sortQueueLocked()
}

// abandonQueueLocked ends the deliveries of an agent that has exited.
func (s *Session) abandonQueueLocked() (changed []*delivery) {
	for _, d := range s.queue {
		switch {
		case d.State == api.DeliveryQueued:
			d.State, d.Reason = api.DeliveryFailed, "The session ended before it was typed."
		case awaitsReceipt(d):
			d.State, d.Reason = api.DeliveryUnconfirmed, "The session ended before it showed up in the agent's log."
		default:
			continue
		}
		changed = append(changed, d)
	}
	return changed
}
