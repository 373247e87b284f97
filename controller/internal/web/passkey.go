package web

import (
	"cmp"
	"net/http"
	"strings"
	"unicode/utf8"

	"github.com/labstack/echo/v4"

	"github.com/agentdeck/agentdeck/controller/internal/audit"
	"github.com/agentdeck/agentdeck/internal/api"
)

func (s *Server) passkeyRoutes() []route {
	const post = http.MethodPost
	return []route{
		{method: post, path: "/auth/passkey/options", access: public, only: tcpListeners, maxBody: maxLoginBytes, handler: s.passkeyRequestOptions},
		{method: post, path: "/auth/passkey", access: public, only: tcpListeners, maxBody: maxLoginBytes, handler: s.logInWithPasskey},
		{method: post, path: "/account/passkeys/options", only: tcpListeners, handler: s.passkeyCreationOptions},
		{method: post, path: "/account/passkeys", only: tcpListeners, maxBody: maxLoginBytes, handler: s.addPasskey},
		{method: http.MethodDelete, path: "/account/passkeys/:id", only: tcpListeners, handler: s.removePasskey},
	}
}

func (s *Server) passkeyRequestOptions(c echo.Context) error {
	options, err := s.options.Auth.PasskeyRequestOptions(clientOf(c))
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, api.PasskeyOptions{PublicKey: options})
}

func (s *Server) logInWithPasskey(c echo.Context) error {
	var login api.PasskeyLogin
	if err := bind(c, &login); err != nil {
		return err
	}
	grant, err := s.options.Auth.LogInWithPasskey(clientOf(c), login.Credential)
	if err != nil {
		return recordRefusal(c, err)
	}
	return s.welcome(c, grant, nil)
}

func (s *Server) passkeyCreationOptions(c echo.Context) error {
	options, err := s.options.Auth.PasskeyCreationOptions(callerOf(c).login, clientOf(c))
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, api.PasskeyOptions{PublicKey: options})
}

func (s *Server) addPasskey(c echo.Context) error {
	var passkey api.NewPasskey
	if err := bind(c, &passkey); err != nil {
		return err
	}
	client := clientOf(c)
	name := cmp.Or(strings.TrimSpace(passkey.Name), client.Label)
	if utf8.RuneCountInString(name) > api.MaxNameRunes {
		return api.Errorf(api.CodeTooLarge, "A name can have at most %d characters.", api.MaxNameRunes)
	}
	added, err := s.options.Auth.AddPasskey(callerOf(c).login, client, name, passkey.Credential)
	if err != nil {
		return recordRefusal(c, err)
	}
	record(c, audit.PasskeyAdded, "")
	return c.JSON(http.StatusCreated, api.Passkey(added))
}

func (s *Server) removePasskey(c echo.Context) error {
	before, err := s.options.Auth.Account(callerOf(c).login)
	if err != nil {
		return err
	}
	if err := s.options.Auth.RemovePasskey(callerOf(c).login, c.Param("id")); err != nil {
		return err
	}
	record(c, audit.PasskeyRemoved, "")
	for _, login := range before.Logins {
		select {
		case <-s.options.Auth.Ended(login.ID):
			s.revoked(login.ID)
		default:
		}
	}
	return c.NoContent(http.StatusNoContent)
}
