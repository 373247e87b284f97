package web

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/agentdeck/agentdeck/internal/api"
)

func TestLocalHostIsExact(t *testing.T) {
	s := startServer(t, probeRoutes())
	browser := s.setUp()
	for _, name := range []string{"localhost", "127.0.0.1", "[::1]"} {
		host := fmt.Sprintf("%s:%d", name, s.port)
		browser.with("Host", host).with("Origin", "http://"+host).post("/probe/owner", nil).wantStatus(http.StatusOK)
	}
	for _, host := range []string{
		"localhost", fmt.Sprintf("localhost:%d", s.remotePort), testPublicHost,
		fmt.Sprintf("rebound.example:%d", s.port), fmt.Sprintf("localhost.rebound.example:%d", s.port),
	} {
		rebound := browser.with("Host", host).with("Origin", "http://"+host)
		rebound.get("/probe/owner").wantCode(api.CodeForbidden)
		rebound.fetch(http.MethodGet, "/", nil).wantCode(api.CodeForbidden)
	}
}

func TestLocalListenerRefusesProxies(t *testing.T) {
	browser := startServer(t).setUp()
	for _, name := range []string{"X-Forwarded-For", "X-Forwarded-Host", "Forwarded", "X-Real-IP", "CF-Connecting-IP", "Tailscale-User-Login"} {
		browser.with(name, "127.0.0.1").get("/auth").wantCode(api.CodeForbidden)
	}
}

func TestALoginIsUselessFromAnotherOrigin(t *testing.T) {
	s := startServer(t, probeRoutes(), echoSocket(nil))
	for _, browser := range []*testClient{s.setUp(), s.logIn(remoteListener)} {
		own := browser.header.Get("Origin")
		for _, origin := range []string{
			"", "null", "http://localhost:3000", "http://localhost", "https://stranger-7718.asse.devtunnels.ms",
			own + ".evil.example", own + "/", "http://" + testPublicHost, fmt.Sprintf("https://localhost:%d", s.port),
		} {
			page := browser.with("Origin", origin)
			page.post("/probe/owner", nil).wantCode(api.CodeForbidden)
			page.post("/auth/login", api.Credentials{}).wantCode(api.CodeForbidden)
			_, reply := page.openSocket("/echo")
			reply.wantCode(api.CodeForbidden)
			if origin != "" {
				page.get("/probe/owner").wantCode(api.CodeForbidden)
			}
			if got := reply.header.Get("Access-Control-Allow-Origin"); got != "" {
				t.Errorf("CORS allows %s", got)
			}
		}
		sibling := browser.with("Origin", "").with("Sec-Fetch-Site", "same-site")
		sibling.get("/probe/owner").wantCode(api.CodeForbidden)
		sibling.fetch(http.MethodGet, "/", nil).wantStatus(http.StatusOK)
		browser.with("Origin", "").get("/probe/owner").wantStatus(http.StatusOK)
	}
	s.wantAudit(`"event":"request_refused","via":"local"`)
}

func TestEveryReplyHasTheSecurityHeaders(t *testing.T) {
	s := startServer(t)
	stranger := s.client(localListener)
	want := "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data: blob:; media-src blob:; frame-src blob:; " +
		"connect-src 'self' ws://" + stranger.host + "; manifest-src 'self'; worker-src 'self'; " +
		"frame-ancestors 'none'; base-uri 'none'; form-action 'none'"
	for _, path := range []string{"/", apiPrefix + "/auth", apiPrefix + "/nothing"} {
		header := stranger.fetch(http.MethodGet, path, nil).header
		if header.Get("Content-Security-Policy") != want || header.Get("X-Content-Type-Options") != "nosniff" {
			t.Errorf("%s has %v", path, header)
		}
		if uncached := header.Get("Cache-Control") == "no-store"; uncached != strings.HasPrefix(path, apiPrefix) {
			t.Errorf("%s has Cache-Control %q", path, header.Get("Cache-Control"))
		}
	}
}
