package auth

import (
	"bytes"
	"image/png"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
)

func TestSetupLinkSurvivesMistakesAndIsThenSpent(t *testing.T) {
	f := newInstall(t, Options{})
	token := f.setupLink()
	enrolment, err := f.Enrol(token)
	must(t, err)
	if enrolment.Secret != f.secret || !strings.Contains(enrolment.URI, "secret="+f.secret) {
		t.Fatalf("a second enrolment gave %q, want the secret %q", enrolment.URI, f.secret)
	}
	_, err = png.Decode(bytes.NewReader(enrolment.QR))
	must(t, err)

	for _, mistake := range []struct {
		token, password, code string
		want                  error
	}{
		{"", password, f.code(0), ErrBadLink},
		{newSecret(), password, f.code(0), ErrBadLink},
		{token, "아홉글자짜리비밀번", f.code(0), ErrWeakPassword},
		{token, strings.Repeat(password, 20), f.code(0), ErrWeakPassword},
		{token, password, "", ErrBadCode},
	} {
		_, _, err := f.SetUp(t.Context(), local, mistake.token, mistake.password, mistake.code)
		wantError(t, err, mistake.want)
	}
	_, err = f.Redeem(local, token)
	wantError(t, err, ErrBadLink)

	grant, codes, err := f.SetUp(t.Context(), local, token, password, f.code(0))
	must(t, err)
	if !f.IsSetUp() || !f.isLive(grant) || len(codes) != 10 {
		t.Fatalf("set up %v, live %v, %d recovery codes", f.IsSetUp(), f.isLive(grant), len(codes))
	}
	_, err = f.Enrol(token)
	wantError(t, err, ErrBadLink)
}

func TestRacingSetupHasOneWinner(t *testing.T) {
	f := newInstall(t, Options{})
	var winners atomic.Int32
	var racers sync.WaitGroup
	start := make(chan struct{})
	for range 4 {
		token := f.setupLink()
		code := f.code(0)
		for range 4 {
			racers.Go(func() {
				<-start
				if _, _, err := f.SetUp(t.Context(), local, token, password, code); err == nil {
					winners.Add(1)
				}
			})
		}
	}
	close(start)
	racers.Wait()
	if winners.Load() != 1 {
		t.Fatalf("%d setups won", winners.Load())
	}
}

func TestLoginLinkWorksOnceAndNotForSetup(t *testing.T) {
	f := newAccount(t, Options{})
	token, setup, err := f.NewLink()
	must(t, err)
	if setup {
		t.Fatal("got a setup link after setup")
	}
	_, err = f.Enrol(token)
	wantError(t, err, ErrBadLink)
	grant, err := f.Redeem(local, token)
	must(t, err)
	if !f.isLive(grant) || grant.Login.Realm != Local {
		t.Fatalf("got %+v", grant.Login)
	}
	_, err = f.Redeem(local, token)
	wantError(t, err, ErrBadLink)
}

func TestLinksExpire(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := newInstall(t, Options{})
		token := f.setupLink()
		time.Sleep(setupLinkLife)
		_, _, err := f.SetUp(t.Context(), local, token, password, f.code(0))
		wantError(t, err, ErrBadLink)

		f.setUp()
		token, _, err = f.NewLink()
		must(t, err)
		time.Sleep(loginLinkLife)
		_, err = f.Redeem(local, token)
		wantError(t, err, ErrBadLink)
	})
}
