package web

import (
	"net/http"
	"strings"
	"testing"

	"github.com/agentdeck/agentdeck/internal/api"
)

func TestEveryAccountRouteNeedsAFreshLogin(t *testing.T) {
	s := startServer(t)
	s.setUp()
	linked := s.client(localListener)
	linked.enter("/auth/redeem", api.LinkToken{Token: s.linkToken("/login")})
	walked := 0
	for _, r := range s.routes() {
		if strings.HasPrefix(r.path, "/account") {
			walked++
			linked.do(r.method, r.path, struct{}{}).wantCode(api.CodeFreshLoginRequired)
			s.client(socketListener).do(r.method, r.path, struct{}{}).wantCode(api.CodeNotFound)
		}
	}
	if walked == 0 || !linked.isLoggedIn() {
		t.Fatalf("walked %d routes, and logged in is %v", walked, linked.isLoggedIn())
	}
	linked.enter("/auth/login", s.credentials())
	linked.get("/account").wantStatus(http.StatusOK)
}

func TestListingAndEndingLogins(t *testing.T) {
	s := startServer(t, echoSocket(nil))
	desk := s.setUp()
	phone := s.client(remoteListener).with("User-Agent",
		"Mozilla/5.0 (iPhone; CPU iPhone OS 18_0 like Mac OS X) AppleWebKit/605.1.15 (KHTML, like Gecko) Version/18.0 Mobile/15E148 Safari/604.1")
	phone.enter("/auth/login", s.credentials())
	conn := openEcho(t, phone)

	var account api.Account
	desk.get("/account").into(&account)
	if len(account.Logins) != 2 || !account.Logins[1].Current || account.RecoveryCodesLeft != 9 || account.Passkeys == nil {
		t.Fatalf("got %+v", account)
	}
	listed := account.Logins[0]
	if listed.Browser != "Safari on iPhone" || !listed.Remote || listed.Current || listed.Method != "recovery" {
		t.Errorf("got %+v", listed)
	}
	desk.do(http.MethodDelete, "/account/logins/"+listed.ID, nil).wantStatus(http.StatusNoContent)
	wantClose(t, conn, api.CloseLoginEnded)
	desk.do(http.MethodDelete, "/account/logins/"+listed.ID, nil).wantCode(api.CodeNotFound)
}

func TestReplacingEveryFactor(t *testing.T) {
	const next = "quiet harbour 9 kettle"
	s := startServer(t)
	desk := s.setUp()
	desk.do(http.MethodPut, "/account/password", api.PasswordChange{Current: "a guess", New: next}).wantCode(api.CodeBadCredentials)
	desk.do(http.MethodPut, "/account/password", api.PasswordChange{Current: testPassword, New: "qwertyuiop"}).wantCode(api.CodeBadRequest)
	desk.do(http.MethodPut, "/account/password", api.PasswordChange{Current: testPassword, New: next}).wantStatus(http.StatusNoContent)

	var enrolment api.Enrolment
	desk.do(http.MethodPut, "/account/totp", api.TOTPChange{Code: s.code(0)}).wantCode(api.CodeConflict)
	desk.post("/account/totp/enrolment", nil).into(&enrolment)
	s.secret = enrolment.Secret
	desk.do(http.MethodPut, "/account/totp", api.TOTPChange{Code: s.code(0)}).wantStatus(http.StatusNoContent)

	var recovery api.RecoveryCodes
	desk.post("/account/recovery-codes", nil).into(&recovery)
	for _, code := range []string{s.code(1), recovery.Codes[0]} {
		s.client(remoteListener).enter("/auth/login", api.Credentials{Password: next, Code: code})
	}
	s.wantAudit("password_changed", "totp_replaced", "recovery_codes_replaced")
}
