// Package events tells subscribers which things have changed. It carries no values, so a slow subscriber
// skips to the latest state and never holds up anyone else.
package events

import (
	"slices"
	"strings"
	"sync"
)

// Topic is a session's id, Status, or a Resource.
type Topic string

// Resource returns the topic of what a GET of this path under /api/v1 gives, such as "/tasks".
func Resource(path string) Topic { return Topic(path) }

// IsSession is true for a session's id.
func (t Topic) IsSession() bool { return t != Status && !strings.HasPrefix(string(t), "/") }

// Status is the topic of the daemon's own status.
const Status Topic = "status"

// Bus fans changes out. The zero Bus is ready.
type Bus struct {
	mu          sync.Mutex
	subscribers []*Subscription
}

// Subscription collects the topics that have changed, each once.
type Subscription struct {
	bus     *Bus
	ready   chan struct{}
	changed []Topic // guarded by bus.mu
}

// Publish never blocks.
func (b *Bus) Publish(topic Topic) {
	b.mu.Lock()
	defer b.mu.Unlock()
	for _, s := range b.subscribers {
		if !slices.Contains(s.changed, topic) {
			s.changed = append(s.changed, topic)
		}
		select {
		case s.ready <- struct{}{}:
		default:
		}
	}
}

// Subscribe starts collecting. Close the subscription when done.
func (b *Bus) Subscribe() *Subscription {
	s := &Subscription{bus: b, ready: make(chan struct{}, 1)}
	b.mu.Lock()
	defer b.mu.Unlock()
	b.subscribers = append(b.subscribers, s)
	return s
}

// Ready receives when there may be something to Take.
func (s *Subscription) Ready() <-chan struct{} { return s.ready }

// Take returns the topics that have changed since the last call.
func (s *Subscription) Take() (changed []Topic) {
	s.bus.mu.Lock()
	defer s.bus.mu.Unlock()
	changed, s.changed = s.changed, nil
	return changed
}

// Close ends the subscription.
func (s *Subscription) Close() {
	s.bus.mu.Lock()
	defer s.bus.mu.Unlock()
	s.bus.subscribers = slices.DeleteFunc(s.bus.subscribers, func(other *Subscription) bool { return other == s })
}
