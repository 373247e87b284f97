package web

import (
	"encoding/base64"
	"errors"
	"net/http"
	"time"

	"github.com/labstack/echo/v4"

	"github.com/agentdeck/agentdeck/auth"
	"github.com/agentdeck/agentdeck/controller/internal/audit"
	"github.com/agentdeck/agentdeck/internal/api"
)

// maxLoginBytes is all that someone with no login can make the daemon read.
const maxLoginBytes = 16 << 10

func (s *Server) loginRoutes() []route {
	const post = http.MethodPost
	return []route{
		{method: http.MethodGet, path: "/auth", access: public, handler: s.authState},
		{method: post, path: "/auth/enrolment", access: public, only: localListener, maxBody: maxLoginBytes, handler: s.enrol},
		{method: post, path: "/auth/setup", access: public, only: localListener, maxBody: maxLoginBytes, handler: s.setUp},
		{method: post, path: "/auth/redeem", access: public, only: localListener, maxBody: maxLoginBytes, handler: s.redeem},
		{method: post, path: "/auth/login", access: public, only: tcpListeners, maxBody: maxLoginBytes, handler: s.logIn},
		{method: post, path: "/auth/logout", access: owner, only: tcpListeners, handler: s.logOut},
		{method: post, path: "/auth/activity", access: owner, only: tcpListeners, handler: noteActivity},
		{method: post, path: "/auth/link", access: owner, only: socketListener, handler: s.issueLink},
		{method: post, path: "/auth/reset", access: owner, only: socketListener, handler: s.resetAuth},
	}
}

// Link returns a one-time address on the local listener: for setup until that is done, and then for logging in.
// Whoever reads it becomes the owner, so show it on a terminal and keep it out of logs.
func (s *Server) Link() (string, error) { return s.link(audit.ViaProcess) }

func (s *Server) link(via audit.Via) (string, error) {
	token, setup, err := s.options.Auth.NewLink()
	if err != nil {
		return "", err
	}
	s.record(audit.Entry{Event: audit.LinkIssued, Via: via})
	if setup {
		return s.URL() + "/setup#" + token, nil
	}
	return s.URL() + "/login#" + token, nil
}

func (s *Server) issueLink(c echo.Context) error {
	address, err := s.link(audit.ViaSocket)
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, api.Link{URL: address})
}

func (s *Server) resetAuth(c echo.Context) error {
	if err := s.options.Auth.Reset(); err != nil {
		return err
	}
	record(c, audit.AuthReset, "")
	return s.issueLink(c)
}

func (s *Server) authState(c echo.Context) error {
	who := callerOf(c)
	return c.JSON(http.StatusOK, api.AuthState{
		SetUp:    s.options.Auth.IsSetUp(),
		LoggedIn: who.login != "" || who.listener == socketListener && who.session == "",
		Passkey:  s.options.Auth.HasPasskey(clientOf(c)),
	})
}

func (s *Server) enrol(c echo.Context) error {
	var link api.LinkToken
	if err := bind(c, &link); err != nil {
		return err
	}
	enrolment, err := s.options.Auth.Enrol(link.Token)
	if err != nil {
		return recordRefusal(c, err)
	}
	return c.JSON(http.StatusOK, wireEnrolment(enrolment))
}

func wireEnrolment(e auth.Enrolment) api.Enrolment {
	return api.Enrolment{Secret: e.Secret, URI: e.URI, QR: pngURL(e.QR)}
}

func pngURL(image []byte) string {
	return "data:image/png;base64," + base64.StdEncoding.EncodeToString(image)
}

func (s *Server) setUp(c echo.Context) error {
	var setup api.Setup
	if err := bind(c, &setup); err != nil {
		return err
	}
	grant, recoveryCodes, err := s.options.Auth.SetUp(c.Request().Context(), clientOf(c), setup.Token, setup.Password, setup.Code)
	if err != nil {
		return recordRefusal(c, err)
	}
	record(c, audit.SetupCompleted, "")
	return s.welcome(c, grant, recoveryCodes)
}

func (s *Server) redeem(c echo.Context) error {
	var link api.LinkToken
	if err := bind(c, &link); err != nil {
		return err
	}
	grant, err := s.options.Auth.Redeem(clientOf(c), link.Token)
	if err != nil {
		return recordRefusal(c, err)
	}
	return s.welcome(c, grant, nil)
}

func (s *Server) logIn(c echo.Context) error {
	var credentials api.Credentials
	if err := bind(c, &credentials); err != nil {
		return err
	}
	grant, err := s.options.Auth.LogIn(c.Request().Context(), clientOf(c), credentials.Password, credentials.Code)
	if err != nil {
		return recordRefusal(c, err)
	}
	return s.welcome(c, grant, nil)
}

// welcome hands a new login to the browser, and ends the one that it replaces.
func (s *Server) welcome(c echo.Context, grant auth.Grant, recoveryCodes []string) error {
	who := callerOf(c)
	if who.login != "" {
		if err := s.options.Auth.LogOut(who.login); err != nil {
			return err
		}
	}
	who.login = grant.Login.ID
	record(c, loginEvent(grant.Login.Method), "")
	setCookie(c, s.loginCookieName(who.listener), grant.Token, time.Until(grant.Expires))
	if grant.Device != "" {
		setCookie(c, deviceCookieName, grant.Device, deviceCookieLife)
	}
	return c.JSON(http.StatusOK, api.LoggedIn{Key: grant.Key, RecoveryCodes: recoveryCodes})
}

func loginEvent(method auth.Method) audit.Event {
	switch method {
	case auth.ByPasskey:
		return audit.LoggedInByPasskey
	case auth.ByLink:
		return audit.LoggedInByLink
	case auth.ByRecoveryCode:
		return audit.LoggedInByRecoveryCode
	default:
		return audit.LoggedInByPassword
	}
}

// recordRefusal audits a failed proof, and returns err.
func recordRefusal(c echo.Context, err error) error {
	var throttled *auth.ThrottledError
	switch {
	case errors.As(err, &throttled):
		record(c, audit.LoginThrottled, "")
	case errors.Is(err, auth.ErrBadLink), errors.Is(err, auth.ErrBadPairing):
		record(c, audit.LinkRefused, "")
	case errors.Is(err, auth.ErrBadPasskey):
		record(c, audit.PasskeyRefused, "")
	case errors.Is(err, auth.ErrGuessedCode):
		record(c, audit.CodeRefused, "")
	case errors.Is(err, auth.ErrBadCredentials), errors.Is(err, auth.ErrBadPassword):
		record(c, audit.LoginFailed, "")
	}
	return err
}

func (s *Server) logOut(c echo.Context) error {
	who := callerOf(c)
	if err := s.options.Auth.LogOut(who.login); err != nil {
		return err
	}
	record(c, audit.LoggedOut, "")
	s.revoked(who.login)
	setCookie(c, s.loginCookieName(who.listener), "", 0)
	return c.NoContent(http.StatusNoContent)
}

// noteActivity has nothing left to do: authorize counts every request but a GET.
func noteActivity(c echo.Context) error { return c.NoContent(http.StatusNoContent) }
