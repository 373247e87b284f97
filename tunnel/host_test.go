package tunnel

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/agentdeck/agentdeck/internal/decktest/devtunnel"
)

func TestABrokenHostIsReplacedWithNoLoginAndNoAlarm(t *testing.T) {
	checkOften := func(r *rig) { r.timings.health, r.timings.recheck = soon, soon }
	for name, test := range map[string]struct {
		fault   devtunnel.Fault
		arrange func(*rig)
		problem string
	}{
		"crash":                       {devtunnel.Crash, func(*rig) {}, "exit status 134"},
		"token refused":               {devtunnel.TokenRefused, func(*rig) {}, "refused the host's token"},
		"silence, with a relay's 200": {devtunnel.Silence, checkOften, "not connected"},
		"silence, with no probe":      {devtunnel.Silence, func(r *rig) { checkOften(r); r.options.HealthBody = "" }, "not connected"},
		"connected, but stalled":      {devtunnel.Stall, checkOften, "status 504"},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			test.arrange(r)
			before := r.startUp()
			r.fault(test.fault)
			if after := r.awaitHost(2); after != before || !r.everSaid(test.problem) || len(r.standIn.Running()) != 1 {
				t.Errorf("statuses %+v, processes %v", r.statuses(), r.standIn.Running())
			}
			if slices.ContainsFunc(r.statuses(), func(s Status) bool { return s.State == StateDown }) {
				t.Errorf("a short outage was called down: %+v", r.statuses())
			}
			r.expectCalls("user login", 0)
		})
	}
}

func TestALostLinkIsLeftToReconnectAndNoiseIsIgnored(t *testing.T) {
	r := newRig(t)
	r.startUp()
	before := len(r.statuses())
	r.fault(devtunnel.Noise)
	r.until("the noise", func() bool { return r.state().Fault == "" })
	r.fault(devtunnel.LinkLost)
	r.await(StateConnecting, "link to the relay was lost")
	r.fault("")
	r.awaitHost(1)
	r.expectCalls("host", 1)
	if got := r.statuses(); len(got) > before+3 {
		t.Errorf("%+v", got)
	}
}

func TestAHostThatNeverConnectsIsKilledAndReportedDown(t *testing.T) {
	for _, fault := range []devtunnel.Fault{devtunnel.Hang, devtunnel.LinkLost} {
		t.Run(string(fault), func(t *testing.T) {
			r := newRig(t)
			r.timings.connect, r.timings.downAfter = 500*time.Millisecond, soon
			r.startUp()
			r.fault(fault)
			if fault == devtunnel.Hang {
				r.start()
			}
			r.await(StateDown, "did not connect")
			r.fault("")
			r.await(StateUp, "")
		})
	}
}

func TestWakingFromSleepRestartsTheHost(t *testing.T) {
	r := newRig(t)
	r.startUp()
	// The jump counts only if it falls within a tick, as a real sleep all but surely does.
	r.until("a restart", func() bool {
		r.slept.Add(int64(time.Hour))
		return r.everSaid("woken from sleep")
	})
	r.until("a second host", func() bool { return r.state().Count("host") >= 2 })
	r.await(StateUp, "")
}

func TestADeletedTunnelIsReplacedAndItsNewURLReported(t *testing.T) {
	r := newRig(t)
	r.timings.health, r.timings.recheck = soon, soon
	before := r.startUp()
	r.change(func(s *devtunnel.State) { s.Tunnels = nil })
	after := r.awaitHost(2)
	if after.URL == before.URL || after.PreviousURL != before.URL {
		t.Errorf("before %+v, after %+v", before, after)
	}
	if again := r.startUp(); again.URL != after.URL || again.PreviousURL != "" {
		t.Errorf("after a restart %+v", again)
	}
}

func TestAnotherHostIsNotFought(t *testing.T) {
	r := newRig(t)
	r.timings.blocked = soon
	r.startUp()
	r.fault(devtunnel.AnotherHost)
	r.await(StateDown, "Another host")
	r.awaitCalls("show", 3)
	r.expectCalls("host", 1)
	r.change(func(s *devtunnel.State) { s.OtherHost = false })
	r.awaitHost(2)
}

func TestARateLimitIsWaitedOut(t *testing.T) {
	r := newRig(t)
	r.fault(devtunnel.RateLimit)
	r.start()
	r.await(StateDown, "devtunnel limits")
	r.fault("")
	r.Retry()
	r.awaitHost(2)
	r.stop()
	if r.limited.last != 5*time.Minute || r.retries.last != 0 {
		t.Errorf("paused for %v and %v", r.limited.last, r.retries.last)
	}
}

func TestAProbeThatCannotPassDoesNotKeepRestartingAWorkingTunnel(t *testing.T) {
	r := newRig(t)
	r.timings.health, r.timings.recheck = soon, soon
	r.options.HealthBody = "what a filtering proxy never lets through"
	r.start()
	r.await(StateUp, "Try it from the phone")
	r.awaitCalls("show", 2*maxFailedProbes)
	r.expectCalls("host", 2)
}

func TestBackoffDoublesToItsLimitAndResets(t *testing.T) {
	b := backoff{first: 1, limit: 5}
	got := []time.Duration{b.next(), b.next(), b.next(), b.next(), b.next()}
	b.reset()
	if got = append(got, b.next()); !slices.Equal(got, []time.Duration{1, 2, 4, 5, 5, 1}) {
		t.Error(got)
	}
}

func TestAMissingProgramIsFoundOnceInstalled(t *testing.T) {
	r := newRig(t)
	r.timings.blocked = soon
	aside := filepath.Join(t.TempDir(), "aside")
	must(t, os.Rename(r.options.Program, aside))
	r.start()
	r.await(StateDown, "AGENT_DECK_DEVTUNNEL_BIN")
	must(t, os.Rename(aside, r.options.Program))
	r.awaitHost(1)
}

func TestKillingTheDaemonLeavesNoOrphan(t *testing.T) {
	for name, state := range map[string]devtunnel.State{
		"host":       {Fault: devtunnel.Hang},
		"user login": {Login: devtunnel.Expired, LoginHangs: true},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			r.change(func(s *devtunnel.State) { *s = state })
			daemon := exec.CommandContext(t.Context(), os.Args[0]) //nolint:gosec // this test binary
			daemon.Env = []string{childVariable + "=" + r.standIn.Program()}
			must(t, daemon.Start())
			r.until(name, func() bool { return r.state().Count(name) == 1 && len(r.standIn.Running()) == 1 })
			must(t, daemon.Process.Kill())
			_ = daemon.Wait()
			r.until("no orphan", func() bool { return len(r.standIn.Running()) == 0 })
		})
	}
}
