package api

import "time"

// UsageState says whether an agent's limits are known, and if not, why.
type UsageState string

// The outcomes of asking an agent about its limits.
const (
	UsageKnown        UsageState = "known"
	UsageSignedOut    UsageState = "signed_out"
	UsageAPIKey       UsageState = "api_key"
	UsageNotInstalled UsageState = "not_installed"
	UsageUnreadable   UsageState = "unreadable"
	// UsageNeedsTrust is answered by checking again with UsageCheck.Trust.
	UsageNeedsTrust UsageState = "needs_trust"
)

// Usage is what one agent said about its account's allowance.
type Usage struct {
	Agent string     `json:"agent"`
	Name  string     `json:"name"`
	State UsageState `json:"state"`
	// Problem is a sentence for the owner, in every state but known.
	Problem   string         `json:"problem,omitempty"`
	Windows   []UsageWindow  `json:"windows"`
	Tokens    *TokenActivity `json:"tokens,omitempty"`
	CheckedAt time.Time      `json:"checkedAt"`
}

// The usual names of windows. One that covers only some models has their name after it, in brackets.
const (
	WindowCurrent = "Current"
	WindowWeekly  = "Weekly"
)

// UsageWindow is one limit.
type UsageWindow struct {
	Name        string `json:"name"`
	PercentLeft int    `json:"percentLeft"`
	// ResetsAt is absent when the agent didn't say.
	ResetsAt time.Time `json:"resetsAt,omitzero"`
}

// TokenActivity is how many tokens an account has used.
type TokenActivity struct {
	Lifetime *int64 `json:"lifetime"`
	// Days is the latest that the agent reports, oldest first.
	Days []TokenDay `json:"days"`
}

// TokenDay is one day's tokens. Date is YYYY-MM-DD.
type TokenDay struct {
	Date   string `json:"date"`
	Tokens int64  `json:"tokens"`
}

// UsageCheck asks the agents about their limits, unless they were asked in the last 5 minutes.
type UsageCheck struct {
	// Refresh asks even then.
	Refresh bool `json:"refresh,omitempty"`
	// Trust lets an agent trust the empty folder that it is asked in. It implies Refresh.
	Trust bool `json:"trust,omitempty"`
}
