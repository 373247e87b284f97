package api

// KeyHeader carries the login key. Cookies ignore ports, so the cookie alone never proves a login.
const KeyHeader = "X-Agent-Deck-Key"

// AuthState tells a page whether to show setup, the login form or the deck.
type AuthState struct {
	SetUp    bool `json:"setUp"`
	LoggedIn bool `json:"loggedIn"`
	// Passkey is true when the account has a passkey for this address.
	Passkey bool `json:"passkey,omitempty"`
}

// LinkToken is the one-time token from a link's fragment.
type LinkToken struct {
	Token string `json:"token"`
}

// Link is a one-time address on the local listener: /setup#TOKEN before setup, /login#TOKEN after.
// A pairing link is /pair#TOKEN at the public address.
type Link struct {
	URL string `json:"url"`
}

// Enrolment is a new TOTP secret, waiting to be confirmed with a code.
type Enrolment struct {
	Secret string `json:"secret"`
	URI    string `json:"uri"`
	// QR is URI as a PNG data URL.
	QR string `json:"qr"`
}

// Setup finishes first setup.
type Setup struct {
	Token    string `json:"token"`
	Password string `json:"password"`
	Code     string `json:"code"`
}

// Credentials log in. Code is a TOTP code or a recovery code.
type Credentials struct {
	Password string `json:"password"`
	Code     string `json:"code"`
}

// LoggedIn accompanies a new login cookie.
type LoggedIn struct {
	// Key goes in KeyHeader on every later request.
	Key string `json:"key"`
	// RecoveryCodes are present once, after setup.
	RecoveryCodes []string `json:"recoveryCodes,omitempty"`
}

// Health lets a probe tell this run of the daemon from a relay's own page or another host.
type Health struct {
	// App is always "agentdeck".
	App string `json:"app"`
	// Run is random, and changes at each start.
	Run string `json:"run"`
}
