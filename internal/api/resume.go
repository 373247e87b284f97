package api

import "time"

// Limit says that a session's agent has used up its allowance.
type Limit struct {
	// ResetsAt is absent when the agent didn't say.
	ResetsAt time.Time `json:"resetsAt,omitzero"`
	// Continue is true when the agent will be told to go on at the reset.
	Continue bool `json:"continue"`
}

// ContinueWhen says when a session that has hit its limit is told to go on.
type ContinueWhen string

// The times to go on.
const (
	ContinueNow     ContinueWhen = "now"
	ContinueAtReset ContinueWhen = "reset"
	ContinueNever   ContinueWhen = "never"
)

// LimitChoice is the owner's answer to a limit.
type LimitChoice struct {
	Continue ContinueWhen `json:"continue"`
}

// Resumed is the outcome for one session of resuming all.
type Resumed struct {
	Session Session `json:"session"`
	// Problem is empty if it was started.
	Problem string `json:"problem,omitempty"`
}
