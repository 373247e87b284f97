package tunnel

import (
	"errors"
	"path/filepath"
	"testing"
	"time"

	"github.com/agentdeck/agentdeck/internal/decktest/devtunnel"
)

func (r *rig) expireWithNobodyThere() {
	r.timings.loginPoll = soon
	r.change(func(s *devtunnel.State) { s.Login, s.LoginHangs = devtunnel.Expired, true })
}

func (r *rig) loginsOpened() (n int) {
	last := ""
	for _, status := range r.statuses() {
		if status.Remedy != last && status.State == StateLoginRequired && status.Remedy != loginRemedy {
			n++
		}
		last = status.Remedy
	}
	return n
}

func TestAMissingOrExpiredLoginIsRenewedInTheBrowser(t *testing.T) {
	for _, login := range []devtunnel.Login{devtunnel.LoggedOut, devtunnel.Expired} {
		t.Run(string(login), func(t *testing.T) {
			r := newRig(t)
			r.change(func(s *devtunnel.State) { s.Login = login })
			r.startUp()
			r.expectCalls("user login -g", 1)
		})
	}
}

func TestALoginByHandEndsTheOneInTheBrowser(t *testing.T) {
	r := newRig(t)
	r.expireWithNobodyThere()
	r.start()
	r.await(StateLoginRequired, "Finish the GitHub sign-in")
	r.change(func(s *devtunnel.State) { s.Login = devtunnel.LoggedIn })
	r.awaitHost(1)
	if running := r.standIn.Running(); len(running) != 1 {
		t.Errorf("running: %v", running)
	}
}

func TestAnUnansweredLoginEndsAndIsNotRepeatedForFifteenMinutes(t *testing.T) {
	r := newRig(t)
	r.startUp()
	r.stop()
	r.expireWithNobodyThere()
	r.timings.loginLimit = soon
	r.start()
	r.await(StateLoginRequired, loginRemedy)
	if running := r.standIn.Running(); len(running) != 0 {
		t.Errorf("running: %v", running)
	}

	r.slept.Add(int64(10 * time.Minute))
	r.start()
	r.awaitCalls("user show", 3)
	if r.loginsOpened() != 1 {
		t.Errorf("%+v", r.statuses())
	}
	r.slept.Add(int64(5 * time.Minute))
	r.until("a second login", func() bool { return r.loginsOpened() == 2 })

	r.await(StateLoginRequired, loginRemedy)
	r.change(func(s *devtunnel.State) { s.Login = devtunnel.LoggedIn })
	r.awaitHost(2)
}

func TestAnOwnerWhoNeverHadATunnelIsAskedToLogInOnlyOnce(t *testing.T) {
	r := newRig(t)
	r.expireWithNobodyThere()
	r.timings.loginLimit = soon
	r.start()
	r.await(StateLoginRequired, loginRemedy)
	r.slept.Add(int64(24 * time.Hour))
	r.start()
	r.awaitCalls("user show", 3)
	if r.loginsOpened() != 1 {
		t.Errorf("%+v", r.statuses())
	}
	r.Retry()
	r.until("a login on request", func() bool { return r.loginsOpened() == 2 })
}

func TestARefusalOpensNoBrowserWhileTheLoginIsGood(t *testing.T) {
	r := newRig(t)
	r.fault(devtunnel.Unauthorized)
	r.start()
	r.await(StateConnecting, "names the account")
	r.awaitCalls("create", 2)
	r.expectCalls("user login", 0)
}

func TestAWorkingHostOutlivesItsLogin(t *testing.T) {
	r := newRig(t)
	r.timings.health, r.timings.recheck, r.options.HealthBody = soon, soon, ""
	r.startUp()
	r.change(func(s *devtunnel.State) { s.Login = devtunnel.Expired })
	r.awaitCalls("show", 3)
	r.expectCalls("user login", 0)
	r.fault(devtunnel.TokenRefused)
	r.awaitHost(2)
	r.expectCalls("user login", 1)
}

func TestALoginFailureIsReadFromTheTextWhateverTheExitStatus(t *testing.T) {
	r := newRig(t)
	c := cli{program: r.standIn.Program(), timeout: never, grace: never}
	for _, login := range []devtunnel.Login{devtunnel.LoggedOut, devtunnel.Expired} {
		r.change(func(s *devtunnel.State) { s.Login = login })
		for _, args := range [][]string{{"create"}, {"port", "create", "mine", "-p", "1"}} {
			if failed := c.call(t.Context(), nil, args...); failed == nil || failed.cause != unauthorized {
				t.Errorf("%s, %v: %+v", login, args, failed)
			}
		}
	}
}

func TestCheckChangesNothing(t *testing.T) {
	r := newRig(t)
	for login, want := range map[devtunnel.Login]error{devtunnel.LoggedIn: nil, devtunnel.LoggedOut: ErrLoginRequired, devtunnel.Expired: ErrLoginRequired} {
		r.change(func(s *devtunnel.State) { s.Login = login })
		if err := Check(t.Context(), r.standIn.Program()); !errors.Is(err, want) {
			t.Errorf("login %q: %v", login, err)
		}
	}
	r.expectCalls("", 3)
	r.expectCalls("user show --json", 3)
	if err := Check(t.Context(), filepath.Join(t.TempDir(), "devtunnel")); !errors.Is(err, ErrNotInstalled) {
		t.Error(err)
	}
}
