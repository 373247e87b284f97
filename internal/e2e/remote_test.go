package e2e

import (
	"net"
	"net/http"
	"net/http/httputil"
	"net/url"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/agentdeck/agentdeck/internal/api"
	"github.com/agentdeck/agentdeck/internal/decktest"
	"github.com/agentdeck/agentdeck/internal/decktest/devtunnel"
	"github.com/agentdeck/agentdeck/internal/decktest/pushservice"
)

var devtunnelBinary = sync.OnceValues(func() (string, error) { return devtunnel.Build(filepath.Join(decktest.Checkout(), "bin")) })

// tunnelDeck is a deck with the default provider, and stand-ins for devtunnel and the push services.
type tunnelDeck struct {
	*deck
	standIn *devtunnel.StandIn
}

func newTunnelDeck(t *testing.T) tunnelDeck {
	t.Helper()
	t.Parallel()
	d := tunnelDeck{deck: newDeck(t)}
	program, err := devtunnelBinary()
	d.must(err)
	_, err = d.StartInternet()
	d.must(err)
	d.standIn, err = d.InstallDevtunnel(program)
	d.must(err)
	delete(d.Env, "AGENT_DECK_TUNNEL_PROVIDER")
	return d
}

func (d *deck) awaitTunnel(state api.TunnelState) (tunnel api.Tunnel) {
	d.t.Helper()
	d.eventually("the tunnel to be "+string(state), func() bool {
		tunnel = call[api.Status](d, http.MethodGet, "/status", nil).Tunnel
		return tunnel.State == state
	})
	return tunnel
}

func (d tunnelDeck) relay() devtunnel.State {
	state, err := d.standIn.State()
	d.must(err)
	return state
}

func (d tunnelDeck) change(edit func(*devtunnel.State)) { d.must(d.standIn.Change(edit)) }

func (d tunnelDeck) awaitNoProcess() {
	d.t.Helper()
	d.eventually("devtunnel to end", func() bool { return len(d.standIn.Running()) == 0 })
}

// subscribe turns on push, and returns a function that lists the titles and bodies that have arrived.
func (b *browser) subscribe() func() []string {
	var key api.PushKey
	b.do(http.MethodGet, "/push/key", nil, &key)
	subscription, err := b.Internet.Push.Subscribe(pushservice.Apple, key.Key)
	b.must(err)
	b.do(http.MethodPut, "/push/subscription", subscription, nil)
	return func() (texts []string) {
		for _, push := range b.Internet.Push.Received(subscription.Endpoint) {
			texts = append(texts, push.Title+": "+push.Body)
		}
		return texts
	}
}

func (d *deck) awaitPush(received func() []string, start string) {
	d.t.Helper()
	d.eventually("the push "+start, func() bool {
		texts := received()
		return len(texts) > 0 && strings.HasPrefix(texts[len(texts)-1], start)
	})
}

func TestTheTunnelRunsFromSetupToResetAtOneAddress(t *testing.T) {
	d := newTunnelDeck(t)
	d.start()
	d.awaitTunnel(api.TunnelNeedsSetup)
	d.refuses("Remote access is off", "pair")
	d.signal(syscall.SIGTERM)
	if calls := d.relay().Calls; len(calls) != 0 {
		t.Fatalf("before setup, devtunnel ran %q", calls)
	}

	d.start()
	_, codes := d.setUpLogin()
	address := d.awaitTunnel(api.TunnelUp).URL
	if status := d.run("status"); !strings.Contains(status, address) || strings.Contains(d.log(), "█") {
		t.Errorf("status said %q, and the log has %q", status, d.log())
	}
	phone := d.browse(address)
	page, token, _ := strings.Cut(runJSON[api.Link](d.deck, "pair").URL, "#")
	if page != address+"/pair" {
		t.Errorf("pairing is at %s", page)
	}
	phone.do(http.MethodPost, "/auth/pair", api.LinkToken{Token: token}, nil)
	phone.logIn(codes[0])

	for _, signal := range []syscall.Signal{syscall.SIGKILL, syscall.SIGTERM} {
		d.signal(signal)
		d.awaitNoProcess()
		d.start()
		if again := d.awaitTunnel(api.TunnelUp); again != (api.Tunnel{State: api.TunnelUp, URL: address}) {
			t.Errorf("after %v: %+v", signal, again)
		}
		phone.do(http.MethodGet, "/sessions", nil, &[]api.Session{})
	}

	d.run("reset-auth")
	d.awaitTunnel(api.TunnelNeedsSetup)
	d.awaitNoProcess()
	d.setUpLogin()
	if d.awaitTunnel(api.TunnelUp).URL != address || d.relay().Count("create") != 1 || !phone.reachesDeck() {
		t.Errorf("after a reset, devtunnel has %+v", d.relay())
	}
}

func TestTheRemotePortIsHeldUntilDevtunnelHasEnded(t *testing.T) {
	d := newTunnelDeck(t)
	// This host ignores SIGTERM, so it is still there for a while after the daemon is told to stop.
	d.change(func(s *devtunnel.State) { s.Fault = devtunnel.Hang })
	d.start()
	d.setUpLogin()
	d.eventually("a host", func() bool { return len(d.standIn.Running()) == 1 })
	d.must(d.daemon.Process.Signal(syscall.SIGTERM))
	d.eventually("the port to close", func() bool {
		conn, err := net.Dial("tcp", "127.0.0.1:"+d.Env["AGENT_DECK_REMOTE_PORT"])
		return err != nil || conn.Close() != nil
	})
	if running := d.standIn.Running(); len(running) != 0 {
		t.Errorf("processes %v outlasted the port", running)
	}
}

func TestTunnelTroubleReachesTheOwnersPhoneAndNotALoggedOutOne(t *testing.T) {
	d := newTunnelDeck(t)
	d.start()
	desk, codes := d.setUpLogin()
	before := d.awaitTunnel(api.TunnelUp).URL
	borrowed := d.browse(before)
	borrowed.logIn(codes[0])
	received, leaked := desk.subscribe(), borrowed.subscribe()
	borrowed.do(http.MethodPost, "/auth/logout", nil, nil)
	desk.logIn(codes[1])

	d.change(func(s *devtunnel.State) { s.Fault = devtunnel.AnotherHost })
	d.awaitPush(received, "Remote access is down")
	if status := d.run("status"); !strings.Contains(status, "Another host") {
		t.Errorf("status said %q", status)
	}
	d.change(func(s *devtunnel.State) { s.OtherHost = false })
	desk.do(http.MethodPost, "/tunnel/retry", nil, nil)
	d.awaitPush(received, "Remote access is back")

	d.change(func(s *devtunnel.State) { s.Login, s.LoginHangs, s.Fault = devtunnel.Expired, true, devtunnel.Crash })
	d.awaitPush(received, "Remote access needs a sign-in")
	d.change(func(s *devtunnel.State) { s.Login, s.Tunnels = devtunnel.LoggedIn, nil })
	desk.do(http.MethodPost, "/tunnel/retry", nil, nil)
	after := d.awaitTunnel(api.TunnelUp)
	d.awaitPush(received, "Agent Deck has a new address: "+after.URL)
	if after.URL == before || after.PreviousURL != before || !d.browse(after.URL).reachesDeck() {
		t.Errorf("it was at %s, and is %+v", before, after)
	}
	if len(received()) != 4 || len(leaked()) != 0 || strings.Contains(d.log(), devtunnel.Token) {
		t.Errorf("pushed %q, and to the logged-out browser %q; logged %s", received(), leaked(), d.log())
	}
}

func TestAStrangerWithThePasswordSetsOffAPush(t *testing.T) {
	d := newTunnelDeck(t)
	d.start()
	desk, _ := d.setUpLogin()
	received := desk.subscribe()
	stranger := d.browse(d.awaitTunnel(api.TunnelUp).URL)
	for range 3 {
		stranger.fetch(http.MethodPost, "/api/v1/auth/login", api.Credentials{Password: ownerPassword, Code: "a guess"})
	}
	d.awaitPush(received, "Someone may have your password")
}

func TestAMissingDevtunnelLeavesLocalUseAlone(t *testing.T) {
	d := newTunnelDeck(t)
	d.Env["AGENT_DECK_DEVTUNNEL_BIN"] = filepath.Join(d.Home, "not-installed")
	d.start()
	desk, _ := d.setUpLogin()
	received := desk.subscribe()
	d.crashAndRestart()
	if tunnel := d.awaitTunnel(api.TunnelDown); tunnel.URL != "" || !strings.Contains(tunnel.Remedy, "Install it") {
		t.Errorf("got %+v", tunnel)
	}
	// Pushes keep their order, so one about the tunnel would have come before this.
	d.open("shell").send("exit")
	d.eventually("a push", func() bool { return len(received()) > 0 })
	if texts := received(); len(texts) != 1 || !strings.Contains(texts[0], "exit") {
		t.Errorf("pushed %q", texts)
	}
}

func TestTheTunnelsIDReachesNoStrangerAndNoSession(t *testing.T) {
	const id = "picked-by-owner"
	d := newTunnelDeck(t)
	d.Env["AGENT_DECK_DEVTUNNEL_ID"] = id
	d.start()
	d.setUpLogin()
	if tunnel := d.awaitTunnel(api.TunnelDown); !strings.Contains(tunnel.Problem, id) {
		t.Fatalf("got %+v", tunnel)
	}
	for _, path := range []string{"/health", "/auth", "/status", "/tunnel/qr"} {
		if _, text := d.browse(d.URL).fetch(http.MethodGet, "/api/v1"+path, nil); strings.Contains(text, id) {
			t.Errorf("%s gave %s", path, text)
		}
	}
	shell := d.open("shell")
	shell.send("{ env; '" + binary() + "' status --json; '" + binary() + "' doctor; } >seen 2>&1; grep -c " + id + " seen | sed s/^/found-/; tail -2 seen")
	shell.awaitScreen("only the owner")
	if screen := shell.screen(); !strings.Contains(screen, "found-0") || !strings.Contains(screen, `"down"`) {
		t.Errorf("the session saw:\n%s", screen)
	}
}

func TestAPrivateTunnelAdmitsNoStranger(t *testing.T) {
	d := newTunnelDeck(t)
	d.Env["AGENT_DECK_DEVTUNNEL_PRIVATE"] = "true"
	d.start()
	d.setUpLogin()
	phone := d.browse(d.awaitTunnel(api.TunnelUp).URL)
	if phone.reachesDeck() {
		t.Error("a stranger got through")
	}
	address, err := url.Parse(phone.origin)
	d.must(err)
	phone.http.Jar.SetCookies(address, []*http.Cookie{{Name: devtunnel.OwnerCookie, Value: "signed-in"}}) //nolint:gosec // only sent
	if !phone.reachesDeck() {
		t.Error("the owner didn't get through")
	}
}

func TestAnExternalTunnelWorksOnceSetUpAndRunsNoDevtunnel(t *testing.T) {
	const host = "deck.example.test"
	d := newTunnelDeck(t)
	d.Env["AGENT_DECK_TUNNEL_PROVIDER"], d.Env["AGENT_DECK_PUBLIC_URL"] = "external", "https://Deck.Example.test/"
	d.start()
	d.Internet.Proxy.Handle(host, httputil.NewSingleHostReverseProxy(&url.URL{Scheme: "http", Host: "127.0.0.1:" + d.Env["AGENT_DECK_REMOTE_PORT"]}))
	phone := d.browse("https://" + host)
	if status, _ := phone.fetch(http.MethodGet, "/", nil); status != http.StatusServiceUnavailable {
		t.Errorf("before setup, the remote listener answered %d", status)
	}
	_, codes := d.setUpLogin()
	phone.logIn(codes[0])
	var status api.Status
	if phone.do(http.MethodGet, "/status", nil, &status); status.Tunnel != (api.Tunnel{State: api.TunnelExternal, URL: phone.origin}) {
		t.Errorf("got %+v", status.Tunnel)
	}
	if calls := d.relay().Calls; len(calls) != 0 {
		t.Errorf("devtunnel ran %q", calls)
	}
}

func TestTunnelSettingsThatCannotWorkAreRefused(t *testing.T) {
	d := newTunnelDeck(t)
	for words, args := range map[string][]string{
		"devtunnel, external or off":  {"--tunnel-provider", "ngrok"},
		"needs AGENT_DECK_PUBLIC_URL": {"--tunnel-provider", "external"},
		"an https address":            {"--tunnel-provider", "external", "--public-url", "http://deck.example.test"},
		"a tunnel of your own":        {"--public-url", "https://deck.example.test"},
		"AGENT_DECK_DEVTUNNEL_ID":     {"--devtunnel-id=--verbose"},
	} {
		d.refuses(words, slices.Concat([]string{"serve"}, args)...)
	}
}
