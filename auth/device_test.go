package auth

import (
	"errors"
	"slices"
	"testing"
	"testing/synctest"
	"time"
)

func (f *fixture) knownDevice() Client {
	f.t.Helper()
	return Client{Realm: Remote, Device: f.logIn(remote).Device}
}

func (f *fixture) exhaust(client Client) {
	f.t.Helper()
	for range attemptBurst {
		wantError(f.t, f.try(client, wrongPassword, ""), ErrBadCredentials)
	}
	wantThrottled(f.t, f.try(client, wrongPassword, ""))
}

// guessCodes gives the right password and a wrong code, slowly enough not to be throttled.
func (f *fixture) guessCodes(client Client, times int) {
	f.t.Helper()
	for range times {
		time.Sleep(attemptCost)
		wantError(f.t, f.try(client, password, "wrong"), ErrGuessedCode)
	}
}

func wantThrottled(t *testing.T, err error) {
	t.Helper()
	if throttled := new(ThrottledError); !errors.As(err, &throttled) {
		t.Fatalf("got %v, want throttling", err)
	}
}

func TestEachKnownDeviceHasItsOwnBudget(t *testing.T) {
	f := newAccount(t, Options{})
	phone, stolen := f.knownDevice(), f.knownDevice()
	f.restart()
	f.exhaust(remote)
	f.exhaust(stolen)
	wantThrottled(t, f.try(Client{Realm: Remote, Device: newSecret()}, password, f.code(1)))
	if grant := f.logIn(phone); grant.Device != phone.Device {
		t.Error("the phone became another device")
	}
}

func TestAMadeUpDeviceTokenIsNeverAdopted(t *testing.T) {
	f := newAccount(t, Options{})
	if got := f.logIn(Client{Realm: Remote, Device: "planted"}).Device; got == "planted" || got == "" {
		t.Errorf("got the device token %q", got)
	}
}

func TestAKnownDeviceDoesNotQueueBehindStrangers(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := newAccount(t, Options{})
		phone := f.knownDevice()
		must(t, f.strangersHasher.wait(t.Context())) // a hash that takes for ever
		answered := make(chan struct{})
		go func() {
			defer close(answered)
			_ = f.try(remote, wrongPassword, "")
		}()
		f.logIn(phone)
		synctest.Wait()
		if isClosed(answered) {
			t.Error("two strangers were hashed at once")
		}
		f.strangersHasher.done()
		<-answered
	})
}

func TestPairingMakesAKnownDeviceAndNoLogin(t *testing.T) {
	f := newInstall(t, Options{})
	_, err := f.NewPairing()
	wantError(t, err, ErrNotSetUp)
	f.setUp()
	f.exhaust(remote)
	loginToken, _, err := f.NewLink()
	must(t, err)
	_, err = f.Pair(loginToken)
	wantError(t, err, ErrBadPairing)

	token, err := f.NewPairing()
	must(t, err)
	_, err = f.Redeem(local, token)
	wantError(t, err, ErrBadLink)
	device, err := f.Pair(token)
	must(t, err)
	_, err = f.Pair(token)
	wantError(t, err, ErrBadPairing)
	f.logIn(Client{Realm: Remote, Device: device})
}

func TestCodeGuessingHitsAHardCapAndAlerts(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var events []Event
		f := newAccount(t, Options{Notify: func(event Event) { events = append(events, event) }})
		phone := f.knownDevice()
		f.guessCodes(remote, maxCodeFailures)
		f.restart()
		time.Sleep(365 * 24 * time.Hour)
		err := f.try(remote, password, f.code(0))
		if err == nil || err.Error() != f.try(remote, wrongPassword, "").Error() {
			t.Fatalf("got %v, want the same text as for a wrong password", err)
		}
		if want := []Event{EventSetUp, EventCodesGuessed, EventCodesLocked}; !slices.Equal(events, want) {
			t.Errorf("got %v, want %v", events, want)
		}

		grant, err := f.LogIn(t.Context(), phone, password, f.code(0))
		must(t, err)
		if view, err := f.Account(grant.Login.ID); err != nil || !view.CodesLocked {
			t.Errorf("got %+v, %v", view, err)
		}
		wantError(t, f.try(remote, password, f.code(1)), ErrBadCredentials)
		must(t, f.ChangePassword(t.Context(), grant.Login.ID, password, otherPassword))
		must(t, f.try(remote, otherPassword, f.code(1)))
	})
}

func TestARecoveryCodeOrALinkLiftsTheCap(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := newAccount(t, Options{})
		f.guessCodes(local, maxCodeFailures)
		f.logIn(local)
		must(t, f.try(local, password, f.code(0)))

		f.guessCodes(local, maxCodeFailures)
		token, _, err := f.NewLink()
		must(t, err)
		_, err = f.Redeem(remote, token)
		wantError(t, err, ErrBadLink)
		_, err = f.Redeem(local, token)
		must(t, err)
		must(t, f.try(local, password, f.code(0)))
	})
}
