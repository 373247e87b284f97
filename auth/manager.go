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
}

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
	hasher  *hasher
	budgets *budgets
	links   *expiring[link]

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
	return &Manager{
		db:      db,
		options: options,
		hasher:  newHasher(options.HashMemoryKiB),
		budgets: newBudgets(),
		links:   newExpiring[link](maxLinks),
		logins:  loadLogins(db),
	}
}

// now has no monotonic reading, because that clock stops while a Mac sleeps.
func now() time.Time { return time.Now().Round(0) }
