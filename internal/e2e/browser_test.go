package e2e

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"net"
	"net/http"
	"net/http/cookiejar"
	"strings"
	"time"

	"github.com/gorilla/websocket"
	"github.com/pquerna/otp/totp"

	"github.com/agentdeck/agentdeck/internal/api"
)

const ownerPassword = "plum orbit 47 lantern" //nolint:gosec // made up

// browser makes a page's requests to one origin.
type browser struct {
	*deck
	http        http.Client
	origin, key string
}

// browse reaches localhost directly, and any https origin only through the machine's stand-ins.
func (d *deck) browse(origin string) *browser {
	b := &browser{deck: d, origin: origin, http: http.Client{Transport: &http.Transport{DisableKeepAlives: true}}}
	if strings.HasPrefix(origin, "https:") {
		b.http = *d.Internet.Proxy.Client()
	}
	b.http.Jar, _ = cookiejar.New(nil)
	b.http.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	return b
}

// fetch takes a whole path, and returns the status and the body.
func (b *browser) fetch(method, path string, body any) (int, string) {
	b.t.Helper()
	encoded, err := json.Marshal(body)
	b.must(err)
	if body == nil {
		encoded = nil
	}
	request, err := http.NewRequestWithContext(b.t.Context(), method, b.origin+path, bytes.NewReader(encoded))
	b.must(err)
	request.Header.Set("Origin", b.origin)
	request.Header.Set(api.KeyHeader, b.key)
	response, err := b.http.Do(request)
	b.must(err)
	defer response.Body.Close()
	reply, err := io.ReadAll(response.Body)
	b.must(err)
	return response.StatusCode, string(reply)
}

// do makes an API call that must succeed, and decodes it into reply unless that is nil.
func (b *browser) do(method, path string, body, reply any) {
	b.t.Helper()
	status, text := b.fetch(method, "/api/v1"+path, body)
	if status >= http.StatusMultipleChoices {
		b.t.Fatalf("%s %s gave %d %s", method, path, status, text)
	}
	if reply != nil {
		b.must(json.Unmarshal([]byte(text), reply))
	}
}

// socket opens a WebSocket under /api/v1 on the local listener. dial may be nil.
func (b *browser) socket(dial func(context.Context, string, string) (net.Conn, error), path string) *websocket.Conn {
	b.t.Helper()
	dialer := websocket.Dialer{NetDialContext: dial, Jar: b.http.Jar, Subprotocols: []string{api.SocketProtocol, api.SocketKeyPrefix + b.key}}
	conn, response, err := dialer.Dial("ws"+strings.TrimPrefix(b.origin, "http")+"/api/v1"+path, http.Header{"Origin": {b.origin}})
	b.must(err)
	b.must(response.Body.Close())
	b.t.Cleanup(func() { _ = conn.Close() })
	return conn
}

// drain reads a socket until it closes, which also answers the daemon's pings.
func drain(conn *websocket.Conn) {
	go func() {
		for _, _, err := conn.ReadMessage(); err == nil; _, _, err = conn.ReadMessage() { //nolint:revive // reading is the point
		}
	}()
}

func (b *browser) reachesDeck() bool {
	b.t.Helper()
	_, text := b.fetch(http.MethodGet, "/api/v1/health", nil)
	return strings.Contains(text, call[api.Health](b.deck, http.MethodGet, "/health", nil).Run)
}

func (b *browser) logIn(recoveryCode string) {
	b.t.Helper()
	var login api.LoggedIn
	b.do(http.MethodPost, "/auth/login", api.Credentials{Password: ownerPassword, Code: recoveryCode}, &login)
	b.key = login.Key
}

// setUpLogin completes first setup, and returns the local browser that did it.
func (d *deck) setUpLogin() (b *browser, recoveryCodes []string) {
	d.t.Helper()
	b = d.browse(d.URL)
	_, token, _ := strings.Cut(runJSON[api.Link](d, "open").URL, "#")
	var enrolment api.Enrolment
	b.do(http.MethodPost, "/auth/enrolment", api.LinkToken{Token: token}, &enrolment)
	code, err := totp.GenerateCode(enrolment.Secret, time.Now())
	d.must(err)
	var login api.LoggedIn
	b.do(http.MethodPost, "/auth/setup", api.Setup{Token: token, Password: ownerPassword, Code: code}, &login)
	b.key = login.Key
	return b, login.RecoveryCodes
}
