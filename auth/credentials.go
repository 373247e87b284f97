package auth

import (
	"context"
	"errors"
)

// Client is who is trying to log in.
type Client struct {
	Realm Realm
}

// LogIn checks the password and a TOTP or recovery code, which it spends only if the password is right.
// It fails with ErrBadCredentials, a *ThrottledError or ErrDamaged.
func (m *Manager) LogIn(ctx context.Context, client Client, password, code string) (Grant, error) {
	budget := string(client.Realm)
	if err := m.budgets.spend(budget); err != nil {
		return Grant{}, err
	}
	checked, err := m.account()
	if errors.Is(err, errNotSetUp) {
		return Grant{}, ErrBadCredentials
	} else if err != nil {
		return Grant{}, err
	}
	matches, err := m.hasher.matches(ctx, password, checked.PasswordHash)
	if err != nil {
		return Grant{}, err
	}

	m.writing.Lock()
	defer m.writing.Unlock()
	var method Method
	err = m.changeAccount(func(owner *account) error {
		switch {
		case !matches, owner.PasswordHash != checked.PasswordHash:
		case owner.spendTOTP(code):
			method = ByPassword
		case owner.spendRecoveryCode(code):
			method = ByRecoveryCode
		}
		return nil
	})
	if err != nil && !errors.Is(err, errNotSetUp) {
		return Grant{}, err
	}
	if method == "" {
		return Grant{}, ErrBadCredentials
	}
	m.budgets.refund(budget)
	return m.startLoginLocked(client, method)
}
