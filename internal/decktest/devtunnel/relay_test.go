package devtunnel

import (
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"strconv"
	"strings"
	"testing"

	"github.com/gorilla/websocket"

	"github.com/agentdeck/agentdeck/internal/decktest/tlsproxy"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func app(w http.ResponseWriter, r *http.Request) {
	if !websocket.IsWebSocketUpgrade(r) {
		_, _ = io.Copy(io.Discard, r.Body)
		w.Header().Set("Cache-Control", "max-age=60")
		_, _ = fmt.Fprint(w, r.Host, " ", r.Header.Get("Origin"), " ", r.Header.Get("X-Forwarded-For")) //nolint:gosec // read only by this test
		return
	}
	conn, err := new(websocket.Upgrader).Upgrade(w, r, nil)
	if err != nil {
		return
	}
	defer conn.Close()
	_ = conn.WriteMessage(websocket.TextMessage, []byte("hello"))
	_, _, _ = conn.ReadMessage()
}

func TestTheRelayBehavesAsReported(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(app))
	defer server.Close()
	port := server.Listener.Addr().(*net.TCPAddr).Port
	proxy, err := tlsproxy.Start(t.TempDir())
	must(t, err)
	defer proxy.Close()
	s, err := Install(t.TempDir(), "unused")
	must(t, err)
	s.Attach(proxy)

	// This process plays the host.
	alive, err := s.lock(aliveFile(os.Getpid()))
	must(t, err)
	defer alive.Close()
	tunnel := Tunnel{ID: "mine.asse", Alias: "abcd1234", Anonymous: true, Host: os.Getpid(), Ports: []Port{{Number: port}}}
	must(t, s.Change(func(state *State) { state.Tunnels = []Tunnel{tunnel} }))
	host, local := tunnel.hostname(port), "localhost:"+strconv.Itoa(port)

	expect := func(want string, body io.Reader, header ...string) {
		t.Helper()
		request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, "https://"+host, body)
		must(t, err)
		for i := 0; i < len(header); i += 2 {
			request.Header.Set(header[i], header[i+1])
		}
		client := proxy.Client()
		client.Transport.(*http.Transport).ExpectContinueTimeout = 1 << 40
		response, err := client.Do(request)
		must(t, err)
		defer response.Body.Close()
		text, _ := io.ReadAll(response.Body)
		if got := fmt.Sprintf("%d [%s] %s", response.StatusCode, text, response.Header.Get("Cache-Control")); !strings.Contains(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	expect("200 ["+local+" http://"+local+" 10.240.0.4] no-cache,no-store", nil, "Origin", "https://"+host, "X-Forwarded-For", "forged")
	expect(" https://other.test ", nil, "Origin", "https://other.test")
	expect("Continue", nil, "Accept", "text/html")
	expect(local, nil, "Accept", "text/html", "Cookie", warningCookie+"=1")
	expect(local, nil, "Accept", "text/html", "X-Tunnel-Skip-AntiPhishing-Page", "1")
	expect("413", strings.NewReader(strings.Repeat("x", maxBodyBytes+1)), "Expect", "100-continue")

	update := []string{"port", "update", "mine", "-p", strconv.Itoa(port), "--host-header", unchanged, "--origin-header", unchanged}
	if status := Main(s.dir, update, io.Discard, io.Discard); status != 0 {
		t.Fatalf("port update exited %d", status)
	}
	expect("["+host+" https://"+host+" ", nil, "Origin", "https://"+host)

	transport := proxy.Client().Transport.(*http.Transport)
	conn, response, err := (&websocket.Dialer{Proxy: transport.Proxy, TLSClientConfig: transport.TLSClientConfig}).Dial("wss://"+host, nil)
	must(t, err)
	defer response.Body.Close()
	defer conn.Close()
	if _, text, err := conn.ReadMessage(); err != nil || string(text) != "hello" {
		t.Fatalf("read %q, %v", text, err)
	}
	must(t, alive.Close())
	if _, _, err := conn.ReadMessage(); err == nil {
		t.Error("a WebSocket outlived its host")
	}
	expect("200 []", nil)
}
