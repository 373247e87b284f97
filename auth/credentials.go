package auth

import (
	"context"
	"errors"
)

const (
	// codeFailuresToAlert allows for the owner's own slips.
	codeFailuresToAlert = 3
	// maxCodeFailures gives someone who knows the password 3 chances in 100,000, however long they wait.
	maxCodeFailures = 10
)

// Client is who is trying to log in.
type Client struct {
	Realm Realm
	// Origin is the address of the page, which passkeys are bound to. It must not come from the request.
	Origin string
	// Device is the token from an earlier Grant or from Pair, if the browser has one.
	Device string
	// Label describes the browser in the list of logins.
	Label string
}

// LogIn checks the password and a TOTP or recovery code, which it spends only if the password is right.
// It fails with ErrBadCredentials, a *ThrottledError or ErrDamaged.
//
// Failures are counted apart for Local clients, for each known device and for all other Remote clients together,
// so that a stranger can't lock the owner out.
func (m *Manager) LogIn(ctx context.Context, client Client, password, code string) (Grant, error) {
	owner, err := m.account()
	if err != nil && !errors.Is(err, ErrNotSetUp) {
		return Grant{}, err
	}
	try := attempt{client: client, budget: owner.budgetOf(client), code: code}
	if err := m.budgets.spend(try.budget); err != nil {
		return Grant{}, err
	}
	if owner.PasswordHash == "" {
		return Grant{}, ErrBadCredentials
	}
	hasher := m.hasher
	if try.budget == strangersBudget {
		hasher = m.strangersHasher
	}
	if matches, err := hasher.matches(ctx, password, owner.PasswordHash); err != nil {
		return Grant{}, err
	} else if matches {
		try.matchedHash = owner.PasswordHash
	}
	grant, err := m.settle(&try)
	switch try.codeFailures {
	case codeFailuresToAlert:
		m.options.Notify(EventCodesGuessed)
	case maxCodeFailures:
		m.options.Notify(EventCodesLocked)
	}
	return grant, err
}

// attempt is a login whose password has been checked.
type attempt struct {
	client Client
	budget string
	code   string
	// matchedHash is the stored hash that the password matched, which may have been replaced since.
	matchedHash string

	method       Method // set if the attempt succeeded
	codeFailures int    // the budget's new count, if only the code was wrong
}

func (m *Manager) settle(try *attempt) (Grant, error) {
	m.writing.Lock()
	defer m.writing.Unlock()
	// This writes after a wrong password too, or the time of the write would give a right one away.
	err := m.changeAccount(func(owner *account) error {
		if owner.PasswordHash == try.matchedHash {
			owner.judgeCode(try)
		}
		return nil
	})
	switch {
	case err != nil && !errors.Is(err, ErrNotSetUp):
		return Grant{}, err
	case try.codeFailures > 0:
		return Grant{}, ErrGuessedCode
	case try.method == "":
		return Grant{}, ErrBadCredentials
	}
	m.budgets.refund(try.budget)
	return m.startLoginLocked(try.client, try.method, "")
}

// judgeCode still takes a recovery code past the cap, since those can't be guessed.
func (a *account) judgeCode(try *attempt) {
	switch {
	case a.CodeFailures[try.budget] < maxCodeFailures && a.spendTOTP(try.code):
		try.method = ByPassword
	case a.spendRecoveryCode(try.code):
		try.method = ByRecoveryCode
	default:
		if a.CodeFailures == nil {
			a.CodeFailures = map[string]int{}
		}
		a.CodeFailures[try.budget]++
		try.codeFailures = a.CodeFailures[try.budget]
		return
	}
	delete(a.CodeFailures, try.budget)
}
