package web

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"github.com/labstack/echo/v4"

	"github.com/agentdeck/agentdeck/auth"
	"github.com/agentdeck/agentdeck/controller/internal/audit"
	"github.com/agentdeck/agentdeck/hosts"
	"github.com/agentdeck/agentdeck/internal/api"
)

// writeError is the one place where an error becomes a reply. An unexpected one is logged, and its text stays here.
func (s *Server) writeError(err error, c echo.Context) {
	failure := explain(err)
	if failure == nil {
		if !errors.Is(err, context.Canceled) {
			// The route's pattern, since the path itself can hold the owner's text.
			s.log.Error("a request failed", "method", c.Request().Method, "route", c.Path(), "error", err)
		}
		failure = &api.Error{Code: api.CodeInternal, Message: "Something went wrong; the daemon's log has the cause."}
	}
	if c.Response().Committed {
		return
	}
	header := c.Response().Header()
	var throttled *auth.ThrottledError
	switch {
	case errors.As(err, &throttled):
		header.Set(echo.HeaderRetryAfter, strconv.Itoa(int(throttled.RetryAfter.Seconds())))
	case failure.Code == api.CodeTooLarge:
		// Otherwise net/http reads more of the body before it replies.
		header.Set(echo.HeaderConnection, "close")
	case failure.Code == api.CodeForbidden:
		record(c, audit.RequestRefused, "")
	}
	_ = c.JSON(statusOf(failure.Code), failure) // it fails only if the client has gone
}

// explain returns nil for an error that the caller was not meant to see.
func explain(err error) *api.Error {
	var (
		known     *api.Error
		tooLarge  *http.MaxBytesError
		throttled *auth.ThrottledError
		down      *hosts.UnreachableError
	)
	switch {
	case errors.As(err, &tooLarge):
		return sentence(api.CodeTooLarge, "the request is larger than its limit of "+strconv.FormatInt(tooLarge.Limit, 10)+" bytes")
	case errors.As(err, &known):
		return known
	case errors.As(err, &down):
		return sentence(api.CodeUnavailable, "the session's host can't be reached: "+down.Reason)
	case errors.Is(err, syscall.ENOSPC), errors.Is(err, syscall.EDQUOT), errors.Is(err, syscall.EFBIG):
		return sentence(api.CodeUnavailable, "the computer's disk is full, so that was not done; free some space and try again")
	case errors.Is(err, echo.ErrNotFound), errors.Is(err, echo.ErrMethodNotAllowed):
		return sentence(api.CodeNotFound, "there is no such route")
	case errors.As(err, &throttled):
		return sentence(api.CodeThrottled, throttled.Error())
	}
	for code, causes := range map[api.Code][]error{
		api.CodeLoginRequired:      {auth.ErrNoLogin},
		api.CodeFreshLoginRequired: {auth.ErrStaleLogin},
		api.CodeBadCredentials:     {auth.ErrBadCredentials, auth.ErrBadPassword, auth.ErrBadCode, auth.ErrBadLink, auth.ErrBadPairing, auth.ErrBadPasskey},
		api.CodeBadRequest:         {auth.ErrWeakPassword, auth.ErrNoPasskeysHere},
		api.CodeConflict:           {auth.ErrNotSetUp, auth.ErrNotStarted, auth.ErrTooManyPasskeys},
		api.CodeNotFound:           {auth.ErrNotFound},
		api.CodeUnavailable:        {auth.ErrDamaged},
	} {
		if slices.ContainsFunc(causes, func(cause error) bool { return errors.Is(err, cause) }) {
			return sentence(code, err.Error())
		}
	}
	return nil
}

func sentence(code api.Code, text string) *api.Error {
	return &api.Error{Code: code, Message: strings.ToUpper(text[:1]) + text[1:] + "."}
}

func statusOf(code api.Code) int {
	switch code {
	case api.CodeBadRequest:
		return http.StatusBadRequest
	case api.CodeLoginRequired, api.CodeBadCredentials:
		return http.StatusUnauthorized
	case api.CodeForbidden, api.CodeFreshLoginRequired:
		return http.StatusForbidden
	case api.CodeNotFound:
		return http.StatusNotFound
	case api.CodeConflict, api.CodePromptChanged, api.CodeExited:
		return http.StatusConflict
	case api.CodeTooLarge:
		return http.StatusRequestEntityTooLarge
	case api.CodeThrottled:
		return http.StatusTooManyRequests
	case api.CodeUnavailable:
		return http.StatusServiceUnavailable
	default:
		return http.StatusInternalServerError
	}
}
