package tlsproxy_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"testing"

	"go.uber.org/goleak"

	"github.com/agentdeck/agentdeck/internal/decktest/tlsproxy"
)

func TestServesItsHostsAndForwardsNothing(t *testing.T) {
	defer goleak.VerifyNone(t)
	proxy, err := tlsproxy.Start(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	defer proxy.Close()
	proxy.Handle(".stand-in.test", http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.WriteString(w, r.Host) //nolint:gosec // read only by this test
	}))
	get := func(url string) string {
		response, err := proxy.Client().Get(url)
		if err != nil {
			return "refused"
		}
		defer response.Body.Close()
		body, _ := io.ReadAll(response.Body)
		if response.StatusCode != http.StatusOK {
			return "refused"
		}
		return string(body)
	}
	if got := get("https://a.stand-in.test/"); got != "a.stand-in.test" {
		t.Errorf("a known host gave %q", got)
	}

	reached := http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("the proxy forwarded a request") })
	plain, secure := httptest.NewServer(reached), httptest.NewTLSServer(reached)
	defer plain.Close()
	defer secure.Close()
	for _, url := range []string{plain.URL, secure.URL, "https://other.test/", "https://a.stand-in.test:8443/"} {
		if got := get(url); got != "refused" {
			t.Errorf("%s gave %q", url, got)
		}
	}
}
