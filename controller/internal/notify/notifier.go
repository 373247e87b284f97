// Package notify sends Web Push notifications when a session needs its owner, finishes or exits.
package notify

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"net/http"
	"sync"
	"time"

	"go.etcd.io/bbolt"

	"github.com/agentdeck/agentdeck/internal/api"
)

// Options configure a Notifier. Only DB is required.
type Options struct {
	DB *bbolt.DB
	// Watched reports whether someone is actively looking at a session. Run calls it, holding no lock.
	Watched func(sessionID string) bool
	// Client sends the pushes. The default uses the proxy environment and the system's roots.
	// Redirects are never followed, whatever it says.
	Client *http.Client
	Log    *slog.Logger
}

// Notifier turns changes of sessions into pushes.
type Notifier struct {
	db      *bbolt.DB
	watched func(string) bool
	client  http.Client
	log     *slog.Logger
	key     vapidKey
	wake    chan struct{}

	// changing orders changes to the subscriptions. It is held across a disk write, which mu never is.
	changing sync.Mutex

	mu       sync.Mutex
	sessions map[string]*tracker
	devices  map[string]*device // by endpoint
}

// New loads the subscriptions, and makes the VAPID key if there is none yet.
func New(options Options) (*Notifier, error) {
	n := &Notifier{
		db:       options.DB,
		watched:  options.Watched,
		log:      cmp.Or(options.Log, slog.Default()),
		wake:     make(chan struct{}, 1),
		sessions: map[string]*tracker{},
		devices:  map[string]*device{},
	}
	if n.watched == nil {
		n.watched = func(string) bool { return false }
	}
	if options.Client != nil {
		n.client = *options.Client
	} else {
		// Pushes are rare, and a kept connection is likely to be dead after the computer has slept.
		n.client.Transport = &http.Transport{Proxy: http.ProxyFromEnvironment, ForceAttemptHTTP2: true, DisableKeepAlives: true}
	}
	n.client.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	if err := n.db.Update(n.load); err != nil {
		return nil, fmt.Errorf("load push subscriptions: %w", err)
	}
	return n, nil
}

// PublicKey is the VAPID key that a browser subscribes with, in unpadded base64url.
func (n *Notifier) PublicKey() string { return n.key.Public }

// Observe takes every change of a session, in order, and never blocks.
// The first sight of a session only records it, so a restart repeats nothing.
func (n *Notifier) Observe(session api.Session) {
	n.mu.Lock()
	defer n.mu.Unlock()
	t, known := n.sessions[session.ID]
	if !known {
		n.sessions[session.ID] = newTracker(session)
		return
	}
	t.update(session, time.Now())
	if t.next != none {
		n.nudge()
	}
}

// Forget drops a deleted session. A push about it that has not left yet is never sent.
func (n *Notifier) Forget(sessionID string) {
	n.mu.Lock()
	defer n.mu.Unlock()
	delete(n.sessions, sessionID)
}

// Announce tells every device about something other than a session, and never blocks.
// The text appears on lock screens as it is. A newer announcement replaces an unsent one with the same tag.
func (n *Notifier) Announce(title, body, path, tag string) {
	push := api.Push{Title: title, Body: body, Path: path, Tag: tag}
	n.mu.Lock()
	defer n.mu.Unlock()
	n.enqueueLocked(&notice{plain: push, detailed: push})
	n.nudge()
}

// Run sends pushes until ctx ends, and returns nil. Those still unsent are dropped.
func (n *Notifier) Run(ctx context.Context) error {
	var senders sync.WaitGroup
	defer senders.Wait()
	for {
		n.raiseDue()
		n.startSenders(ctx, &senders)
		select {
		case <-ctx.Done():
			return nil
		case <-n.wake:
		case <-n.nextDue():
		}
	}
}

func (n *Notifier) nudge() {
	select {
	case n.wake <- struct{}{}:
	default:
	}
}

// raiseDue queues a push for each event that has outlasted its settling time.
func (n *Notifier) raiseDue() {
	now := time.Now()
	for _, id := range n.dueSessions(now) {
		watched := n.watched(id)
		n.mu.Lock()
		if t := n.sessions[id]; t != nil && t.isDue(now) {
			if happened := t.take(watched, now); happened != none {
				n.enqueueLocked(describe(t.session, happened))
			}
		}
		n.mu.Unlock()
	}
}

func (n *Notifier) dueSessions(now time.Time) (ids []string) {
	n.mu.Lock()
	defer n.mu.Unlock()
	for id, t := range n.sessions {
		if t.isDue(now) {
			ids = append(ids, id)
		}
	}
	return ids
}

// nextDue fires when the earliest event is due, and never if there is none.
func (n *Notifier) nextDue() <-chan time.Time {
	n.mu.Lock()
	defer n.mu.Unlock()
	var first time.Time
	for _, t := range n.sessions {
		if t.next != none && (first.IsZero() || t.due.Before(first)) {
			first = t.due
		}
	}
	if first.IsZero() {
		return nil
	}
	return time.After(time.Until(first))
}

func (n *Notifier) badgeLocked() (waiting int) {
	for _, t := range n.sessions {
		if words(t.session) != "" {
			waiting++
		}
	}
	return waiting
}
