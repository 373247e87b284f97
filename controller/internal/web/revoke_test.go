package web

import (
	"net/http"
	"slices"
	"sync"
	"testing"

	"github.com/agentdeck/agentdeck/auth"
	"github.com/agentdeck/agentdeck/internal/api"
)

func TestOnlyTheOwnersOwnActRevokesALogin(t *testing.T) {
	type scene struct {
		*testServer
		desk, phone        *testClient
		phoneID, passkeyID string
	}
	for name, test := range map[string]struct {
		act  func(scene)
		want []string
	}{
		"logging in afresh": {func(s scene) { s.phone.enter("/auth/login", s.credentials()) }, nil},
		"logging out":       {func(s scene) { s.phone.post("/auth/logout", nil) }, []string{"phone"}},
		"ending it":         {func(s scene) { s.desk.do(http.MethodDelete, "/account/logins/"+s.phoneID, nil) }, []string{"phone"}},
		"removing its passkey": {func(s scene) {
			s.desk.do(http.MethodDelete, "/account/passkeys/"+s.passkeyID, nil)
		}, []string{"phone"}},
		"changing the password": {func(s scene) {
			s.desk.do(http.MethodPut, "/account/password", api.PasswordChange{Current: testPassword, New: "quiet harbour 9 kettle"})
		}, []string{"expired", "phone"}},
		"replacing TOTP": {func(s scene) {
			var enrolment api.Enrolment
			s.desk.post("/account/totp/enrolment", nil).into(&enrolment)
			s.secret = enrolment.Secret
			s.desk.do(http.MethodPut, "/account/totp", api.TOTPChange{Code: s.code(0)})
		}, []string{"expired", "phone"}},
	} {
		t.Run(name, func(t *testing.T) {
			var mu sync.Mutex
			var reports []func(string) bool
			s := scene{testServer: startServerWith(t, Options{OnRevoke: func(revoked func(string) bool) error {
				mu.Lock()
				defer mu.Unlock()
				reports = append(reports, revoked)
				return nil
			}}, auth.Options{HashMemoryKiB: 64})}
			s.desk, s.phone = s.setUp(), s.logIn(remoteListener)
			passkey, added := addTestPasskey(s.phone)
			s.phone.enter("/auth/passkey", passkey.sign(optionsFrom(s.phone, requestOptionsPath)))
			var account api.Account
			s.desk.get("/account").into(&account)
			s.phoneID, s.passkeyID = account.Logins[0].ID, added.ID

			test.act(s)
			mu.Lock()
			defer mu.Unlock()
			var got []string
			for _, login := range [][2]string{{"desk", account.Logins[1].ID}, {"expired", "an id from last week"}, {"phone", s.phoneID}} {
				if slices.ContainsFunc(reports, func(revoked func(string) bool) bool { return revoked(login[1]) }) {
					got = append(got, login[0])
				}
			}
			if !slices.Equal(got, test.want) {
				t.Errorf("revoked %q, want %q", got, test.want)
			}
		})
	}
}
