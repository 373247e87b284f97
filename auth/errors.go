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
	ErrBadLink        = errors.New("this link has expired or was already used; run `agentdeck open` for a new one")
	ErrBadCode        = errors.New("that code doesn't match; check the clock on the device that shows it")
	ErrNoLogin        = errors.New("log in to continue")
	ErrWeakPassword   = errors.New("choose another password")
	ErrDamaged        = errors.New("the stored login settings are damaged; run `agentdeck reset-auth` in a terminal")
)

// ThrottledError refuses an attempt without having checked it.
type ThrottledError struct {
	// RetryAfter is a whole number of seconds.
	RetryAfter time.Duration
}

func (e *ThrottledError) Error() string {
	return fmt.Sprintf("too many attempts; try again in %s", e.RetryAfter)
}
