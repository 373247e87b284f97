package api

// PromptKind says how a prompt is answered.
type PromptKind string

// The kinds of prompt.
const (
	PromptMenu        PromptKind = "menu"
	PromptMultiselect PromptKind = "multiselect"
	PromptYesNo       PromptKind = "yesno"
	// PromptUnknown has no options: Detail holds its screen text, and it is answered with keys.
	PromptUnknown PromptKind = "unknown"
)

// Prompt is a question that the agent is waiting on.
type Prompt struct {
	// ID changes whenever the question does, and after every answer, even if the words stay the same.
	ID       string     `json:"id"`
	Kind     PromptKind `json:"kind"`
	Question string     `json:"question"`
	// Detail is the rest of the dialog, such as the command or the edit, with its line breaks.
	Detail  string   `json:"detail"`
	Options []Option `json:"options"`
	// Selected is the 0-based option under the agent's cursor, or null.
	Selected *int `json:"selected"`
	// Partial is true when part of the dialog is off the agent's screen.
	Partial bool `json:"partial,omitempty"`
}

// Option is one row of a prompt, in the agent's own words.
type Option struct {
	Label       string `json:"label"`
	Description string `json:"description,omitempty"`
	Checked     bool   `json:"checked,omitempty"`
	// FreeText marks a row that takes Answer.Text as the answer.
	FreeText bool `json:"freeText,omitempty"`
	// Deny marks a refusal, for which Answer.Text is the reason.
	Deny bool `json:"deny,omitempty"`
}

// Key is a single key press that can answer any prompt.
type Key string

// The keys that an Answer can press.
const (
	KeyUp     Key = "up"
	KeyDown   Key = "down"
	KeyEnter  Key = "enter"
	KeyEscape Key = "escape"
)

// Answer replies to the prompt that it names, with either Options or Key.
type Answer struct {
	Prompt string `json:"prompt"`
	// Options are 0-based: one for a menu, and all that should end up ticked for a multi-select.
	Options []int `json:"options,omitempty"`
	// Text fills a free-text row. With any other option it follows as the next message.
	Text string `json:"text,omitempty"`
	Key  Key    `json:"key,omitempty"`
}

// DraftDiscard empties the agent's input box, provided that it still holds Draft.
type DraftDiscard struct {
	Draft string `json:"draft"`
}

// Inspection is what a saved screen shows.
type Inspection struct {
	State  State   `json:"state"`
	Prompt *Prompt `json:"prompt"`
}
