package devtunnel

import (
	"encoding/json"
	"errors"
	"io"
	"net/http"

	"github.com/agentdeck/agentdeck/internal/decktest/tlsproxy"
)

// Attach serves every devtunnels.ms name through proxy, and adds these routes at proxy.URL:
//
//	GET   /devtunnel   the State
//	PATCH /devtunnel   sets the fields of State that the body has, such as {"fault": "crash"} or {"tunnels": []}
func (s *StandIn) Attach(proxy *tlsproxy.Proxy) {
	proxy.Handle(domain, s)
	proxy.Control("GET /devtunnel", func(w http.ResponseWriter, _ *http.Request) {
		state, err := s.State()
		if err != nil {
			http.Error(w, err.Error(), http.StatusInternalServerError)
			return
		}
		w.Header().Set("Content-Type", "application/json")
		_ = json.NewEncoder(w).Encode(state)
	})
	proxy.Control("PATCH /devtunnel", func(w http.ResponseWriter, r *http.Request) {
		body, err := io.ReadAll(r.Body)
		if err := errors.Join(err, json.Unmarshal(body, &State{})); err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
			return
		}
		if err := s.Change(func(state *State) { _ = json.Unmarshal(body, state) }); err != nil {
			http.Error(w, err.Error(), http.StatusInternalServerError)
			return
		}
		w.WriteHeader(http.StatusNoContent)
	})
}
