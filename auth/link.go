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

type linkPurpose uint8

const (
	forSetup linkPurpose = iota + 1
	forLogin
	forPairing
)

type link struct {
	purpose    linkPurpose
	totpSecret string
}

// NewLink returns a one-time token: for SetUp if there is no account, which setup reports, and otherwise for Redeem.
// Whoever holds it becomes the owner. It doesn't survive a restart.
func (m *Manager) NewLink() (token string, setup bool, err error) {
	m.writing.Lock()
	defer m.writing.Unlock()
	switch _, err := m.account(); {
	case errors.Is(err, ErrNotSetUp):
		return m.links.add(link{forSetup, newTOTPSecret()}, setupLinkLife), true, nil
	case err != nil:
		return "", false, err
	}
	return m.links.add(link{purpose: forLogin}, loginLinkLife), false, nil
}

// Enrol returns the TOTP secret that belongs to a setup token.
func (m *Manager) Enrol(token string) (Enrolment, error) {
	secret, err := m.setupSecret(token)
	if err != nil {
		return Enrolment{}, err
	}
	return enrolmentOf(secret)
}

// SetUp makes the account and a login for a Local client, and returns the only copy of the recovery codes.
// A weak password or a wrong code leaves the token usable. Of several racing calls, one wins.
func (m *Manager) SetUp(ctx context.Context, client Client, token, password, code string) (grant Grant, recoveryCodes []string, err error) {
	if client.Realm != Local {
		return Grant{}, nil, ErrBadLink
	}
	owner := account{UserHandle: randomBytes(userHandleBytes)}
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
	if grant, err = m.createAccount(client, token, owner); err != nil {
		return Grant{}, nil, err
	}
	m.options.Notify(EventSetUp)
	return grant, recoveryCodes, nil
}

func (m *Manager) createAccount(client Client, token string, owner account) (Grant, error) {
	m.writing.Lock()
	defer m.writing.Unlock()
	if _, err := m.setupSecret(token); err != nil {
		return Grant{}, err
	}
	err := m.db.Update(func(tx *bbolt.Tx) error {
		return errors.Join(accounts.Put(tx, ownerKey, owner), setupMarks.Put(tx, ownerKey, now()))
	})
	if err != nil {
		return Grant{}, err
	}
	m.links.clear()
	return m.startLoginLocked(client, ByPassword, "")
}

func (m *Manager) setupSecret(token string) (string, error) {
	found, _ := m.links.peek(token)
	if found.purpose != forSetup || m.IsSetUp() {
		return "", ErrBadLink
	}
	return found.totpSecret, nil
}

// Redeem spends a login token on a login for a Local client. It also lifts a Local lock on TOTP codes.
func (m *Manager) Redeem(client Client, token string) (Grant, error) {
	m.writing.Lock()
	defer m.writing.Unlock()
	if client.Realm != Local || !m.spendLinkLocked(token, forLogin) {
		return Grant{}, ErrBadLink
	}
	err := m.changeAccount(func(owner *account) error {
		delete(owner.CodeFailures, localBudget)
		return nil
	})
	if err != nil {
		return Grant{}, err
	}
	return m.startLoginLocked(client, ByLink, "")
}

// spendLinkLocked needs m.writing.
func (m *Manager) spendLinkLocked(token string, purpose linkPurpose) bool {
	if found, _ := m.links.peek(token); found.purpose != purpose {
		return false
	}
	_, ok := m.links.take(token)
	return ok
}
