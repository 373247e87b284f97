package auth

import (
	"context"
	"slices"
	"time"
)

// freshFor is how long after proving a password or a passkey a login may see and change the account.
const freshFor = 5 * time.Minute

// Account is what the owner may see of the account.
type Account struct {
	// Logins are the live ones, newest first.
	Logins            []Login
	Passkeys          []Passkey
	RecoveryCodesLeft int
	// CodesLocked is true while TOTP is switched off for some clients, because they kept guessing.
	CodesLocked bool
}

// whileFresh runs action, holding m.writing, if the login is live and fresh. A link proves no factor, so it never is.
func (m *Manager) whileFresh(loginID string, action func(*liveLogin) error) error {
	m.writing.Lock()
	defer m.writing.Unlock()
	m.mu.Lock()
	login := m.liveLocked(loginID)
	m.mu.Unlock()
	switch {
	case login == nil:
		return ErrNoLogin
	case login.Method == ByLink, now().Sub(login.CreatedAt).Abs() >= freshFor:
		return ErrStaleLogin
	}
	return action(login)
}

// Account describes the account. Like every method that takes a loginID, it fails with ErrStaleLogin unless that
// login was made in the last five minutes, with the password or a passkey.
func (m *Manager) Account(loginID string) (view Account, err error) {
	err = m.whileFresh(loginID, func(*liveLogin) error {
		owner, err := m.account()
		view = Account{Logins: m.liveLogins(), RecoveryCodesLeft: len(owner.RecoveryHashes)}
		for _, record := range owner.Passkeys {
			view.Passkeys = append(view.Passkeys, record.Passkey)
		}
		for _, failures := range owner.CodeFailures {
			view.CodesLocked = view.CodesLocked || failures >= maxCodeFailures
		}
		return err
	})
	return view, err
}

func (m *Manager) liveLogins() (logins []Login) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for id := range m.logins {
		if login := m.liveLocked(id); login != nil {
			logins = append(logins, login.Login)
		}
	}
	slices.SortFunc(logins, func(a, b Login) int { return b.CreatedAt.Compare(a.CreatedAt) })
	return logins
}

// EndLogin ends the login named target.
func (m *Manager) EndLogin(loginID, target string) error {
	return m.whileFresh(loginID, func(*liveLogin) error {
		if !slices.ContainsFunc(m.liveLogins(), func(login Login) bool { return login.ID == target }) {
			return ErrNotFound
		}
		m.dropLogins(func(login *liveLogin) bool { return login.ID == target })
		return m.saveLoginsLocked()
	})
}

// ChangePassword also ends every other login, forgets every other device and lifts the locks on TOTP codes.
func (m *Manager) ChangePassword(ctx context.Context, loginID, current, next string) error {
	var before account
	err := m.whileFresh(loginID, func(*liveLogin) (err error) {
		before, err = m.account()
		return err
	})
	if err != nil {
		return err
	}
	if err := checkNewPassword(next); err != nil {
		return err
	}
	if err := m.checkCurrentPassword(ctx, current, before.PasswordHash); err != nil {
		return err
	}
	hash, err := m.hasher.hash(ctx, next)
	if err != nil {
		return err
	}
	return m.whileFresh(loginID, func(login *liveLogin) error {
		err := m.changeAccount(func(owner *account) error {
			if owner.PasswordHash != before.PasswordHash {
				return ErrBadPassword
			}
			owner.PasswordHash, owner.CodeFailures = hash, nil
			owner.Devices = slices.DeleteFunc(owner.Devices, func(d device) bool { return d.ID != login.DeviceID })
			return nil
		})
		if err != nil {
			return err
		}
		return m.endOthersLocked(login)
	})
}

func (m *Manager) checkCurrentPassword(ctx context.Context, password, hash string) error {
	const budget = "password change"
	if err := m.budgets.spend(budget); err != nil {
		return err
	}
	matches, err := m.hasher.matches(ctx, password, hash)
	if err != nil {
		return err
	}
	if !matches {
		return ErrBadPassword
	}
	m.budgets.refund(budget)
	return nil
}

// endOthersLocked needs m.writing.
func (m *Manager) endOthersLocked(kept *liveLogin) error {
	m.dropLogins(func(login *liveLogin) bool { return login != kept })
	return m.saveLoginsLocked()
}

// NewTOTP returns a secret for ReplaceTOTP to confirm. The old one works until then.
func (m *Manager) NewTOTP(loginID string) (Enrolment, error) {
	secret := newTOTPSecret()
	err := m.whileFresh(loginID, func(login *liveLogin) error {
		login.newTOTPSecret = secret
		return nil
	})
	if err != nil {
		return Enrolment{}, err
	}
	return enrolmentOf(secret)
}

// ReplaceTOTP switches to the secret from NewTOTP, given one of its codes, and ends every other login.
func (m *Manager) ReplaceTOTP(loginID, code string) error {
	return m.whileFresh(loginID, func(login *liveLogin) error {
		if login.newTOTPSecret == "" {
			return ErrNotStarted
		}
		err := m.changeAccount(func(owner *account) error {
			owner.TOTPSecret, owner.TOTPStep = login.newTOTPSecret, 0
			if !owner.spendTOTP(code) {
				return ErrBadCode
			}
			return nil
		})
		if err != nil {
			return err
		}
		login.newTOTPSecret = ""
		return m.endOthersLocked(login)
	})
}

// ReplaceRecoveryCodes cancels the old codes and returns the only copy of the new ones.
func (m *Manager) ReplaceRecoveryCodes(loginID string) (codes []string, err error) {
	err = m.whileFresh(loginID, func(*liveLogin) error {
		return m.changeAccount(func(owner *account) error {
			codes = owner.newRecoveryCodes()
			return nil
		})
	})
	if err != nil {
		return nil, err
	}
	return codes, nil
}
