package auth

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/go-webauthn/webauthn/protocol"
	"github.com/go-webauthn/webauthn/webauthn"
	"github.com/google/uuid"
)

const maxPasskeys = 20

// Passkey describes a registered passkey.
type Passkey struct {
	// ID is a UUID of ours, not the authenticator's credential id.
	ID   string `json:"id"`
	Name string `json:"name"`
	// Host is the only host that it works on.
	Host      string    `json:"host"`
	CreatedAt time.Time `json:"createdAt"`
	// UsedAt is zero until it has logged in.
	UsedAt time.Time `json:"usedAt,omitzero"`
}

type passkeyRecord struct {
	Passkey
	Realm      Realm               `json:"realm"`
	Credential webauthn.Credential `json:"credential"`
}

func (a *account) passkeyIndex(credentialID []byte) int {
	return slices.IndexFunc(a.Passkeys, func(r passkeyRecord) bool { return bytes.Equal(r.Credential.ID, credentialID) })
}

// HasPasskey reports whether the account has a passkey that client could use.
func (m *Manager) HasPasskey(client Client) bool {
	owner, err := m.account()
	return err == nil && len(owner.passkeyUser(client).credentials) > 0
}

// PasskeyCreationOptions returns WebAuthn's PublicKeyCredentialCreationOptionsJSON, for AddPasskey.
func (m *Manager) PasskeyCreationOptions(loginID string, client Client) (options json.RawMessage, err error) {
	err = m.whileFresh(loginID, func(login *liveLogin) error {
		owner, err := m.account()
		if err != nil {
			return err
		}
		if len(owner.Passkeys) >= maxPasskeys {
			return ErrTooManyPasskeys
		}
		party, err := relyingParty(client)
		if err != nil {
			return err
		}
		user := owner.passkeyUser(client)
		creation, ceremony, err := party.BeginRegistration(user, webauthn.WithExclusions(user.credentials.CredentialDescriptors()))
		if err != nil {
			return fmt.Errorf("begin adding a passkey: %w", err)
		}
		login.newPasskey = ceremony
		options, err = json.Marshal(creation.Response)
		return err
	})
	return options, err
}

// AddPasskey stores the passkey in response, WebAuthn's RegistrationResponseJSON for the login's latest options.
func (m *Manager) AddPasskey(loginID string, client Client, name string, response []byte) (Passkey, error) {
	added := Passkey{ID: uuid.NewString(), Name: name, Host: passkeyHost(client.Origin), CreatedAt: now()}
	err := m.whileFresh(loginID, func(login *liveLogin) error {
		ceremony := login.newPasskey
		login.newPasskey = nil
		if ceremony == nil || ceremony.RelyingPartyID != added.Host {
			return ErrNotStarted
		}
		party, err := relyingParty(client)
		if err != nil {
			return err
		}
		parsed, err := protocol.ParseCredentialCreationResponseBytes(response)
		if err != nil {
			return ErrBadPasskey
		}
		return m.changeAccount(func(owner *account) error {
			credential, err := party.CreateCredential(owner.passkeyUser(client), *ceremony, parsed)
			switch {
			case err != nil, owner.passkeyIndex(credential.ID) >= 0:
				return ErrBadPasskey
			case len(owner.Passkeys) >= maxPasskeys:
				return ErrTooManyPasskeys
			}
			credential.Attestation = webauthn.CredentialAttestation{} // large, and never consulted
			owner.Passkeys = append(owner.Passkeys, passkeyRecord{added, client.Realm, *credential})
			return nil
		})
	})
	if err != nil {
		return Passkey{}, err
	}
	return added, nil
}

// RemovePasskey also ends the other logins that were made with it.
func (m *Manager) RemovePasskey(loginID, passkeyID string) error {
	return m.whileFresh(loginID, func(kept *liveLogin) error {
		err := m.changeAccount(func(owner *account) error {
			i := slices.IndexFunc(owner.Passkeys, func(r passkeyRecord) bool { return r.ID == passkeyID })
			if i < 0 {
				return ErrNotFound
			}
			owner.Passkeys = slices.Delete(owner.Passkeys, i, i+1)
			return nil
		})
		if err != nil {
			return err
		}
		m.dropLogins(func(login *liveLogin) bool { return login != kept && login.PasskeyID == passkeyID })
		return m.saveLoginsLocked()
	})
}

// PasskeyRequestOptions returns WebAuthn's PublicKeyCredentialRequestOptionsJSON, for LogInWithPasskey.
// It stores nothing and names no passkey.
func (m *Manager) PasskeyRequestOptions(client Client) (json.RawMessage, error) {
	party, err := relyingParty(client)
	if err != nil {
		return nil, err
	}
	assertion, _, err := party.BeginDiscoverableLogin(webauthn.WithChallenge(m.challenges.issue(client.Origin)))
	if err != nil {
		return nil, fmt.Errorf("begin a passkey login: %w", err)
	}
	return json.Marshal(assertion.Response)
}

// LogInWithPasskey checks response, WebAuthn's AuthenticationResponseJSON.
// It is never throttled: a signature can't be guessed, and this is the way in that a stranger can't block.
func (m *Manager) LogInWithPasskey(client Client, response []byte) (Grant, error) {
	party, err := relyingParty(client)
	if err != nil {
		return Grant{}, err
	}
	parsed, err := protocol.ParseCredentialRequestResponseBytes(response)
	if err != nil {
		return Grant{}, ErrBadPasskey
	}
	challenge := challengeOf(parsed.Response.CollectedClientData)

	m.writing.Lock()
	defer m.writing.Unlock()
	if !m.challenges.usable(challenge, client.Origin) {
		return Grant{}, ErrBadPasskey
	}
	// The same challenge gives the same ceremony as before, which is why none was stored.
	_, ceremony, err := party.BeginDiscoverableLogin(webauthn.WithChallenge(challenge))
	if err != nil {
		return Grant{}, fmt.Errorf("resume a passkey login: %w", err)
	}
	var passkeyID string
	err = m.changeAccount(func(owner *account) error {
		findUser := func(_, _ []byte) (webauthn.User, error) { return owner.passkeyUser(client), nil }
		_, credential, err := party.ValidatePasskeyLogin(findUser, *ceremony, parsed)
		// A counter that stays 0, as a synced passkey's does, raises no warning.
		if err != nil || credential.Authenticator.CloneWarning {
			return ErrBadPasskey
		}
		record := &owner.Passkeys[owner.passkeyIndex(credential.ID)]
		record.Credential, record.UsedAt, passkeyID = *credential, now(), record.ID
		return nil
	})
	if errors.Is(err, ErrNotSetUp) {
		return Grant{}, ErrBadPasskey
	} else if err != nil {
		return Grant{}, err
	}
	m.challenges.spend(challenge)
	return m.startLoginLocked(client, ByPasskey, passkeyID)
}
