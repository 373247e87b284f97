package auth

import (
	"errors"
	"time"

	"go.etcd.io/bbolt"

	"github.com/agentdeck/agentdeck/internal/store"
)

const (
	accounts store.Table[account] = "auth.account"
	// setupMarks repeats the fact of setup elsewhere, so that a lost account reads as damage and not as a new install.
	setupMarks store.Table[time.Time] = "auth.setup"
)

const ownerKey = "owner"

type account struct {
	PasswordHash string `json:"passwordHash"`
	TOTPSecret   string `json:"totpSecret"`
	// TOTPStep is the highest time step accepted so far.
	TOTPStep       int64    `json:"totpStep"`
	RecoveryHashes []string `json:"recoveryHashes"`
	Devices        []device `json:"devices,omitempty"`
	// CodeFailures counts, for each budget, the wrong codes in a row that came with the right password.
	CodeFailures map[string]int `json:"codeFailures,omitempty"`
	// UserHandle is the random name that authenticators know the account by.
	UserHandle []byte          `json:"userHandle"`
	Passkeys   []passkeyRecord `json:"passkeys,omitempty"`
}

// readAccount returns a whole account, ErrNotSetUp or ErrDamaged.
func readAccount(tx *bbolt.Tx) (account, error) {
	owner, found, err := accounts.Get(tx, ownerKey)
	_, marked, _ := setupMarks.Get(tx, ownerKey)
	switch {
	case !found && !marked:
		return account{}, ErrNotSetUp
	case err != nil, !validPasswordHash(owner.PasswordHash), !validTOTPSecret(owner.TOTPSecret):
		return account{}, ErrDamaged
	}
	return owner, nil
}

func (m *Manager) account() (owner account, err error) {
	err = m.db.View(func(tx *bbolt.Tx) error {
		owner, err = readAccount(tx)
		return err
	})
	return owner, err
}

// changeAccount stores what change leaves, unless it fails.
func (m *Manager) changeAccount(change func(*account) error) error {
	return m.db.Update(func(tx *bbolt.Tx) error {
		owner, err := readAccount(tx)
		if err != nil {
			return err
		}
		if err := change(&owner); err != nil {
			return err
		}
		return accounts.Put(tx, ownerKey, owner)
	})
}

// IsSetUp is false only when it is certain that no account exists.
func (m *Manager) IsSetUp() bool {
	_, err := m.account()
	return !errors.Is(err, ErrNotSetUp)
}

// Reset forgets the account, ends every login and cancels every link, so that setup is open again.
// It works on damaged records, and touches nothing else in the database.
func (m *Manager) Reset() error {
	if err := m.reset(); err != nil {
		return err
	}
	m.options.Notify(EventReset)
	return nil
}

func (m *Manager) reset() error {
	m.writing.Lock()
	defer m.writing.Unlock()
	m.links.clear()
	m.budgets.clear()
	m.dropLogins(func(*liveLogin) bool { return true })
	return m.db.Update(func(tx *bbolt.Tx) error {
		return errors.Join(accounts.Clear(tx, ""), setupMarks.Clear(tx, ""), loginRecords.Clear(tx, ""))
	})
}
