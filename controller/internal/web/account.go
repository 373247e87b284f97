package web

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"github.com/agentdeck/agentdeck/auth"
	"github.com/agentdeck/agentdeck/controller/internal/audit"
	"github.com/agentdeck/agentdeck/internal/api"
)

// accountRoutes also need a fresh login, which auth checks.
func (s *Server) accountRoutes() []route {
	return []route{
		{method: http.MethodGet, path: "/account", only: tcpListeners, handler: s.showAccount},
		{method: http.MethodPut, path: "/account/password", only: tcpListeners, handler: s.changePassword},
		{method: http.MethodPost, path: "/account/totp/enrolment", only: tcpListeners, handler: s.newTOTP},
		{method: http.MethodPut, path: "/account/totp", only: tcpListeners, handler: s.replaceTOTP},
		{method: http.MethodPost, path: "/account/recovery-codes", only: tcpListeners, handler: s.replaceRecoveryCodes},
		{method: http.MethodDelete, path: "/account/logins/:id", only: tcpListeners, handler: s.endLogin},
	}
}

func (s *Server) showAccount(c echo.Context) error {
	current := callerOf(c).login
	account, err := s.options.Auth.Account(current)
	if err != nil {
		return err
	}
	reply := api.Account{Passkeys: []api.Passkey{}, RecoveryCodesLeft: account.RecoveryCodesLeft, CodesLocked: account.CodesLocked}
	for _, login := range account.Logins {
		reply.Logins = append(reply.Logins, api.Login{
			ID:        login.ID,
			Browser:   login.Label,
			Method:    string(login.Method),
			Remote:    login.Realm == auth.Remote,
			Current:   login.ID == current,
			CreatedAt: login.CreatedAt,
			ActiveAt:  login.ActiveAt,
		})
	}
	for _, passkey := range account.Passkeys {
		reply.Passkeys = append(reply.Passkeys, api.Passkey(passkey))
	}
	return c.JSON(http.StatusOK, reply)
}

func (s *Server) changePassword(c echo.Context) error {
	var change api.PasswordChange
	if err := bind(c, &change); err != nil {
		return err
	}
	if err := s.options.Auth.ChangePassword(c.Request().Context(), callerOf(c).login, change.Current, change.New); err != nil {
		return recordRefusal(c, err)
	}
	record(c, audit.PasswordChanged, "")
	s.revokedAllBut(callerOf(c).login)
	return c.NoContent(http.StatusNoContent)
}

func (s *Server) newTOTP(c echo.Context) error {
	enrolment, err := s.options.Auth.NewTOTP(callerOf(c).login)
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, wireEnrolment(enrolment))
}

func (s *Server) replaceTOTP(c echo.Context) error {
	var change api.TOTPChange
	if err := bind(c, &change); err != nil {
		return err
	}
	if err := s.options.Auth.ReplaceTOTP(callerOf(c).login, change.Code); err != nil {
		return err
	}
	record(c, audit.TOTPReplaced, "")
	s.revokedAllBut(callerOf(c).login)
	return c.NoContent(http.StatusNoContent)
}

func (s *Server) replaceRecoveryCodes(c echo.Context) error {
	codes, err := s.options.Auth.ReplaceRecoveryCodes(callerOf(c).login)
	if err != nil {
		return err
	}
	record(c, audit.RecoveryCodesReplaced, "")
	return c.JSON(http.StatusOK, api.RecoveryCodes{Codes: codes})
}

func (s *Server) endLogin(c echo.Context) error {
	if err := s.options.Auth.EndLogin(callerOf(c).login, c.Param("id")); err != nil {
		return err
	}
	record(c, audit.LoginEnded, "")
	s.revoked(c.Param("id"))
	return c.NoContent(http.StatusNoContent)
}
