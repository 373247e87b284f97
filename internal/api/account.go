package api

import (
	"encoding/json"
	"time"
)

// Account is what the settings page shows.
type Account struct {
	// Logins are newest first.
	Logins            []Login   `json:"logins"`
	Passkeys          []Passkey `json:"passkeys"`
	RecoveryCodesLeft int       `json:"recoveryCodesLeft"`
	// CodesLocked is true when someone who knows the password kept guessing codes. Changing the password clears it.
	CodesLocked bool `json:"codesLocked"`
}

// Login is a browser that is logged in.
type Login struct {
	ID string `json:"id"`
	// Browser is a guess from its User-Agent, such as "Safari on iPhone".
	Browser string `json:"browser"`
	// Method is password, recovery, passkey or link.
	Method string `json:"method"`
	Remote bool   `json:"remote"`
	// Current marks the login that asked.
	Current   bool      `json:"current"`
	CreatedAt time.Time `json:"createdAt"`
	ActiveAt  time.Time `json:"activeAt"`
}

// PasswordChange replaces the password.
type PasswordChange struct {
	Current string `json:"current"`
	New     string `json:"new"`
}

// TOTPChange confirms a new Enrolment with one of its codes.
type TOTPChange struct {
	Code string `json:"code"`
}

// RecoveryCodes are shown once.
type RecoveryCodes struct {
	Codes []string `json:"codes"`
}

// Passkey is a registered passkey.
type Passkey struct {
	ID   string `json:"id"`
	Name string `json:"name"`
	// Host is the only host that it works on.
	Host      string    `json:"host"`
	CreatedAt time.Time `json:"createdAt"`
	UsedAt    time.Time `json:"usedAt,omitzero"`
}

// PasskeyOptions begin a WebAuthn ceremony.
type PasskeyOptions struct {
	// PublicKey is for PublicKeyCredential.parseCreationOptionsFromJSON or parseRequestOptionsFromJSON.
	PublicKey json.RawMessage `json:"publicKey"`
}

// NewPasskey finishes adding a passkey.
type NewPasskey struct {
	// Name defaults to the browser's.
	Name string `json:"name,omitempty"`
	// Credential is what PublicKeyCredential.toJSON gives.
	Credential json.RawMessage `json:"credential"`
}

// PasskeyLogin logs in with a passkey.
type PasskeyLogin struct {
	// Credential is what PublicKeyCredential.toJSON gives.
	Credential json.RawMessage `json:"credential"`
}
