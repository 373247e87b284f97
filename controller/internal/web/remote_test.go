package web

import (
	"net/http"
	"runtime/metrics"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/agentdeck/agentdeck/auth"
	"github.com/agentdeck/agentdeck/controller/internal/audit"
	"github.com/agentdeck/agentdeck/internal/api"
)

func TestRemoteListenerFollowsThePublicOrigin(t *testing.T) {
	var origin atomic.Value
	origin.Store("")
	s := startServerWith(t, Options{PublicOrigin: func() string { return origin.Load().(string) }}, auth.Options{})
	probe := s.client(remoteListener)
	for _, address := range []string{"", "http://" + testPublicHost} {
		origin.Store(address)
		probe.get("/health").wantCode(api.CodeUnavailable)
		probe.fetch(http.MethodGet, "/", nil).wantCode(api.CodeUnavailable)
	}
	origin.Store("https://" + strings.ToUpper(testPublicHost) + ":443/")
	var health api.Health
	if probe.get("/health").into(&health); health != s.Health() || health == New(Options{}).Health() {
		t.Errorf("got %+v", health)
	}
	origin.Store("https://another-7718.asse.devtunnels.ms")
	probe.get("/health").wantCode(api.CodeForbidden)
}

func TestRemoteCookiesAreHostOnlyAndSecure(t *testing.T) {
	s := startServer(t)
	s.setUp()
	reply := s.client(remoteListener).post("/auth/login", s.credentials())
	lines := reply.header.Values("Set-Cookie")
	if len(lines) != 2 || !strings.Contains(reply.header.Get("Content-Security-Policy"), " wss://"+testPublicHost+";") {
		t.Fatalf("got %v", reply.header)
	}
	for _, line := range lines {
		cookie, err := http.ParseSetCookie(line)
		must(t, err)
		if !strings.HasPrefix(cookie.Name, "__Host-") || !cookie.Secure || !cookie.HttpOnly ||
			cookie.Domain != "" || cookie.Path != "/" || cookie.SameSite != http.SameSiteStrictMode {
			t.Errorf("got %s", line)
		}
	}
}

func TestALoginIsValidOnlyWhereItWasIssued(t *testing.T) {
	s := startServer(t)
	browsers := map[listener]*testClient{localListener: s.setUp(), remoteListener: s.logIn(remoteListener)}
	for issuer, browser := range browsers {
		for kind := range browsers {
			copied := s.client(kind).with(api.KeyHeader, browser.header.Get(api.KeyHeader))
			copied.cookies[s.loginCookieName(kind)] = browser.cookies[s.loginCookieName(issuer)]
			if got := copied.isLoggedIn(); got != (kind == issuer) {
				t.Errorf("a %s login on the %s listener: logged in is %v", issuer.via(), kind.via(), got)
			}
		}
	}
}

func TestForgedHeadersGainNothingRemotely(t *testing.T) {
	s := startServer(t, probeRoutes())
	token, local := s.linkToken("/setup"), "localhost:"+strconv.Itoa(s.port)
	forger := s.client(remoteListener).with("X-Forwarded-For", "127.0.0.1").with("X-Forwarded-Host", local).
		with("X-Real-IP", "127.0.0.1").with("Tailscale-User-Login", "owner").with("Authorization", "Bearer "+testSessionToken)
	for _, path := range []string{"/auth/enrolment", "/auth/setup", "/auth/redeem", "/auth/link", "/auth/reset", "/auth/pairing"} {
		forger.post(path, api.LinkToken{Token: token}).wantCode(api.CodeNotFound)
		forger.with("Host", local).with("Origin", "http://"+local).post(path, api.LinkToken{Token: token}).wantCode(api.CodeForbidden)
	}
	forger.get("/probe/shared/x").wantCode(api.CodeLoginRequired)
	forger.post("/auth/login", api.Credentials{}).wantCode(api.CodeBadCredentials)
}

func TestARewritingRelayIsExplained(t *testing.T) {
	s := startServer(t)
	phone, rewritten := s.client(remoteListener), "localhost:"+strconv.Itoa(s.remotePort)
	for _, relayed := range []*testClient{phone.with("Origin", "http://"+rewritten), phone.with("Host", rewritten), phone.with("Host", "localhost")} {
		if got := relayed.post("/auth/login", nil).wantCode(api.CodeForbidden); !strings.Contains(got, "--origin-header unchanged") {
			t.Errorf("got %q", got)
		}
	}
}

func TestAPairedPhoneGetsPastAStranger(t *testing.T) {
	s := startServer(t)
	s.setUp()
	phone, credentials := s.client(remoteListener), s.credentials()
	for address := range 5 {
		s.client(remoteListener).with("X-Forwarded-For", "192.0.2."+strconv.Itoa(address)).
			post("/auth/login", api.Credentials{Password: testPassword}).wantCode(api.CodeBadCredentials)
	}
	phone.post("/auth/login", credentials).wantCode(api.CodeThrottled)

	var link api.Link
	s.client(socketListener).post("/auth/pairing", nil).into(&link)
	token := strings.TrimPrefix(link.URL, "https://"+testPublicHost+"/pair#")
	phone.post("/auth/pair", api.LinkToken{Token: token}).wantStatus(http.StatusNoContent)
	if phone.isLoggedIn() {
		t.Fatal("pairing logged the phone in")
	}
	phone.enter("/auth/login", credentials)
	s.wantAudit(`"code_refused","via":"remote"`, "pairing_issued", "device_paired")
}

func TestAKnownDeviceLogsInDuringAThousandBadLogins(t *testing.T) {
	const strangers, each = 50, 20
	const maxHeap = 320 << 20                          // two hashes at once, and the collector lets the heap double
	s := startServerWith(t, Options{}, auth.Options{}) // the real cost: 64 MiB a hash
	s.setUp()
	phone := s.logIn(remoteListener)
	phone.post("/auth/logout", nil).wantStatus(http.StatusNoContent)

	var (
		flood    sync.WaitGroup
		mu       sync.Mutex
		statuses = map[int]int{}
		peakHeap uint64
	)
	underWay := make(chan struct{})
	noteUnderWay := sync.OnceFunc(func() { close(underWay) })
	for range strangers {
		flood.Go(func() {
			for range each {
				status := s.client(remoteListener).post("/auth/login", api.Credentials{Password: "a guess", Code: "000000"}).status
				noteUnderWay()
				heap := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}}
				metrics.Read(heap)
				mu.Lock()
				statuses[status]++
				peakHeap = max(peakHeap, heap[0].Value.Uint64())
				mu.Unlock()
			}
		})
	}
	<-underWay
	phone.enter("/auth/login", api.Credentials{Password: testPassword, Code: s.code(1)})
	flood.Wait()

	checked, refused := statuses[http.StatusUnauthorized], statuses[http.StatusTooManyRequests]
	t.Logf("%d checked, %d throttled, peak heap %d MiB", checked, refused, peakHeap>>20)
	if checked+refused != strangers*each || checked > 10 || peakHeap > maxHeap || !phone.isLoggedIn() {
		t.Errorf("statuses %v, the phone is logged in: %v", statuses, phone.isLoggedIn())
	}
	if lines := strings.Count(s.file(audit.FileName), "\n"); lines > 30 {
		t.Errorf("the flood wrote %d audit lines", lines)
	}
}
