package devtunnel

import (
	"encoding/json"
	"net/http"
	"strings"
	"testing"

	"github.com/agentdeck/agentdeck/internal/decktest/tlsproxy"
)

func TestAPatchChangesOnlyItsFields(t *testing.T) {
	proxy, err := tlsproxy.Start(t.TempDir())
	must(t, err)
	defer proxy.Close()
	s, err := Install(t.TempDir(), "unused")
	must(t, err)
	s.Attach(proxy)
	must(t, s.Change(func(state *State) { state.Login, state.Tunnels = Expired, []Tunnel{{ID: "mine.asse"}} }))

	request, err := http.NewRequestWithContext(t.Context(), http.MethodPatch, proxy.URL()+"/devtunnel", strings.NewReader(`{"fault":"crash","tunnels":[]}`))
	must(t, err)
	patched, err := http.DefaultClient.Do(request)
	must(t, err)
	must(t, patched.Body.Close())
	response, err := http.Get(proxy.URL() + "/devtunnel")
	must(t, err)
	defer response.Body.Close()
	var state State
	must(t, json.NewDecoder(response.Body).Decode(&state))
	if state.Fault != Crash || len(state.Tunnels) != 0 || state.Login != Expired {
		t.Errorf("%+v", state)
	}
}
