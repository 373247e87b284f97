package web

import (
	"context"
	"encoding/json"
	"io"
	"maps"
	"net"
	"net/http"
	"strconv"
	"testing"

	"github.com/gorilla/websocket"

	"github.com/agentdeck/agentdeck/internal/api"
)

const testPublicHost = "abcd1234-7718.asse.devtunnels.ms"

// testClient is a browser or the CLI. Whatever Host it claims, it dials only its own listener.
type testClient struct {
	t       *testing.T
	target  net.Listener
	host    string
	header  http.Header
	cookies map[string]string
}

func (s *testServer) client(kind listener) *testClient {
	c := &testClient{t: s.t, target: s.bound[kind][0], host: "deck", header: http.Header{}, cookies: map[string]string{}}
	switch kind {
	case localListener:
		c.host = "localhost:" + strconv.Itoa(s.port)
		c.header.Set("Origin", s.URL())
	case remoteListener:
		c.host = testPublicHost
		c.header.Set("Origin", "https://"+testPublicHost)
	}
	return c
}

// with returns a copy with one header changed, or removed if value is empty.
func (c *testClient) with(name, value string) *testClient {
	changed := *c
	changed.header, changed.cookies = c.header.Clone(), maps.Clone(c.cookies)
	switch {
	case name == "Host":
		changed.host = value
	case value == "":
		changed.header.Del(name)
	default:
		changed.header.Set(name, value)
	}
	return &changed
}

func (c *testClient) dial(ctx context.Context, _, _ string) (net.Conn, error) {
	if pipes, ok := c.target.(*pipeListener); ok {
		return pipes.dial(), nil
	}
	return new(net.Dialer).DialContext(ctx, c.target.Addr().Network(), c.target.Addr().String())
}

func (c *testClient) headers() http.Header {
	request := http.Request{Header: c.header.Clone()}
	for name, value := range c.cookies {
		request.AddCookie(&http.Cookie{Name: name, Value: value}) //nolint:gosec // a request's cookie has no attributes
	}
	return request.Header
}

// fetch takes a whole path, where do takes one under the API's prefix.
func (c *testClient) fetch(method, path string, body any) testReply {
	c.t.Helper()
	request, err := http.NewRequestWithContext(c.t.Context(), method, "http://"+c.host+path, jsonBody(c.t, body))
	must(c.t, err)
	request.Header = c.headers()
	transport := &http.Transport{DialContext: c.dial, DisableCompression: true}
	defer transport.CloseIdleConnections()
	response, err := transport.RoundTrip(request)
	must(c.t, err)
	for _, cookie := range response.Cookies() {
		c.cookies[cookie.Name] = cookie.Value
	}
	return readReply(c.t, method+" "+path, response)
}

func (c *testClient) do(method, path string, body any) testReply {
	c.t.Helper()
	return c.fetch(method, apiPrefix+path, body)
}

func (c *testClient) get(path string) testReply {
	c.t.Helper()
	return c.do(http.MethodGet, path, nil)
}

func (c *testClient) post(path string, body any) testReply {
	c.t.Helper()
	return c.do(http.MethodPost, path, body)
}

// enter posts to a route that logs in, and keeps the key.
func (c *testClient) enter(path string, body any) (loggedIn api.LoggedIn) {
	c.t.Helper()
	c.post(path, body).into(&loggedIn)
	c.header.Set(api.KeyHeader, loggedIn.Key)
	return loggedIn
}

func (c *testClient) isLoggedIn() bool {
	c.t.Helper()
	var state api.AuthState
	c.get("/auth").into(&state)
	return state.LoggedIn
}

// openSocket upgrades as a browser does, with the key as a subprotocol. A refusal gives a nil connection.
func (c *testClient) openSocket(path string) (*websocket.Conn, testReply) {
	c.t.Helper()
	dialer := websocket.Dialer{
		NetDialContext:    c.dial,
		EnableCompression: true,
		Subprotocols:      []string{api.SocketKeyPrefix + c.header.Get(api.KeyHeader), api.SocketProtocol},
	}
	conn, response, err := dialer.Dial("ws://"+c.host+apiPrefix+path, c.with(api.KeyHeader, "").headers())
	if response == nil {
		c.t.Fatal(err)
	}
	if conn != nil {
		c.t.Cleanup(func() { _ = conn.Close() })
	}
	return conn, readReply(c.t, "upgrade "+path, response)
}

type testReply struct {
	t       *testing.T
	request string
	status  int
	header  http.Header
	body    string
}

func readReply(t *testing.T, request string, response *http.Response) testReply {
	t.Helper()
	body, err := io.ReadAll(response.Body)
	must(t, err)
	must(t, response.Body.Close())
	return testReply{t, request, response.StatusCode, response.Header, string(body)}
}

func (r testReply) wantStatus(status int) testReply {
	r.t.Helper()
	if r.status != status {
		r.t.Fatalf("%s: got %d %s, want %d", r.request, r.status, r.body, status)
	}
	return r
}

func (r testReply) into(value any) {
	r.t.Helper()
	if r.status >= http.StatusMultipleChoices {
		r.t.Fatalf("%s: got %d %s", r.request, r.status, r.body)
	}
	must(r.t, json.Unmarshal([]byte(r.body), value))
}

func (r testReply) wantCode(code api.Code) (message string) {
	r.t.Helper()
	var failure api.Error
	if json.Unmarshal([]byte(r.body), &failure) != nil || failure.Code != code || r.status != statusOf(code) || failure.Message == "" {
		r.t.Fatalf("%s: got %d %s, want %s", r.request, r.status, r.body, code)
	}
	return failure.Message
}
