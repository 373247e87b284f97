package api

// Status describes the running daemon.
type Status struct {
	Version string `json:"version"`
	PID     int    `json:"pid"`
	// URL is the local listener's address.
	URL  string `json:"url"`
	Home string `json:"home"`
	// SetUp is false until the owner has made a login.
	SetUp    bool `json:"setUp"`
	Sessions int  `json:"sessions"`
}
