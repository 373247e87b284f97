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
	mu    sync.Mutex
	debts map[string]debt
}

// debt is how long a budget needed to recover, at one moment.
type debt struct {
	owed time.Duration
	at   time.Time
}

func newBudgets() *budgets { return &budgets{debts: map[string]debt{}} }

// spend pays for an attempt before it is checked, so that parallel attempts gain nothing.
func (b *budgets) spend(name string) error {
	b.mu.Lock()
	defer b.mu.Unlock()
	last, at := b.debts[name], now()
	// A clock that was set back must not count as failures.
	owed := max(last.owed-max(at.Sub(last.at), 0), 0)
	if wait := owed - (attemptBurst-1)*attemptCost; wait > 0 {
		b.debts[name] = debt{owed, at}
		return &ThrottledError{RetryAfter: (wait + time.Second - 1).Truncate(time.Second)}
	}
	b.debts[name] = debt{owed + attemptCost, at}
	return nil
}

// refund returns the cost of an attempt that succeeded.
func (b *budgets) refund(name string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.debts[name] = debt{max(b.debts[name].owed-attemptCost, 0), b.debts[name].at}
}

func (b *budgets) clear() {
	b.mu.Lock()
	defer b.mu.Unlock()
	clear(b.debts)
}
