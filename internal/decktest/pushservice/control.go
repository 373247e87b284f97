package pushservice

import (
	"encoding/json"
	"net/http"

	"github.com/agentdeck/agentdeck/internal/decktest/tlsproxy"
)

// Attach serves the push hosts through proxy, and adds these routes at proxy.URL:
//
//	POST /push/subscriptions?host=&key=   a new api.PushSubscription; both parameters are optional
//	GET  /push/received?endpoint=         []Received; endpoint is optional
//	GET  /push/refused                    []string
//	PUT  /push/fault?endpoint=            takes a Fault
func (s *Service) Attach(proxy *tlsproxy.Proxy) {
	for _, host := range []string{Apple, Google, Mozilla} {
		proxy.Handle(host, s)
	}
	proxy.Control("POST /push/subscriptions", func(w http.ResponseWriter, r *http.Request) {
		subscription, err := s.Subscribe(r.URL.Query().Get("host"), r.URL.Query().Get("key"))
		if err != nil {
			http.Error(w, err.Error(), http.StatusInternalServerError)
			return
		}
		reply(w, subscription)
	})
	proxy.Control("GET /push/received", func(w http.ResponseWriter, r *http.Request) {
		reply(w, s.Received(r.URL.Query().Get("endpoint")))
	})
	proxy.Control("GET /push/refused", func(w http.ResponseWriter, _ *http.Request) { reply(w, s.Refused()) })
	proxy.Control("PUT /push/fault", func(w http.ResponseWriter, r *http.Request) {
		var fault Fault
		if json.NewDecoder(r.Body).Decode(&fault) != nil || !s.Fail(r.URL.Query().Get("endpoint"), fault) {
			http.Error(w, "give a known endpoint and a Fault", http.StatusBadRequest)
			return
		}
		w.WriteHeader(http.StatusNoContent)
	})
}

func reply(w http.ResponseWriter, value any) {
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(value)
}
