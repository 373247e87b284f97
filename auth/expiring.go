package auth

import (
	"slices"
	"sync"
	"time"
)

// expiring holds values in memory under random tokens. When it is full, the oldest gives way.
type expiring[T any] struct {
	limit int

	mu      sync.Mutex
	entries []expiringEntry[T] // oldest first
}

type expiringEntry[T any] struct {
	tokenHash string
	expires   time.Time
	value     T
}

func newExpiring[T any](limit int) *expiring[T] { return &expiring[T]{limit: limit} }

func (e *expiring[T]) add(value T, life time.Duration) (token string) {
	token = newSecret()
	e.mu.Lock()
	defer e.mu.Unlock()
	e.entries = slices.DeleteFunc(e.entries, expiringEntry[T].expired)
	if len(e.entries) == e.limit {
		e.entries = slices.Delete(e.entries, 0, 1)
	}
	e.entries = append(e.entries, expiringEntry[T]{digest(token), now().Add(life), value})
	return token
}

func (e *expiring[T]) peek(token string) (value T, ok bool) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if i := e.indexLocked(token); i >= 0 {
		return e.entries[i].value, true
	}
	return value, false
}

// take succeeds once for a token.
func (e *expiring[T]) take(token string) (value T, ok bool) {
	e.mu.Lock()
	defer e.mu.Unlock()
	i := e.indexLocked(token)
	if i < 0 {
		return value, false
	}
	value = e.entries[i].value
	e.entries = slices.Delete(e.entries, i, i+1)
	return value, true
}

func (e *expiring[T]) clear() {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.entries = nil
}

func (e *expiring[T]) indexLocked(token string) int {
	hash := digest(token)
	return slices.IndexFunc(e.entries, func(entry expiringEntry[T]) bool {
		return equal(entry.tokenHash, hash) && !entry.expired()
	})
}

func (e expiringEntry[T]) expired() bool { return !now().Before(e.expires) }
