package api

// PushKey is the daemon's VAPID public key, in unpadded base64url.
type PushKey struct {
	Key string `json:"key"`
}

// PushSubscription is a browser's subscription, as PushSubscription.toJSON gives it, plus this device's choice.
type PushSubscription struct {
	Endpoint string   `json:"endpoint"`
	Keys     PushKeys `json:"keys,omitzero"`
	// Details puts the question or the last message on the lock screen.
	Details bool `json:"details,omitempty"`
}

// PushKeys encrypt a push for one browser.
type PushKeys struct {
	P256dh string `json:"p256dh"`
	Auth   string `json:"auth"`
}

// Push is the decrypted payload that the service worker shows.
type Push struct {
	Title string `json:"title"`
	Body  string `json:"body"`
	// Path is the page that a tap opens, such as /s/ID.
	Path string `json:"path"`
	// Tag makes a newer notification replace an older one about the same thing.
	Tag string `json:"tag"`
	// Badge counts the sessions that need the owner.
	Badge int `json:"badge"`
}
