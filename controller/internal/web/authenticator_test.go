package web

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"encoding/binary"
	"encoding/json"
	"slices"
	"testing"

	"github.com/go-webauthn/webauthn/protocol/webauthncbor"

	"github.com/agentdeck/agentdeck/internal/api"
)

// The flags of WebAuthn's authenticator data.
const (
	userPresent   = 0x01
	userVerified  = 0x04
	synced        = 0x18 // backup eligible and backed up
	hasCredential = 0x40
)

// testAuthenticator is a passkey in software, together with the browser's part of a ceremony.
type testAuthenticator struct {
	t            *testing.T
	key          *ecdsa.PrivateKey
	id           []byte
	origin, rpID string
	userHandle   string
	flags        byte
	counter      uint32
}

type ceremonyOptions struct {
	Challenge              string
	RP, User               struct{ ID string }
	RPID                   string
	UserVerification       string
	AuthenticatorSelection struct{ ResidentKey, UserVerification string }
}

func optionsFrom(browser *testClient, path string) (options ceremonyOptions) {
	browser.t.Helper()
	var reply api.PasskeyOptions
	browser.post(path, nil).into(&reply)
	must(browser.t, json.Unmarshal(reply.PublicKey, &options))
	return options
}

func newAuthenticator(browser *testClient) *testAuthenticator {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	must(browser.t, err)
	return &testAuthenticator{
		t: browser.t, key: key, id: []byte(rand.Text()), origin: browser.header.Get("Origin"), flags: userPresent | userVerified | synced,
	}
}

func (a *testAuthenticator) create(options ceremonyOptions) api.NewPasskey {
	a.rpID, a.userHandle = options.RP.ID, options.User.ID
	point, err := a.key.PublicKey.Bytes()
	must(a.t, err)
	publicKey, err := webauthncbor.Marshal(map[int]any{1: 2, 3: -7, -1: 1, -2: point[1:33], -3: point[33:]}) // COSE ES256
	must(a.t, err)
	idLength := []byte{0, byte(len(a.id))} //nolint:gosec // 26 bytes
	data := slices.Concat(a.data(hasCredential), make([]byte, 16), idLength, a.id, publicKey)
	attestation, err := webauthncbor.Marshal(map[string]any{"fmt": "none", "attStmt": map[string]any{}, "authData": data})
	must(a.t, err)
	return api.NewPasskey{Credential: a.credential(map[string]string{
		"clientDataJSON":    base64URL(a.clientData("webauthn.create", options)),
		"attestationObject": base64URL(attestation),
	})}
}

func (a *testAuthenticator) sign(options ceremonyOptions) api.PasskeyLogin {
	clientData := a.clientData("webauthn.get", options)
	clientHash := sha256.Sum256(clientData)
	signed := sha256.Sum256(slices.Concat(a.data(0), clientHash[:]))
	signature, err := ecdsa.SignASN1(rand.Reader, a.key, signed[:])
	must(a.t, err)
	return api.PasskeyLogin{Credential: a.credential(map[string]string{
		"clientDataJSON":    base64URL(clientData),
		"authenticatorData": base64URL(a.data(0)),
		"signature":         base64URL(signature),
		"userHandle":        a.userHandle,
	})}
}

func (a *testAuthenticator) data(moreFlags byte) []byte {
	rpHash := sha256.Sum256([]byte(a.rpID))
	return binary.BigEndian.AppendUint32(append(rpHash[:], a.flags|moreFlags), a.counter)
}

func (a *testAuthenticator) clientData(kind string, options ceremonyOptions) []byte {
	text, err := json.Marshal(map[string]string{"type": kind, "challenge": options.Challenge, "origin": a.origin})
	must(a.t, err)
	return text
}

func (a *testAuthenticator) credential(response map[string]string) json.RawMessage {
	text, err := json.Marshal(map[string]any{"id": base64URL(a.id), "rawId": base64URL(a.id), "type": "public-key", "response": response})
	must(a.t, err)
	return text
}

func base64URL(data []byte) string { return base64.RawURLEncoding.EncodeToString(data) }
