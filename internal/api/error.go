// Package api holds the wire types that the daemon, the CLI and the web app share.
// The TypeScript in webui/src/api/types.ts is generated from them.
package api

import "fmt"

// Code names a kind of failure. Programs branch on it, so a code never changes its meaning.
type Code string

// The codes that an Error can carry.
const (
	CodeBadRequest     Code = "bad_request"
	CodeLoginRequired  Code = "login_required"
	CodeBadCredentials Code = "bad_credentials" //nolint:gosec // the name of a failure, not a credential
	CodeForbidden      Code = "forbidden"
	// CodeFreshLoginRequired leaves the login as it is: log in again, then repeat the request.
	CodeFreshLoginRequired Code = "fresh_login_required"
	CodeNotFound           Code = "not_found"
	CodeConflict           Code = "conflict"
	CodePromptChanged      Code = "prompt_changed"
	CodeExited             Code = "exited"
	CodeTooLarge           Code = "too_large"
	CodeThrottled          Code = "throttled"
	CodeUnavailable        Code = "unavailable"
	CodeInternal           Code = "internal"
)

// Error is the body of every failed request. Message is written for the owner.
type Error struct {
	Code    Code   `json:"code"`
	Message string `json:"message"`
}

func (e *Error) Error() string { return e.Message }

// Errorf returns an Error whose message is safe to show to the caller.
func Errorf(code Code, format string, args ...any) error {
	return &Error{Code: code, Message: fmt.Sprintf(format, args...)}
}
