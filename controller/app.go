package controller

import (
	"context"
	"fmt"
	"io"
	"net/http"

	"github.com/agentdeck/agentdeck/webui"
)

// app serves the web app once it is there. A binary from plain "go install" builds it first,
// and neither that wait nor its failure may keep the daemon from looking after the sessions.
type app struct {
	loaded  chan struct{}
	handler http.Handler
}

func newApp() *app { return &app{loaded: make(chan struct{})} }

func (a *app) load(ctx context.Context, notices io.Writer) error {
	defer close(a.loaded)
	var err error
	if a.handler, err = webui.New(ctx, notices); err != nil {
		_, _ = fmt.Fprintf(notices, "The web app is not available: %v\n", err)
		a.handler = http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			http.Error(w, "The web app could not be built; the daemon's output has the cause.", http.StatusServiceUnavailable)
		})
	}
	return nil
}

func (a *app) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	select {
	case <-a.loaded:
		a.handler.ServeHTTP(w, r)
	case <-r.Context().Done():
	}
}
