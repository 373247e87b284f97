package api

import "time"

// Role says who a message is from.
type Role string

// The roles in a chat.
const (
	RoleUser      Role = "user"
	RoleAssistant Role = "assistant"
	RolePeer      Role = "peer"
	RoleError     Role = "error"
)

// Message is one entry of the agent's log that the chat shows.
type Message struct {
	Role Role   `json:"role"`
	Text string `json:"text"`
	// From is the name of a peer, if it is known.
	From string `json:"from,omitempty"`
	// At is the message's position in its log. It orders messages and identifies them within one Chat.Log.
	At   int64     `json:"at"`
	Time time.Time `json:"time,omitzero"`
	// Clipped is true when Text is only the start of a very long message.
	Clipped bool `json:"clipped,omitempty"`
}

// Chat is a run of messages, oldest first: a page of the conversation, or an update to one.
type Chat struct {
	Session string `json:"session"`
	// Log names the conversation. It is empty while the agent has none, and changes on /clear and the like.
	Log      string    `json:"log"`
	Messages []Message `json:"messages"`
	// Reset is true when Messages stand alone, and false when they replace the held messages whose At is From or more.
	Reset bool `json:"reset"`
	// From is where this run starts. Pass it as "before" for the page before it.
	From int64 `json:"from"`
	// Earlier is true when there are messages before From. It is meaningful only with Reset.
	Earlier bool `json:"earlier"`
	// Cursor is how far the log has been read. Follow from it to miss and repeat nothing.
	Cursor int64 `json:"cursor"`
	// Queue is the messages to show after the log's own: those on their way, and those that went wrong.
	Queue []Delivery `json:"queue"`
}

// DeliveryState is how far a message has come.
type DeliveryState string

// The states of a delivery.
const (
	DeliveryQueued DeliveryState = "queued"
	DeliveryTyping DeliveryState = "typing"
	// DeliveryTyped is final, for input that leaves no receipt: a shell line or a slash command.
	DeliveryTyped DeliveryState = "typed"
	// DeliverySent means that the agent's log has it.
	DeliverySent DeliveryState = "sent"
	// DeliveryUnconfirmed may or may not have arrived, and is never typed again.
	DeliveryUnconfirmed DeliveryState = "unconfirmed"
	// DeliveryFailed did not arrive.
	DeliveryFailed    DeliveryState = "failed"
	DeliveryCancelled DeliveryState = "cancelled"
)

// Delivery is a message in a session's queue.
type Delivery struct {
	ID          string        `json:"id"`
	Text        string        `json:"text"`
	Attachments []Attachment  `json:"attachments,omitempty"`
	State       DeliveryState `json:"state"`
	// Reason says why it is unconfirmed or failed.
	Reason string `json:"reason,omitempty"`
	// From is the id of the session that sent it, and empty for the owner.
	From      string    `json:"from,omitempty"`
	CreatedAt time.Time `json:"createdAt"`
}

// NewMessage queues a message. Sending the same ID again returns the first Delivery and types nothing.
type NewMessage struct {
	ID   string `json:"id"`
	Text string `json:"text"`
	// Attachments are ids from earlier uploads to this session.
	Attachments []string `json:"attachments,omitempty"`
}

// MessageEdit replaces the text of a message that is still queued.
type MessageEdit struct {
	Text string `json:"text"`
}

// Attachment is an uploaded file.
type Attachment struct {
	ID   string `json:"id"`
	Name string `json:"name"`
	Size int64  `json:"size"`
}
