package tunnel

import (
	"errors"
	"strings"
	"testing"

	"github.com/agentdeck/agentdeck/internal/decktest/devtunnel"
)

func (r *rig) useExisting(anonymous bool, ports ...devtunnel.Port) {
	r.options.ID = "mine"
	r.change(func(s *devtunnel.State) {
		s.Tunnels = []devtunnel.Tunnel{{ID: "mine.asse", Alias: "abcd1234", Anonymous: anonymous, Ports: ports}}
	})
}

func (r *rig) expectHeadersUnchanged(url string) {
	r.t.Helper()
	if got, want := r.fetch(url), "healthy "+strings.TrimPrefix(url, "https://")+" "+url; got != want {
		r.t.Errorf("the app saw %q, want %q", got, want)
	}
}

func TestOneTunnelIsMadeAndKeptAcrossRestarts(t *testing.T) {
	r := newRig(t)
	first := r.startUp()
	r.expectHeadersUnchanged(first.URL)
	if second := r.startUp(); second != first || first.Problem+first.PreviousURL != "" {
		t.Errorf("first %+v, then %+v", first, second)
	}
	for call, want := range map[string]int{"create": 1, "port create": 1, "port update": 0, "access create": 1, "user login": 0, "host " + first.ID: 2} {
		r.expectCalls(call, want)
	}
	r.stop()
	if got := r.Status().State; got != StateStopped {
		t.Errorf("after Run the state is %s", got)
	}
}

func TestAGivenTunnelIsCorrectedAndHostedByItsFullID(t *testing.T) {
	r := newRig(t)
	r.useExisting(false, devtunnel.Port{Number: r.options.Port, Protocol: "auto", HostHeader: "unchanged"})
	r.expectHeadersUnchanged(r.startUp().URL)
	r.expectCalls("create", 0)
	r.expectCalls("host mine.asse", 1)
}

func TestAPortThatAlreadyExistsIsUpdated(t *testing.T) {
	r := newRig(t)
	r.useExisting(false, devtunnel.Port{Number: r.options.Port, Protocol: "http"})
	r.fault(devtunnel.StalePorts)
	r.expectHeadersUnchanged(r.startUp().URL)
	r.expectCalls("port create", 1)
}

func TestAnUnsafeOrMissingTunnelIsNotHosted(t *testing.T) {
	for name, test := range map[string]struct {
		arrange func(*rig)
		remedy  string
	}{
		"another port":   {func(r *rig) { r.useExisting(true, devtunnel.Port{Number: 7717, Protocol: "http"}) }, "port delete mine.asse -p 7717"},
		"an https port":  {func(r *rig) { r.useExisting(true, devtunnel.Port{Number: r.options.Port, Protocol: "https"}) }, "port delete"},
		"no such tunnel": {func(r *rig) { r.options.ID = "missing" }, "no tunnel missing"},
		"private, yet open as a whole": {func(r *rig) {
			r.options.Private = true
			r.useExisting(true)
		}, "access reset mine.asse"},
		"private, with an unreadable list": {func(r *rig) {
			r.options.Private = true
			r.useExisting(false)
			r.fault(devtunnel.NoAccessList)
		}, "may not be private"},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			test.arrange(r)
			r.start()
			r.await(StateDown, test.remedy)
			for _, call := range []string{"host", "create", "port delete", "access create"} {
				r.expectCalls(call, 0)
			}
		})
	}
}

func TestTurningPrivateShutsStrangersOut(t *testing.T) {
	r := newRig(t)
	url := r.startUp().URL
	r.stop()
	r.options.Private = true
	if status := r.startUp(); status.URL != url || r.fetch(url) != "" || r.probes.Load() != 0 {
		t.Errorf("%+v, and %d requests reached the app", status, r.probes.Load())
	}
}

func TestAChangedPortReplacesTheOldOne(t *testing.T) {
	r := newRig(t)
	port := r.options.Port
	r.options.Port = 8080 // devtunnel prints two addresses for this one. Nothing is fetched from it.
	old := r.startUp().URL
	r.stop()
	r.options.Port = port
	if status := r.startUp(); status.PreviousURL != old || !strings.Contains(old, "-8080.") || len(r.state().Tunnels[0].Ports) != 1 {
		t.Errorf("%+v after %s", status, old)
	}
}

func TestAFailedWriteDoesNotMakeAnotherTunnel(t *testing.T) {
	r := newRig(t)
	r.options.Remember = func([]byte) error { return errors.New("disk full") }
	r.startUp()
	r.fault(devtunnel.Crash)
	r.awaitHost(2)
	r.expectCalls("create", 1)
}

func TestWrappedOutputStillGivesTheAddress(t *testing.T) {
	r := newRig(t)
	r.fault(devtunnel.Wrapped)
	r.expectHeadersUnchanged(r.startUp().URL)
}

func TestBadOptionsAreRefused(t *testing.T) {
	for _, options := range []Options{{}, {Port: 70000}, {Port: 1, ID: "--allow-anonymous"}, {Port: 1, ID: "a b c"}, {Port: 1, HealthBody: "ok", HealthPath: ".example.test"}} {
		if _, err := New(options); err == nil {
			t.Errorf("accepted %+v", options)
		}
	}
	if got := recall([]byte(`{"id":"-a"}`)); got.ID != "" {
		t.Errorf("recalled %+v", got)
	}
}
