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
	// Service is true when the login service runs this daemon, and so can restart it.
	Service bool   `json:"service"`
	Tunnel  Tunnel `json:"tunnel"`
	// Mistakes are those in hosts.json and profiles.json.
	Mistakes []Mistake `json:"mistakes,omitempty"`
}

// TunnelState says whether the deck can be reached from elsewhere.
type TunnelState string

// The states of remote access.
const (
	TunnelOff           TunnelState = "off"
	TunnelNeedsSetup    TunnelState = "needs_setup" // it starts once the owner has made a login
	TunnelExternal      TunnelState = "external"    // the owner's own proxy, which the daemon doesn't watch
	TunnelConnecting    TunnelState = "connecting"  // the start, or an outage of a few seconds
	TunnelUp            TunnelState = "up"
	TunnelDown          TunnelState = "down"
	TunnelLoginRequired TunnelState = "login_required" // devtunnel's own login
)

// Tunnel describes remote access. A session is told only its State.
type Tunnel struct {
	State TunnelState `json:"state"`
	// URL is the public address. It keeps its last value during an outage, so it is empty if the tunnel has never worked.
	URL string `json:"url,omitempty"`
	// PreviousURL is set from a change of address until the daemon stops.
	PreviousURL string `json:"previousUrl,omitempty"`
	// Problem is the last error, and Remedy is what the owner can do about it.
	Problem string `json:"problem,omitempty"`
	Remedy  string `json:"remedy,omitempty"`
}

// QRCode is the public address, for a phone's camera.
type QRCode struct {
	// QR is a PNG data URL.
	QR string `json:"qr"`
}
