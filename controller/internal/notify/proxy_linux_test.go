package notify

import (
	"encoding/json"
	"io"
	"net/http"
	"os"
	"os/exec"
	"testing"
	"time"

	"github.com/agentdeck/agentdeck/internal/api"
	"github.com/agentdeck/agentdeck/internal/decktest/pushservice"
	"github.com/agentdeck/agentdeck/internal/decktest/tlsproxy"
	"github.com/agentdeck/agentdeck/internal/store"
)

const childVariable = "NOTIFY_TEST_IN_CHILD"

// Go reads the proxy and the roots once per process, so the test runs itself again with them set.
// It is for Linux because Go ignores SSL_CERT_FILE on macOS.
func TestTheDefaultClientUsesTheProxyEnvironment(t *testing.T) {
	if os.Getenv(childVariable) != "" {
		pushThrough(t, os.Getenv("HTTPS_PROXY"))
		return
	}
	proxy, err := tlsproxy.Start(t.TempDir())
	must(t, err)
	defer proxy.Close()
	service := pushservice.New()
	service.Attach(proxy)
	child := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$", "-test.timeout=1m") //nolint:gosec // this test binary
	child.Env = append(proxy.Env(), childVariable+"=1")
	if output, err := child.CombinedOutput(); err != nil || len(service.Received("")) != 1 {
		t.Fatalf("%v, refused %q\n%s", err, service.Refused(), output)
	}
}

func pushThrough(t *testing.T, proxyURL string) {
	control := func(method, path string, reply any) {
		request, err := http.NewRequestWithContext(t.Context(), method, proxyURL+path, nil) //nolint:gosec // the test's own proxy
		must(t, err)
		request.Close = true
		response, err := http.DefaultClient.Do(request) //nolint:gosec // the test's own proxy
		must(t, err)
		defer response.Body.Close()
		body, err := io.ReadAll(response.Body)
		must(t, err)
		must(t, json.Unmarshal(body, reply))
	}
	db, err := store.Open(t.TempDir())
	must(t, err)
	defer db.Close()
	n, err := New(Options{DB: db})
	must(t, err)
	var subscription api.PushSubscription
	control(http.MethodPost, "/push/subscriptions?key="+n.PublicKey(), &subscription)
	must(t, n.Subscribe("login", subscription))
	n.Announce("through the proxy", "", "/", "")
	done := make(chan error)
	go func() { done <- n.Run(t.Context()) }()
	t.Cleanup(func() { must(t, <-done) })

	var received []pushservice.Received
	for tick := time.Tick(10 * time.Millisecond); len(received) == 0; <-tick {
		control(http.MethodGet, "/push/received", &received)
	}
	if received[0].Title != "through the proxy" {
		t.Errorf("%+v", received)
	}
}
