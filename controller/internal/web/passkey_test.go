package web

import (
	"encoding/json"
	"net/http"
	"strconv"
	"testing"

	"github.com/agentdeck/agentdeck/internal/api"
)

const (
	creationOptionsPath = "/account/passkeys/options"
	requestOptionsPath  = "/auth/passkey/options"
)

func addTestPasskey(browser *testClient) (passkey *testAuthenticator, added api.Passkey) {
	browser.t.Helper()
	passkey = newAuthenticator(browser)
	browser.post("/account/passkeys", passkey.create(optionsFrom(browser, creationOptionsPath))).wantStatus(http.StatusCreated).into(&added)
	return passkey, added
}

func tryPasskey(browser *testClient, passkey *testAuthenticator) testReply {
	browser.t.Helper()
	return browser.post("/auth/passkey", passkey.sign(optionsFrom(browser, requestOptionsPath)))
}

func TestPasskeyLogsInOnEitherListenerUntilRemoved(t *testing.T) {
	s := startServer(t)
	s.setUp()
	for kind, host := range map[listener]string{localListener: "localhost", remoteListener: testPublicHost} {
		settings, browser := s.logIn(kind), s.client(kind)
		creation, request := optionsFrom(settings, creationOptionsPath), optionsFrom(browser, requestOptionsPath)
		if selection := creation.AuthenticatorSelection; creation.RP.ID != host || request.RPID != host ||
			selection.ResidentKey != "required" || selection.UserVerification != "required" || request.UserVerification != "required" {
			t.Errorf("got %+v and %+v", creation, request)
		}
		passkey, added := addTestPasskey(settings)
		var state api.AuthState
		if browser.get("/auth").into(&state); !state.Passkey {
			t.Errorf("got %+v", state)
		}
		for range 2 { // its counter stays 0
			browser.enter("/auth/passkey", passkey.sign(optionsFrom(browser, requestOptionsPath)))
		}
		var account api.Account
		if browser.get("/account").into(&account); len(account.Passkeys) != 1 || account.Passkeys[0].UsedAt.IsZero() {
			t.Errorf("got %+v", account.Passkeys)
		}

		settings.do(http.MethodDelete, "/account/passkeys/"+added.ID, nil).wantStatus(http.StatusNoContent)
		if browser.isLoggedIn() {
			t.Error("a login outlived its passkey")
		}
		tryPasskey(browser, passkey).wantCode(api.CodeBadCredentials)
	}
	s.wantAudit("passkey_added", "logged_in_by_passkey", "passkey_removed", "passkey_refused")
}

func TestPasskeyLoginRefusesEveryFault(t *testing.T) {
	s := startServer(t)
	localPasskey, _ := addTestPasskey(s.setUp())
	passkey, _ := addTestPasskey(s.logIn(remoteListener))
	phone := s.client(remoteListener)
	for name, spoil := range map[string]func(*testAuthenticator){
		"unverified user": func(a *testAuthenticator) { a.flags &^= userVerified },
		"sibling tunnel":  func(a *testAuthenticator) { a.origin = "https://stranger-7718.asse.devtunnels.ms" },
		"parent domain":   func(a *testAuthenticator) { a.rpID = "devtunnels.ms" },
		"another key":     func(a *testAuthenticator) { a.key = localPasskey.key },
		"local passkey":   func(a *testAuthenticator) { a.key, a.id = localPasskey.key, localPasskey.id },
		"another user":    func(a *testAuthenticator) { a.userHandle = "AAAA" },
	} {
		spoiled := *passkey
		spoil(&spoiled)
		if reply := tryPasskey(phone, &spoiled); reply.status != http.StatusUnauthorized {
			t.Errorf("%s: got %d %s", name, reply.status, reply.body)
		}
	}
	phone.post("/auth/passkey", passkey.sign(ceremonyOptions{Challenge: base64URL(make([]byte, 56))})).wantCode(api.CodeBadCredentials)
	phone.post("/auth/passkey", api.PasskeyLogin{Credential: json.RawMessage(`[1]`)}).wantCode(api.CodeBadCredentials)

	answer := passkey.sign(optionsFrom(phone, requestOptionsPath))
	phone.enter("/auth/passkey", answer)
	phone.post("/auth/passkey", answer).wantCode(api.CodeBadCredentials)

	passkey.counter = 7
	tryPasskey(phone, passkey).wantStatus(http.StatusOK)
	tryPasskey(phone, passkey).wantCode(api.CodeBadCredentials) // a counter that stops rising means a clone
	s.client(socketListener).post("/auth/reset", nil).wantStatus(http.StatusOK)
	passkey.counter++
	tryPasskey(phone, passkey).wantCode(api.CodeBadCredentials)
}

func TestAStrangerCannotBlockAPasskeyLogin(t *testing.T) {
	s := startServer(t)
	s.setUp()
	passkey, _ := addTestPasskey(s.logIn(remoteListener))
	phone, stranger := s.client(remoteListener), s.client(remoteListener)
	options := optionsFrom(phone, requestOptionsPath)
	for range 100 {
		optionsFrom(stranger, requestOptionsPath)
		stranger.post("/auth/login", api.Credentials{})
	}
	phone.post("/auth/passkey", passkey.sign(options)).wantStatus(http.StatusOK)
}

func TestAddingAPasskeyRefusesEveryFault(t *testing.T) {
	s := startServer(t)
	desk, other := s.setUp(), s.logIn(localListener)
	passkey := newAuthenticator(desk)
	created := passkey.create(optionsFrom(desk, creationOptionsPath))
	other.post("/account/passkeys", created).wantCode(api.CodeConflict)
	desk.post("/account/passkeys", created).wantStatus(http.StatusCreated)
	desk.post("/account/passkeys", created).wantCode(api.CodeConflict)
	desk.post("/account/passkeys", passkey.create(optionsFrom(desk, creationOptionsPath))).wantCode(api.CodeBadCredentials)

	unverified := newAuthenticator(desk)
	unverified.flags &^= userVerified
	desk.post("/account/passkeys", unverified.create(optionsFrom(desk, creationOptionsPath))).wantCode(api.CodeBadCredentials)

	byAddress := "127.0.0.1:" + strconv.Itoa(s.port)
	desk.with("Host", byAddress).with("Origin", "http://"+byAddress).post(creationOptionsPath, nil).wantCode(api.CodeBadRequest)
}
