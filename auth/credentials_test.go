package auth

import (
	"errors"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
)

var local, remote = Client{Realm: Local}, Client{Realm: Remote}

func TestTOTPMatchesRFC6238(t *testing.T) {
	const secret = "GEZDGNBVGY3TQOJQGEZDGNBVGY3TQOJQ" //nolint:gosec // the RFC's test key
	for seconds, code := range map[int64]string{
		59: "287082", 1111111109: "081804", 1111111111: "050471",
		1234567890: "005924", 2000000000: "279037", 20000000000: "353130",
	} {
		if got := totpStep(secret, code, time.Unix(seconds, 0)); got != seconds/30 {
			t.Errorf("%s at %d is step %d, want %d", code, seconds, got, seconds/30)
		}
		if got := totpStep(secret, code, time.Unix(seconds+60, 0)); got != 0 {
			t.Errorf("%s still matches two steps later", code)
		}
	}
}

func TestTOTPCodeWorksOnce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := newAccount(t, Options{})
		wantError(t, f.try(local, password, f.code(0)), ErrBadCredentials) // setup spent it
		time.Sleep(time.Minute)
		wantError(t, f.try(local, wrongPassword, f.code(0)), ErrBadCredentials)
		must(t, f.try(local, password, f.code(0)))
		f.restart()
		wantError(t, f.try(local, password, f.code(0)), ErrBadCredentials)
		wantError(t, f.try(local, password, f.code(-1)), ErrBadCredentials)
		must(t, f.try(local, password, f.code(1)))
	})
}

func TestRacingLoginsShareNoCode(t *testing.T) {
	f := newAccount(t, Options{})
	for _, code := range []string{f.code(1), f.recoveryCodes[0]} {
		f.restart()
		var winners atomic.Int32
		var racers sync.WaitGroup
		for range attemptBurst {
			racers.Go(func() {
				if f.try(local, password, code) == nil {
					winners.Add(1)
				}
			})
		}
		racers.Wait()
		if winners.Load() != 1 {
			t.Fatalf("one code made %d logins", winners.Load())
		}
	}
}

func TestRecoveryCodeWorksOnceAndOnlyWithThePassword(t *testing.T) {
	f := newAccount(t, Options{})
	code := f.recoveryCodes[3]
	wantError(t, f.try(local, wrongPassword, code), ErrBadCredentials)
	must(t, f.try(local, password, " "+strings.ToUpper(strings.ReplaceAll(code, "-", " "))))
	wantError(t, f.try(local, password, code), ErrBadCredentials)
}

func TestFailuresAreThrottled(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := newAccount(t, Options{})
		for range attemptBurst {
			wantError(t, f.try(remote, wrongPassword, "000000"), ErrBadCredentials)
		}
		var throttled *ThrottledError
		if err := f.try(remote, password, f.code(1)); !errors.As(err, &throttled) || throttled.RetryAfter != time.Minute {
			t.Fatalf("got %v, want a minute's wait", err)
		}
		for range attemptBurst + 1 {
			f.logIn(local) // another budget, and success costs nothing
		}
		time.Sleep(throttled.RetryAfter)
		must(t, f.try(remote, password, f.code(1)))
	})
}

func TestDefaultHashIsStrong(t *testing.T) {
	hash, err := newHasher(0).hash(t.Context(), password)
	must(t, err)
	if !strings.HasPrefix(hash, "$argon2id$v=19$m=65536,t=3,p=1$") || !validPasswordHash(hash) {
		t.Fatalf("got %s", hash)
	}
}
