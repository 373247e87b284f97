package auth

import (
	"context"
	"testing"
	"testing/synctest"
	"time"
)

// run starts the Manager's upkeep, and returns what stops it.
func (f *fixture) run() (stop func()) {
	ctx, cancel := context.WithCancel(f.t.Context())
	done := make(chan error)
	go func() { done <- f.Run(ctx) }()
	return func() {
		cancel()
		must(f.t, <-done)
	}
}

func TestVerifyNeedsBothSecretsAndTheRealm(t *testing.T) {
	f := newAccount(t, Options{})
	a, b := f.first, f.logIn(local)
	for _, secrets := range [][2]string{{"", ""}, {a.Token, ""}, {"", a.Key}, {a.Token, b.Key}, {a.Key, a.Token}, {digest(a.Token), digest(a.Key)}} {
		_, err := f.Verify(Local, secrets[0], secrets[1])
		wantError(t, err, ErrNoLogin)
	}
	_, err := f.Verify(Remote, a.Token, a.Key)
	wantError(t, err, ErrNoLogin)
}

func TestIdleLimitIgnoresPolling(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := newAccount(t, Options{})
		defer f.run()()
		ended := f.Ended(f.first.Login.ID)
		for minute := range 29 {
			time.Sleep(time.Minute)
			if !f.isLive(f.first) {
				t.Fatalf("ended in minute %d", minute)
			}
		}
		time.Sleep(time.Minute + sweepEvery)
		if !isClosed(ended) || f.isLive(f.first) {
			t.Fatal("still live after 30 idle minutes")
		}
	})
}

func TestAbsoluteLimitEndsABusyLogin(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := newAccount(t, Options{IdleLimit: 2 * time.Minute, AbsoluteLimit: 10 * time.Minute})
		for minute := 1; minute <= 10; minute++ {
			time.Sleep(time.Minute)
			if live := f.Touch(f.first.Login.ID); live != (minute < 10) {
				t.Fatalf("live is %v at minute %d", live, minute)
			}
		}
	})
}

func TestTouchAfterALongSleepDoesNotRevive(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := newAccount(t, Options{})
		ended := f.Ended(f.first.Login.ID)
		time.Sleep(DefaultIdleLimit) // with no Run, as when timers stand still
		if f.Touch(f.first.Login.ID) || !isClosed(ended) {
			t.Fatal("an expired login was revived")
		}
	})
}

func TestLoginsAndTheirActivitySurviveACrash(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := newAccount(t, Options{})
		defer f.run()()
		idle, loggedOut := f.logIn(local), f.logIn(local)
		must(t, f.LogOut(loggedOut.Login.ID))
		if after := (&fixture{Manager: New(f.db, f.options)}); after.isLive(loggedOut) {
			t.Fatal("a logout was forgotten")
		}
		time.Sleep(20 * time.Minute)
		f.Touch(f.first.Login.ID)
		time.Sleep(20 * time.Minute)
		if after := (&fixture{Manager: New(f.db, f.options)}); !after.isLive(f.first) || after.isLive(idle) {
			t.Fatalf("the busy login is live: %v, the idle one: %v", after.isLive(f.first), after.isLive(idle))
		}
	})
}

func TestTheIdlestLoginGivesWay(t *testing.T) {
	f := newAccount(t, Options{})
	for range maxLogins {
		token, _, err := f.NewLink()
		must(t, err)
		_, err = f.Redeem(local, token)
		must(t, err)
	}
	if f.isLive(f.first) || len(f.logins) != maxLogins {
		t.Fatalf("the first is live: %v, with %d logins", f.isLive(f.first), len(f.logins))
	}
}
