package web

import (
	"net/http"
	"strconv"
	"time"

	"github.com/labstack/echo/v4"
)

const (
	// deviceCookieName marks a browser that has logged in remotely before. It outlives logout.
	deviceCookieName = "__Host-agentdeck-device"
	deviceCookieLife = 365 * 24 * time.Hour
)

// loginCookieName has the port on the local listener, since cookies ignore ports and two daemons would share one.
// On the remote listener, the prefix stops a stranger's tunnel from planting a cookie for the parent domain.
func (s *Server) loginCookieName(kind listener) string {
	if kind == localListener {
		return "agentdeck-login-" + strconv.Itoa(s.port)
	}
	return "__Host-agentdeck-login"
}

// setCookie deletes the cookie if life is not positive.
func setCookie(c echo.Context, name, value string, life time.Duration) {
	maxAge := -1
	if life > 0 {
		maxAge = int(life.Seconds()) + 1
	}
	c.SetCookie(&http.Cookie{ //nolint:gosec // Safari drops a Secure cookie on http://localhost
		Name:     name,
		Value:    value,
		Path:     "/",
		MaxAge:   maxAge,
		HttpOnly: true,
		Secure:   callerOf(c).listener != localListener,
		SameSite: http.SameSiteStrictMode,
	})
}

func cookieValue(request *http.Request, name string) string {
	if cookie, err := request.Cookie(name); err == nil {
		return cookie.Value
	}
	return ""
}
