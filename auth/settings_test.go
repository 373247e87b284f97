package auth

import (
	"slices"
	"testing"
	"testing/synctest"
	"time"
)

const otherPassword = "quiet harbour 9 kettle"

func TestChangingThePasswordShutsOthersOut(t *testing.T) {
	f := newAccount(t, Options{})
	mine, theirs := f.logIn(remote), f.logIn(remote)
	wantError(t, f.ChangePassword(t.Context(), mine.Login.ID, wrongPassword, otherPassword), ErrBadPassword)
	wantError(t, f.ChangePassword(t.Context(), mine.Login.ID, password, "password123"), ErrWeakPassword)
	must(t, f.ChangePassword(t.Context(), mine.Login.ID, password, otherPassword))
	f.restart()
	if !f.isLive(mine) || f.isLive(theirs) {
		t.Fatalf("mine is live: %v, theirs: %v", f.isLive(mine), f.isLive(theirs))
	}
	wantError(t, f.try(local, password, f.code(1)), ErrBadCredentials)
	f.exhaust(remote)
	wantThrottled(t, f.try(Client{Realm: Remote, Device: theirs.Device}, otherPassword, f.code(1)))
	must(t, f.try(Client{Realm: Remote, Device: mine.Device}, otherPassword, f.code(1)))
}

func TestTheCurrentPasswordCannotBeGuessedFromALogin(t *testing.T) {
	f := newAccount(t, Options{})
	for range attemptBurst {
		wantError(t, f.ChangePassword(t.Context(), f.first.Login.ID, wrongPassword, otherPassword), ErrBadPassword)
	}
	wantThrottled(t, f.ChangePassword(t.Context(), f.first.Login.ID, password, otherPassword))
}

func TestALoginCheckedBeforeAPasswordChangeFails(t *testing.T) {
	f := newAccount(t, Options{})
	before, err := f.account()
	must(t, err)
	must(t, f.ChangePassword(t.Context(), f.first.Login.ID, password, otherPassword))
	_, err = f.settle(&attempt{client: local, budget: localBudget, code: f.code(1), matchedHash: before.PasswordHash})
	wantError(t, err, ErrBadCredentials)
}

func TestTOTPIsReplacedOnlyOnceConfirmed(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := newAccount(t, Options{})
		id := f.first.Login.ID
		wantError(t, f.ReplaceTOTP(id, f.code(1)), ErrNotStarted)
		enrolment, err := f.NewTOTP(id)
		must(t, err)
		wantError(t, f.ReplaceTOTP(id, f.code(1)), ErrBadCode)
		other, err := f.LogIn(t.Context(), local, password, f.code(1))
		must(t, err)

		time.Sleep(2 * time.Minute)
		oldCode := f.code(1)
		f.secret = enrolment.Secret
		must(t, f.ReplaceTOTP(id, f.code(0)))
		if f.isLive(other) {
			t.Error("another login outlived the change")
		}
		wantError(t, f.try(local, password, oldCode), ErrBadCredentials)
		wantError(t, f.try(local, password, f.code(0)), ErrBadCredentials)
		must(t, f.try(local, password, f.code(1)))
	})
}

func TestNewRecoveryCodesCancelTheOld(t *testing.T) {
	f := newAccount(t, Options{})
	codes, err := f.ReplaceRecoveryCodes(f.first.Login.ID)
	must(t, err)
	wantError(t, f.try(local, password, f.recoveryCodes[0]), ErrBadCredentials)
	must(t, f.try(local, password, codes[0]))
}

func TestFreshnessEndsAfterFiveMinutesOfAnyActivity(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := newAccount(t, Options{})
		time.Sleep(freshFor - time.Second)
		f.Touch(f.first.Login.ID)
		_, err := f.Account(f.first.Login.ID)
		must(t, err)
		time.Sleep(time.Second)
		_, err = f.Account(f.first.Login.ID)
		wantError(t, err, ErrStaleLogin)
	})
}

func TestNotifyMayCallBack(t *testing.T) {
	var setUpAfter []bool
	var f *fixture
	f = newInstall(t, Options{Notify: func(Event) {
		_, setup, err := f.NewLink()
		must(t, err)
		setUpAfter = append(setUpAfter, !setup)
	}})
	f.setUp()
	must(t, f.Reset())
	if !slices.Equal(setUpAfter, []bool{true, false}) {
		t.Errorf("got %v", setUpAfter)
	}
}
