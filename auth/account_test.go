package auth

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"go.etcd.io/bbolt"

	"github.com/agentdeck/agentdeck/internal/store"
)

func TestResetEndsEverythingOfOursAndNothingElse(t *testing.T) {
	const others store.Table[string] = "sessions"
	f := newAccount(t, Options{})
	must(t, f.db.Update(func(tx *bbolt.Tx) error { return others.Put(tx, "a", "kept") }))
	old, oldCode, ended := f.first, f.recoveryCodes[0], f.Ended(f.first.Login.ID)
	token, _, err := f.NewLink()
	must(t, err)

	must(t, f.Reset())
	if f.IsSetUp() || !isClosed(ended) {
		t.Fatalf("set up %v, login ended %v", f.IsSetUp(), isClosed(ended))
	}
	f.setUp()
	_, err = f.Redeem(local, token)
	wantError(t, err, ErrBadLink)
	f.restart()
	wantError(t, f.try(local, password, oldCode), ErrBadCredentials)
	if f.isLive(old) {
		t.Fatal("a login outlived the reset")
	}
	must(t, f.db.View(func(tx *bbolt.Tx) error {
		got, _, err := others.Get(tx, "a")
		if got != "kept" {
			t.Errorf("another table now holds %q", got)
		}
		return err
	}))
}

func TestDamagedAccountDeniesAndKeepsSetupClosed(t *testing.T) {
	const secret = `"totpSecret":"GEZDGNBVGY3TQOJQGEZDGNBVGY3TQOJQ"` //nolint:gosec // the RFC's test key
	for name, record := range map[string]string{
		"gone":       "",
		"empty":      `{}`,
		"null":       `null`,
		"wrong type": `[1]`,
		"not JSON":   `{"passw`,
		"empty key":  `{"passwordHash":"$argon2id$v=19$m=64,t=1,p=1$c2FsdHNhbHQ$",` + secret + `}`,
		"no passes":  `{"passwordHash":"$argon2id$v=19$m=64,t=0,p=1$c2FsdHNhbHQ$` + strings.Repeat("A", 43) + `",` + secret + `}`,
	} {
		t.Run(name, func(t *testing.T) {
			f := newAccount(t, Options{})
			f.overwrite(string(accounts), ownerKey, record)
			f.restart()
			if !f.IsSetUp() || f.isLive(f.first) {
				t.Fatalf("set up %v, old login live %v", f.IsSetUp(), f.isLive(f.first))
			}
			wantError(t, f.try(local, password, f.code(1)), ErrDamaged)
			wantError(t, f.try(remote, "", ""), ErrDamaged)
			_, _, err := f.NewLink()
			wantError(t, err, ErrDamaged)

			must(t, f.Reset())
			f.setUp()
		})
	}
}

func TestDamagedLoginCostsOnlyALogin(t *testing.T) {
	f := newAccount(t, Options{})
	f.overwrite(string(loginRecords), f.first.Login.ID, `[]`)
	f.restart()
	if f.isLive(f.first) {
		t.Fatal("a damaged login is live")
	}
	grant := f.logIn(local)
	f.restart()
	if !f.isLive(grant) {
		t.Fatal("the damage was not replaced")
	}
}

func TestDatabaseHoldsNoUsableSecret(t *testing.T) {
	f := newAccount(t, Options{})
	file, err := os.ReadFile(filepath.Join(f.dir, store.FileName))
	must(t, err)
	if !bytes.Contains(file, []byte(f.first.Login.ID)) {
		t.Fatal("the login is not in the file")
	}
	for _, secret := range []string{password, f.first.Token, f.first.Key, f.recoveryCodes[0], plainCode(f.recoveryCodes[0])} {
		if bytes.Contains(file, []byte(secret)) {
			t.Errorf("the database holds %q", secret)
		}
	}
}

func TestTwoInstallsShareNothing(t *testing.T) {
	var all []string
	a, b := newAccount(t, Options{}), newAccount(t, Options{})
	for _, f := range []*fixture{a, b} {
		owner, err := f.account()
		must(t, err)
		all = slices.Concat(all, f.recoveryCodes, []string{f.secret, f.first.Token, f.first.Key, owner.PasswordHash})
	}
	if distinct := slices.Compact(slices.Sorted(slices.Values(all))); len(distinct) != len(all) {
		t.Errorf("only %d of %d secrets are distinct", len(distinct), len(all))
	}
	if b.isLive(a.first) {
		t.Error("one install's login works on the other")
	}
	token, _, err := a.NewLink()
	must(t, err)
	_, err = b.Redeem(local, token)
	wantError(t, err, ErrBadLink)
}
