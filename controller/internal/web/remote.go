package web

import (
	"net/http"
	"net/url"
	"strings"

	"github.com/labstack/echo/v4"

	"github.com/agentdeck/agentdeck/controller/internal/audit"
	"github.com/agentdeck/agentdeck/internal/api"
)

func (s *Server) remoteRoutes() []route {
	return []route{
		{method: http.MethodGet, path: "/health", access: public, handler: s.health},
		{method: http.MethodPost, path: "/auth/pairing", access: owner, only: socketListener, handler: s.issuePairing},
		{method: http.MethodPost, path: "/auth/pair", access: public, only: remoteListener, maxBody: maxLoginBytes, handler: s.pair},
	}
}

// Health is what GET /api/v1/health answers. A probe must compare the body, since a dead tunnel can answer 200 too.
func (s *Server) Health() api.Health { return api.Health{App: "agentdeck", Run: s.run} }

func (s *Server) health(c echo.Context) error { return c.JSON(http.StatusOK, s.Health()) }

// publicOrigin spells the tunnel's address as a browser does.
func (s *Server) publicOrigin() (string, error) {
	var address string
	if s.options.PublicOrigin != nil {
		address = s.options.PublicOrigin()
	}
	if address == "" {
		return "", api.Errorf(api.CodeUnavailable, "Remote access is off.")
	}
	parsed, err := url.Parse(address)
	if err != nil || parsed.Scheme != "https" || parsed.Host == "" {
		return "", api.Errorf(api.CodeUnavailable, "Remote access needs an https address; check AGENT_DECK_PUBLIC_URL.")
	}
	return originOfHost(parsed.Host), nil
}

func originOfHost(host string) string {
	return "https://" + strings.TrimSuffix(strings.ToLower(host), ":443")
}

// remoteOrigin checks Host. Passing proves nothing, since a raw connection through the tunnel can forge any header.
func (s *Server) remoteOrigin(request *http.Request) (string, error) {
	want, err := s.publicOrigin()
	if err != nil {
		return "", err
	}
	host, origin := originOfHost(request.Host), request.Header.Get(echo.HeaderOrigin)
	switch {
	case host != want && isLoopbackOrigin(host), origin != want && isLoopbackOrigin(origin):
		return "", api.Errorf(api.CodeForbidden, "The request names localhost, so the tunnel must be rewriting it; "+
			"give its port --host-header unchanged and --origin-header unchanged, or have your proxy keep both headers.")
	case host != want:
		return "", api.Errorf(api.CodeForbidden, "This listener answers only at its public address.")
	}
	return want, nil
}

func isLoopbackOrigin(origin string) bool {
	parsed, err := url.Parse(origin)
	return err == nil && isLoopbackName(parsed.Hostname())
}

func (s *Server) issuePairing(c echo.Context) error {
	origin, err := s.publicOrigin()
	if err != nil {
		return err
	}
	token, err := s.options.Auth.NewPairing()
	if err != nil {
		return err
	}
	record(c, audit.PairingIssued, "")
	return c.JSON(http.StatusOK, api.Link{URL: origin + "/pair#" + token})
}

func (s *Server) pair(c echo.Context) error {
	var link api.LinkToken
	if err := bind(c, &link); err != nil {
		return err
	}
	device, err := s.options.Auth.Pair(link.Token)
	if err != nil {
		return recordRefusal(c, err)
	}
	record(c, audit.DevicePaired, "")
	setCookie(c, deviceCookieName, device, deviceCookieLife)
	return c.NoContent(http.StatusNoContent)
}
