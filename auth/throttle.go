package auth

import (
	"sync"
	"time"
)

// A budget allows attemptBurst failures at once, and then one every attemptCost.
const (
	attemptBurst = 5
	attemptCost  = time.Minute
)

// budgets limit failed logins. Names come from a realm or a known device, never from a request, so they are few.
type budgets struct {
	mu     sync.Mutex
	fullAt map[string]time.Time // when each budget will have recovered
}

func newBudgets() *budgets { return &budgets{fullAt: map[string]time.Time{}} }

// spend pays for an attempt before it is checked, so that parallel attempts gain nothing.
func (b *budgets) spend(name string) error {
	b.mu.Lock()
	defer b.mu.Unlock()
	at := now()
	// The upper bound keeps a clock that was set back from locking the owner out.
	owed := min(max(b.fullAt[name].Sub(at), 0), attemptBurst*attemptCost)
	if wait := owed - (attemptBurst-1)*attemptCost; wait > 0 {
		b.fullAt[name] = at.Add(owed)
		return &ThrottledError{RetryAfter: (wait + time.Second - 1).Truncate(time.Second)}
	}
	b.fullAt[name] = at.Add(owed + attemptCost)
	return nil
}

// refund returns the cost of an attempt that succeeded.
func (b *budgets) refund(name string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.fullAt[name] = b.fullAt[name].Add(-attemptCost)
}

func (b *budgets) clear() {
	b.mu.Lock()
	defer b.mu.Unlock()
	clear(b.fullAt)
}
