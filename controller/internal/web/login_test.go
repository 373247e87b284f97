package web

import (
	"net/http"
	"strconv"
	"strings"
	"testing"

	"go.etcd.io/bbolt"

	"github.com/agentdeck/agentdeck/controller/internal/audit"
	"github.com/agentdeck/agentdeck/internal/api"
)

func TestSetupLogoutAndLogin(t *testing.T) {
	s := startServer(t)
	s.client(localListener).post("/auth/setup", api.Setup{Password: testPassword}).wantCode(api.CodeBadCredentials)
	browser := s.setUp()
	stolen := browser.with("User-Agent", "a copy")
	if !stolen.isLoggedIn() || browser.with(api.KeyHeader, "").isLoggedIn() {
		t.Fatal("a login must be the cookie and the key together")
	}
	browser.post("/auth/logout", nil).wantStatus(http.StatusNoContent)
	if stolen.isLoggedIn() {
		t.Fatal("the login outlived its logout")
	}

	browser.post("/auth/login", api.Credentials{Password: "some other words", Code: s.code(1)}).wantCode(api.CodeBadCredentials)
	code := s.code(1)
	key := browser.enter("/auth/login", api.Credentials{Password: testPassword, Code: code}).Key
	if !browser.isLoggedIn() {
		t.Fatal("not logged in")
	}
	s.wantAudit("setup_completed", "logged_out", "login_failed", `"logged_in_by_password","via":"local","login":"`)
	for _, secret := range []string{testPassword, "some other words", s.secret, key, s.recoveryCodes[0]} {
		if strings.Contains(s.file(audit.FileName)+s.file("daemon.log"), secret) {
			t.Errorf("a log holds %q", secret)
		}
	}
}

func TestLocalCookie(t *testing.T) {
	s := startServer(t)
	s.setUp()
	cookie, err := http.ParseSetCookie(s.client(localListener).post("/auth/login", s.credentials()).header.Get("Set-Cookie"))
	must(t, err)
	if !cookie.HttpOnly || cookie.SameSite != http.SameSiteStrictMode || cookie.Secure || !strings.HasSuffix(cookie.Name, strconv.Itoa(s.port)) {
		t.Errorf("got %s", cookie)
	}
}

func TestALinkLogsInOnceAndReplacesTheOldLogin(t *testing.T) {
	s := startServer(t)
	browser := s.setUp()
	before := browser.with("User-Agent", "a copy")
	link := api.LinkToken{Token: s.linkToken("/login")}
	browser.enter("/auth/redeem", link)
	if !browser.isLoggedIn() || before.isLoggedIn() {
		t.Errorf("the new login is live: %v, the old: %v", browser.isLoggedIn(), before.isLoggedIn())
	}
	browser.post("/auth/redeem", link).wantCode(api.CodeBadCredentials)
}

func TestALoginCannotGetALinkOrReset(t *testing.T) {
	browser := startServer(t).setUp()
	browser.post("/auth/link", nil).wantCode(api.CodeNotFound)
	browser.post("/auth/reset", nil).wantCode(api.CodeNotFound)
}

func TestGuessingGetsRetryAfter(t *testing.T) {
	s := startServer(t)
	s.setUp()
	stranger := s.client(localListener)
	for range 5 {
		stranger.post("/auth/login", api.Credentials{}).wantCode(api.CodeBadCredentials)
	}
	reply := stranger.post("/auth/login", s.credentials())
	reply.wantCode(api.CodeThrottled)
	if seconds, err := strconv.Atoi(reply.header.Get("Retry-After")); err != nil || seconds < 1 {
		t.Errorf("Retry-After is %q", reply.header.Get("Retry-After"))
	}
}

func TestDamageDeniesUntilAReset(t *testing.T) {
	s := startServer(t, probeRoutes())
	browser, cli := s.setUp(), s.client(socketListener)
	must(t, s.db.Update(func(tx *bbolt.Tx) error { return tx.Bucket([]byte("auth.account")).Put([]byte("owner"), []byte("{}")) }))
	var state api.AuthState
	if browser.get("/auth").into(&state); !state.SetUp || state.LoggedIn {
		t.Errorf("got %+v", state)
	}
	browser.get("/probe/owner").wantCode(api.CodeLoginRequired)
	browser.post("/auth/login", api.Credentials{}).wantCode(api.CodeUnavailable)
	if message := cli.post("/auth/link", nil).wantCode(api.CodeUnavailable); !strings.Contains(message, "reset-auth") {
		t.Errorf("no remedy in %q", message)
	}
	cli.post("/auth/reset", nil).wantStatus(http.StatusOK)
	s.wantAudit(`"auth_reset","via":"socket"`)
	s.setUp()
}
