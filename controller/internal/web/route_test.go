package web

import (
	"compress/gzip"
	"io"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/labstack/echo/v4"

	"github.com/agentdeck/agentdeck/controller/internal/audit"
	"github.com/agentdeck/agentdeck/internal/api"
)

// everyResource lists what the controller serves. No handler runs in the walk, so zero values will do.
func everyResource() []Resource {
	return []Resource{
		probeRoutes(), Deck{}, History{}, Usage{}, Presets{}, Push{}, Daemon{}, Backup{}, Hosts{},
		Mail{}, Tasks{}, Review{}, Worktrees{}, Rooms{},
	}
}

// publicRoutes is spelled out, so that opening a route to strangers takes a change here too.
func publicRoutes() []string {
	return []string{
		"GET /health", "GET /auth", "POST /auth/enrolment", "POST /auth/setup", "POST /auth/redeem", "POST /auth/login",
		"POST /auth/pair", "POST /auth/passkey/options", "POST /auth/passkey",
	}
}

func probeRoutes() testRoutes {
	whoAmI := func(c echo.Context) error {
		record(c, audit.MessageSent, c.Param("name"))
		return c.String(http.StatusOK, callerOf(c).session+"|"+c.Param("name"))
	}
	return testRoutes{
		{method: http.MethodGet, path: "/probe/owner", handler: whoAmI},
		{method: http.MethodPost, path: "/probe/owner", handler: whoAmI},
		{method: http.MethodGet, path: "/probe/shared/:name", access: ownerOrSession, handler: whoAmI},
	}
}

func TestEveryRouteRefusesWithoutALogin(t *testing.T) {
	s := startServer(t, everyResource()...)
	parameter := regexp.MustCompile(`:\w+`)
	walk := func() {
		for _, kind := range []listener{localListener, remoteListener} {
			stranger := s.client(kind)
			for _, r := range s.routes() {
				path, want := parameter.ReplaceAllString(r.path, testSessionID), api.CodeLoginRequired
				if !r.existsOn(kind) {
					want = api.CodeNotFound
				} else if slices.Contains(publicRoutes(), r.method+" "+r.path) {
					continue
				}
				stranger.do(r.method, path, struct{}{}).wantCode(want)
				stranger.with("Authorization", "Bearer "+testSessionToken).do(r.method, path, nil).wantCode(want)
				if r.method == http.MethodGet {
					_, reply := stranger.openSocket(path)
					reply.wantCode(want)
				}
			}
		}
	}
	walk()
	s.setUp()
	walk()
}

func TestASessionIsNotTheOwner(t *testing.T) {
	s := startServer(t, probeRoutes())
	cli := s.client(socketListener)
	agent := cli.with("Authorization", "Bearer "+testSessionToken)
	if got := cli.get("/probe/owner").body; got != "|" {
		t.Errorf("the owner is %q", got)
	}
	if got := agent.get("/probe/shared/" + testSessionID).body; got != testSessionID+"|"+testSessionID {
		t.Errorf("the session is %q", got)
	}
	s.wantAudit(`"event":"message_sent","via":"socket","caller":"` + testSessionID + `","session":"` + testSessionID)
	for _, path := range []string{"/probe/owner", "/auth/link", "/auth/reset", "/auth/pairing"} {
		agent.post(path, nil).wantCode(api.CodeForbidden)
	}
	for _, header := range []string{"Bearer stale", "Bearer", "Basic " + testSessionToken, testSessionToken} {
		cli.with("Authorization", header).get("/probe/shared/x").wantCode(api.CodeForbidden)
	}
}

func TestParametersArriveAsPlainText(t *testing.T) {
	cli := startServer(t, probeRoutes()).client(socketListener)
	for _, name := range []string{"a b", "a/b", "100%25", "50%/x", "$(id);`id`", "한글"} {
		if got := cli.get("/probe/shared/" + url.PathEscape(name)).body; got != "|"+name {
			t.Errorf("got %q, want %q", got, name)
		}
	}
}

func TestOnlyReadsOutsideTheAPIReachTheApp(t *testing.T) {
	s := startServer(t)
	stranger := s.client(localListener)
	for _, path := range []string{"/", "/s/abc", "/sw.js", "/apiary"} {
		if got := stranger.fetch(http.MethodGet, path, nil).body; got != "the app" {
			t.Errorf("%s gave %q", path, got)
		}
	}
	stranger.fetch(http.MethodPost, "/", nil).wantCode(api.CodeNotFound)
	stranger.fetch(http.MethodGet, "/api", nil).wantCode(api.CodeNotFound)
	stranger.get("/nothing").wantCode(api.CodeNotFound)
	stranger.get("/auth/logout").wantCode(api.CodeNotFound)
	stranger.do(http.MethodOptions, "/auth/login", nil).wantCode(api.CodeNotFound)
	s.client(socketListener).fetch(http.MethodGet, "/", nil).wantCode(api.CodeNotFound)
}

func TestLargeRepliesAreCompressed(t *testing.T) {
	text := strings.Repeat("output ", 1000)
	s := startServer(t, testRoutes{{method: http.MethodGet, path: "/large", handler: func(c echo.Context) error {
		return c.String(http.StatusCreated, text)
	}}})
	browser := s.setUp().with("Accept-Encoding", "gzip")
	reader, err := gzip.NewReader(strings.NewReader(browser.get("/large").wantStatus(http.StatusCreated).body))
	must(t, err)
	if got, err := io.ReadAll(reader); err != nil || string(got) != text {
		t.Errorf("got %d bytes, %v", len(got), err)
	}
	if !browser.isLoggedIn() {
		t.Error("a small reply was not plain")
	}
	browser.post("/auth/activity", nil).wantStatus(http.StatusNoContent)
	browser.with(api.KeyHeader, "").get("/large").wantCode(api.CodeLoginRequired)
}
