package auth

import (
	"context"
	"errors"
	"time"

	"go.etcd.io/bbolt"
)

const (
	maxLinks      = 32
	setupLinkLife = time.Hour
	loginLinkLife = 5 * time.Minute
)

// link is for setup if it has a TOTP secret, and otherwise logs in.
type link struct{ totpSecret string }

// NewLink returns a one-time token: for SetUp if there is no account, which setup reports, and otherwise for Redeem.
// Whoever holds it becomes the owner. It doesn't survive a restart.
func (m *Manager) NewLink() (token string, setup bool, err error) {
	m.writing.Lock()
	defer m.writing.Unlock()
	switch _, err := m.account(); {
	case errors.Is(err, errNotSetUp):
		return m.links.add(link{totpSecret: newTOTPSecret()}, setupLinkLife), true, nil
	case err != nil:
		return "", false, err
	}
	return m.links.add(link{}, loginLinkLife), false, nil
}

// Enrol returns the TOTP secret that belongs to a setup token.
func (m *Manager) Enrol(token string) (Enrolment, error) {
	secret, err := m.setupSecret(token)
	if err != nil {
		return Enrolment{}, err
	}
	return enrolmentOf(secret)
}

// SetUp makes the account and a Local login, and returns the only copy of the recovery codes.
// A weak password or a wrong code leaves the token usable. Of several racing calls, one wins.
func (m *Manager) SetUp(ctx context.Context, token, password, code string) (grant Grant, recoveryCodes []string, err error) {
	var owner account
	if owner.TOTPSecret, err = m.setupSecret(token); err != nil {
		return Grant{}, nil, err
	}
	if err := checkNewPassword(password); err != nil {
		return Grant{}, nil, err
	}
	if !owner.spendTOTP(code) {
		return Grant{}, nil, ErrBadCode
	}
	if owner.PasswordHash, err = m.hasher.hash(ctx, password); err != nil {
		return Grant{}, nil, err
	}
	recoveryCodes = owner.newRecoveryCodes()

	m.writing.Lock()
	defer m.writing.Unlock()
	if _, err := m.setupSecret(token); err != nil {
		return Grant{}, nil, err
	}
	err = m.db.Update(func(tx *bbolt.Tx) error {
		return errors.Join(accounts.Put(tx, ownerKey, owner), setupMarks.Put(tx, ownerKey, now()))
	})
	if err != nil {
		return Grant{}, nil, err
	}
	m.links.clear()
	grant, err = m.startLoginLocked(Client{Realm: Local}, ByPassword)
	return grant, recoveryCodes, err
}

func (m *Manager) setupSecret(token string) (string, error) {
	found, _ := m.links.peek(token)
	if found.totpSecret == "" || m.IsSetUp() {
		return "", ErrBadLink
	}
	return found.totpSecret, nil
}

// Redeem spends a login token on a Local login.
func (m *Manager) Redeem(token string) (Grant, error) {
	m.writing.Lock()
	defer m.writing.Unlock()
	if found, ok := m.links.peek(token); !ok || found.totpSecret != "" {
		return Grant{}, ErrBadLink
	}
	m.links.take(token)
	if _, err := m.account(); err != nil {
		return Grant{}, err
	}
	return m.startLoginLocked(Client{Realm: Local}, ByLink)
}
