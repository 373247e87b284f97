package auth

import (
	"errors"
	"testing"
	"time"

	"github.com/pquerna/otp/totp"
	"go.etcd.io/bbolt"
	"go.uber.org/goleak"

	"github.com/agentdeck/agentdeck/internal/store"
)

//nolint:gosec // made up for these tests
const (
	password      = "plum orbit 47 lantern"
	wrongPassword = "not the one that was set"
	cheapHashKiB  = 64
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// fixture is a Manager on a real database, with what its owner knows.
type fixture struct {
	*Manager
	t             *testing.T
	dir           string
	secret        string
	recoveryCodes []string
	first         Grant
}

func newInstall(t *testing.T, options Options) *fixture {
	t.Helper()
	dir := t.TempDir()
	db, err := store.Open(dir)
	must(t, err)
	db.NoSync = true
	t.Cleanup(func() { must(t, db.Close()) })
	options.HashMemoryKiB = cheapHashKiB
	return &fixture{Manager: New(db, options), t: t, dir: dir}
}

func newAccount(t *testing.T, options Options) *fixture {
	t.Helper()
	f := newInstall(t, options)
	f.setUp()
	return f
}

func (f *fixture) setupLink() string {
	f.t.Helper()
	token, _, err := f.NewLink()
	must(f.t, err)
	enrolment, err := f.Enrol(token)
	must(f.t, err)
	f.secret = enrolment.Secret
	return token
}

func (f *fixture) setUp() {
	f.t.Helper()
	token := f.setupLink()
	var err error
	f.first, f.recoveryCodes, err = f.SetUp(f.t.Context(), local, token, password, f.code(0))
	must(f.t, err)
}

func (f *fixture) restart() { f.Manager = New(f.db, f.options) }

// code is the TOTP code that many steps from now.
func (f *fixture) code(steps int) string {
	f.t.Helper()
	code, err := totp.GenerateCode(f.secret, time.Now().Add(time.Duration(steps)*totpPeriod*time.Second))
	must(f.t, err)
	return code
}

func (f *fixture) try(client Client, password, code string) error {
	_, err := f.LogIn(f.t.Context(), client, password, code)
	return err
}

// logIn spends a recovery code, which needs no waiting for the next TOTP step.
func (f *fixture) logIn(client Client) Grant {
	f.t.Helper()
	grant, err := f.LogIn(f.t.Context(), client, password, f.recoveryCodes[0])
	must(f.t, err)
	f.recoveryCodes = f.recoveryCodes[1:]
	return grant
}

func (f *fixture) isLive(grant Grant) bool {
	_, err := f.Verify(grant.Login.Realm, grant.Token, grant.Key)
	return err == nil
}

func (f *fixture) overwrite(bucket, key, value string) {
	f.t.Helper()
	must(f.t, f.db.Update(func(tx *bbolt.Tx) error {
		if value == "" {
			return tx.DeleteBucket([]byte(bucket))
		}
		return tx.Bucket([]byte(bucket)).Put([]byte(key), []byte(value))
	}))
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantError(t *testing.T, got, want error) {
	t.Helper()
	if !errors.Is(got, want) {
		t.Fatalf("got error %v, want %v", got, want)
	}
}

func isClosed(ended <-chan struct{}) bool {
	select {
	case <-ended:
		return true
	default:
		return false
	}
}
