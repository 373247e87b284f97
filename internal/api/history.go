package api

import "time"

// MaxPageConversations is the most that one HistoryPage has.
const MaxPageConversations = 500

// Conversation is one past conversation of an agent on this computer, whoever started it.
type Conversation struct {
	// ID is the agent's own.
	ID    string `json:"id"`
	Agent string `json:"agent"`
	// Cwd is empty when the log doesn't say.
	Cwd       string    `json:"cwd"`
	Title     string    `json:"title"`
	UpdatedAt time.Time `json:"updatedAt"`
	// Session is the id of the session on the deck that has it, running or not.
	Session string `json:"session,omitempty"`
	// Excerpt is the words around a match, for a conversation that was found by its content.
	Excerpt string `json:"excerpt,omitempty"`
	// Problem says why its log can't be read.
	Problem string `json:"problem,omitempty"`
}

// HistoryPage is a run of conversations. A search's pages may be short, or empty, and still have a next.
type HistoryPage struct {
	Conversations []Conversation `json:"conversations"`
	// Next is passed as "after" for the following page. It is empty at the end.
	Next string `json:"next"`
}

// ConversationStatus is a conversation, and what can be done with it now.
type ConversationStatus struct {
	Conversation Conversation `json:"conversation"`
	// Outside is true while an agent outside the deck has it open.
	Outside bool `json:"outside"`
	// ReadOnly says why it can't be continued, and is empty if it can.
	ReadOnly string `json:"readOnly,omitempty"`
	// Picker is true when continuing opens the agent's own picker, in which the owner must choose it.
	Picker bool `json:"picker"`
}
