// Package auth decides whether someone is the owner: it keeps the one account, its logins and the limits on guessing.
// It knows nothing of HTTP.
package auth

import (
	"cmp"
	"sync"
	"time"

	"go.etcd.io/bbolt"
)

// The limits on a login when Options sets none.
const (
	DefaultIdleLimit     = 30 * time.Minute
	DefaultAbsoluteLimit = 12 * time.Hour
)

// Options configure a Manager. The zero value is safe.
type Options struct {
	// IdleLimit ends a login that has not been touched for this long.
	IdleLimit time.Duration
	// AbsoluteLimit ends a login this long after it began, however busy it is.
	AbsoluteLimit time.Duration
	// HashMemoryKiB is the Argon2id memory cost of new passwords. The default is 64 MiB; only tests should lower it.
	HashMemoryKiB uint32
	// Notify is called after each Event, on the goroutine that caused it and with no lock held. It must not block.
	Notify func(Event)
}

// Event is something that the program around a Manager may need to act on.
type Event string

// The events.
const (
	// EventSetUp means that an account now exists.
	EventSetUp Event = "set_up"
	// EventReset means that the account and every login are gone.
	EventReset Event = "reset"
	// EventCodesGuessed means that someone gave the right password with several wrong codes in a row.
	EventCodesGuessed Event = "codes_guessed"
	// EventCodesLocked means that they went on until TOTP was switched off for them.
	EventCodesLocked Event = "codes_locked"
)

// Realm is the way in that a login was made through. A login is valid in no other.
type Realm string

// The realms.
const (
	Local  Realm = "local"
	Remote Realm = "remote"
)

// Manager keeps the account and its logins. It is safe for concurrent use.
type Manager struct {
	db      *bbolt.DB
	options Options
	// Strangers have a hasher of their own, so that the owner never queues behind them.
	hasher, strangersHasher *hasher
	challenges              *challenges
	budgets                 *budgets
	links                   *expiring[link]

	// writing keeps a database write and the matching change in memory together,
	// so that a login racing a reset can't outlive it. Take it before mu.
	writing sync.Mutex

	mu     sync.Mutex
	logins map[string]*liveLogin // by id
	// unsaved is true while the stored logins are out of date.
	unsaved bool
}

// New returns a Manager that keeps its records in db, in buckets whose names start with "auth".
// Damaged records do not fail it: they deny every login with ErrDamaged until Reset.
func New(db *bbolt.DB, options Options) *Manager {
	options.IdleLimit = cmp.Or(options.IdleLimit, DefaultIdleLimit)
	options.AbsoluteLimit = cmp.Or(options.AbsoluteLimit, DefaultAbsoluteLimit)
	if options.Notify == nil {
		options.Notify = func(Event) {}
	}
	return &Manager{
		db:              db,
		options:         options,
		hasher:          newHasher(options.HashMemoryKiB),
		strangersHasher: newHasher(options.HashMemoryKiB),
		challenges:      newChallenges(),
		budgets:         newBudgets(),
		links:           newExpiring[link](maxLinks),
		logins:          loadLogins(db),
	}
}

// now has no monotonic reading, because that clock stops while a Mac sleeps.
func now() time.Time { return time.Now().Round(0) }
