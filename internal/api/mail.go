package api

import "time"

// Limits on messages between sessions.
const (
	MaxMailBytes = 16_000
	// MaxWaitingMail is for the whole deck, and as many delivered messages are kept.
	MaxWaitingMail   = 1000
	MaxMailPerMinute = 30
	// MaxMailUnattended is how many messages a session can send before the owner must write to it again.
	MaxMailUnattended = 100
)

// MailState is how far a message between sessions has come.
type MailState string

// The states of mail.
const (
	MailWaiting MailState = "waiting"
	// MailDelivered means that the receiver's log has it, or that the receiver has acknowledged it.
	MailDelivered MailState = "delivered"
)

// Mail is a message from one session to another.
type Mail struct {
	ID string `json:"id"`
	// Order rises with every message.
	Order     int64     `json:"order"`
	From      string    `json:"from"`
	FromName  string    `json:"fromName"`
	FromAgent string    `json:"fromAgent"`
	To        string    `json:"to"`
	Text      string    `json:"text"`
	State     MailState `json:"state"`
	// Note says why it is still waiting, if that won't pass by itself.
	Note        string    `json:"note,omitempty"`
	CreatedAt   time.Time `json:"createdAt"`
	DeliveredAt time.Time `json:"deliveredAt,omitzero"`
}

// NewMail sends a message. To is a session's id, a unique id prefix or its name.
type NewMail struct {
	To   string `json:"to"`
	Text string `json:"text"`
}

// Peer is a session that can be written to.
type Peer struct {
	ID    string `json:"id"`
	Name  string `json:"name"`
	Agent string `json:"agent"`
	Cwd   string `json:"cwd"`
	State State  `json:"state"`
}
