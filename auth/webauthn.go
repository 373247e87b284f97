package auth

import (
	"encoding/base64"
	"fmt"
	"net"
	"net/url"

	"github.com/go-webauthn/webauthn/protocol"
	"github.com/go-webauthn/webauthn/webauthn"
)

const userHandleBytes = 32

// passkeyHost is the RP ID for an origin. It is the whole host: a parent domain is shared with strangers' tunnels.
func passkeyHost(origin string) string {
	address, err := url.Parse(origin)
	if err != nil || net.ParseIP(address.Hostname()) != nil {
		return ""
	}
	return address.Hostname()
}

func relyingParty(client Client) (*webauthn.WebAuthn, error) {
	host := passkeyHost(client.Origin)
	if host == "" {
		return nil, ErrNoPasskeysHere
	}
	party, err := webauthn.New(&webauthn.Config{
		RPID:                  host,
		RPDisplayName:         "Agent Deck",
		RPOrigins:             []string{client.Origin},
		AttestationPreference: protocol.PreferNoAttestation,
		AuthenticatorSelection: protocol.AuthenticatorSelection{
			RequireResidentKey: protocol.ResidentKeyRequired(),
			ResidentKey:        protocol.ResidentKeyRequirementRequired,
			UserVerification:   protocol.VerificationRequired,
		},
	})
	if err != nil {
		return nil, fmt.Errorf("configure passkeys for %s: %w", host, err)
	}
	return party, nil
}

// passkeyUser is the account as the library sees it, with only the passkeys of one client's address.
type passkeyUser struct {
	handle      []byte
	credentials webauthn.Credentials
}

func (a *account) passkeyUser(client Client) passkeyUser {
	user := passkeyUser{handle: a.UserHandle}
	for _, record := range a.Passkeys {
		if record.Realm == client.Realm && record.Host == passkeyHost(client.Origin) {
			user.credentials = append(user.credentials, record.Credential)
		}
	}
	return user
}

func (u passkeyUser) WebAuthnID() []byte                         { return u.handle }
func (u passkeyUser) WebAuthnName() string                       { return "owner" }
func (u passkeyUser) WebAuthnDisplayName() string                { return "Agent Deck" }
func (u passkeyUser) WebAuthnCredentials() []webauthn.Credential { return u.credentials }

// challengeOf returns nil, which is never usable, for one that is malformed.
func challengeOf(data protocol.CollectedClientData) []byte {
	challenge, err := base64.RawURLEncoding.DecodeString(data.Challenge)
	if err != nil {
		return nil
	}
	return challenge
}
