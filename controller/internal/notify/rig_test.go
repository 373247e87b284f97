package notify

import (
	"bytes"
	"context"
	"log/slog"
	"slices"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"go.etcd.io/bbolt"
	"go.uber.org/goleak"

	"github.com/agentdeck/agentdeck/internal/api"
	"github.com/agentdeck/agentdeck/internal/decktest/pushservice"
	"github.com/agentdeck/agentdeck/internal/store"
)

func TestMain(m *testing.M) {
	goleak.VerifyTestMain(m)
}

// rig is a running Notifier with one subscribed phone, on synctest's clock.
type rig struct {
	*Notifier
	t       *testing.T
	db      *bbolt.DB
	service *pushservice.Service
	phone   string
	viewing atomic.Bool
	logged  bytes.Buffer
	stop    func()
}

func withRig(t *testing.T, test func(*testing.T, *rig)) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		db, err := store.Open(t.TempDir())
		must(t, err)
		defer db.Close()
		db.NoSync = true
		r := &rig{t: t, db: db, service: pushservice.New()}
		r.start()
		defer func() { r.stop() }()
		r.phone = r.subscribe("phone", false)
		test(t, r)
		if refused := r.service.Refused(); len(refused) > 0 {
			t.Errorf("the service refused %q", refused)
		}
	})
}

func (r *rig) start() {
	n, err := New(Options{
		DB:      r.db,
		Client:  r.service.Client(),
		Watched: func(string) bool { return r.viewing.Load() },
		Log:     slog.New(slog.NewTextHandler(&r.logged, nil)),
	})
	must(r.t, err)
	ctx, cancel := context.WithCancel(r.t.Context())
	done := make(chan error)
	go func() { done <- n.Run(ctx) }()
	r.Notifier, r.stop = n, func() {
		cancel()
		must(r.t, <-done)
	}
}

func (r *rig) restart() {
	r.stop()
	r.start()
}

func (r *rig) subscribe(login string, details bool) string {
	subscription, err := r.service.Subscribe("", r.PublicKey())
	must(r.t, err)
	subscription.Details = details
	must(r.t, r.Subscribe(login, subscription))
	return subscription.Endpoint
}

func (r *rig) announce(title string) {
	r.Announce(title, "", "/", title)
	synctest.Wait()
}

func (r *rig) expect(endpoint string, titles ...string) {
	r.t.Helper()
	var got []string
	for _, push := range r.service.Received(endpoint) {
		got = append(got, push.Title)
	}
	if !slices.Equal(got, titles) {
		r.t.Errorf("got pushes %q, want %q", got, titles)
	}
}

// pass moves synctest's clock; it takes no real time.
func pass(d time.Duration) {
	time.Sleep(d)
	synctest.Wait()
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func in(state api.State, changes ...func(*api.Session)) api.Session {
	session := api.Session{ID: "s1", Name: "fix the SECRET bug", Agent: "claude", Cwd: "/home/me/shop", State: state, Preview: "SECRET reply"}
	for _, change := range changes {
		change(&session)
	}
	return session
}

func asking(id, detail string) api.Session {
	return in(api.StateWaiting, func(s *api.Session) {
		s.Prompt = &api.Prompt{ID: id, Kind: api.PromptMenu, Question: "Run SECRET?", Detail: detail, Options: []api.Option{{Label: "Yes"}}}
	})
}

func (r *rig) endLogin(id string) error {
	return r.UnsubscribeLogins(func(login string) bool { return login == id })
}
