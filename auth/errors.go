package auth

import (
	"errors"
	"fmt"
	"time"
)

// The errors that callers branch on. Their text is written for the owner.
var (
	// ErrBadCredentials never says which part was wrong.
	ErrBadCredentials = errors.New("the password or the code is wrong; a code works only once")
	// ErrGuessedCode is ErrBadCredentials, with the same text, when the password was right. It is for logs only.
	ErrGuessedCode     = fmt.Errorf("%w", ErrBadCredentials)
	ErrBadLink         = errors.New("this link has expired or was already used; run `agentdeck open` for a new one")
	ErrBadPairing      = errors.New("this pairing link has expired or was already used; make a new one on the computer")
	ErrBadPassword     = errors.New("the current password is wrong")
	ErrBadPasskey      = errors.New("that passkey wasn't accepted; try again, or use the password")
	ErrNoPasskeysHere  = errors.New("passkeys don't work on an IP address; open the deck by name, such as localhost")
	ErrTooManyPasskeys = errors.New("there is no room for another passkey; remove one first")
	ErrStaleLogin      = errors.New("log in again with your password or a passkey to do that")
	ErrNotStarted      = errors.New("that change isn't under way; start it again")
	ErrNotSetUp        = errors.New("there is no login yet; run `agentdeck open` to set one up")
	ErrNotFound        = errors.New("there is no such login or passkey")
	ErrBadCode         = errors.New("that code doesn't match; check the clock on the device that shows it")
	ErrNoLogin         = errors.New("log in to continue")
	ErrWeakPassword    = errors.New("choose another password")
	ErrDamaged         = errors.New("the stored login settings are damaged; run `agentdeck reset-auth` in a terminal")
)

// ThrottledError refuses an attempt without having checked it.
type ThrottledError struct {
	// RetryAfter is a whole number of seconds.
	RetryAfter time.Duration
}

func (e *ThrottledError) Error() string {
	return fmt.Sprintf("too many attempts; try again in %s", e.RetryAfter)
}
