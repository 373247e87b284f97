package web

import (
	"net"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/gorilla/websocket"
	"github.com/labstack/echo/v4"

	"github.com/agentdeck/agentdeck/internal/api"
)

// guard runs first on every request, whether or not it has a route.
func (s *Server) guard(kind listener) echo.MiddlewareFunc {
	return func(next echo.HandlerFunc) echo.HandlerFunc {
		return func(c echo.Context) error {
			who := &caller{listener: kind, server: s}
			c.Set(callerKey, who)
			defer func() {
				for _, cleanup := range who.cleanups {
					cleanup()
				}
			}()
			setDeadlines(c)
			if kind == socketListener {
				return next(c)
			}
			var err error
			if kind == localListener {
				who.origin, err = s.localOrigin(c.Request())
			} else {
				who.origin, err = s.remoteOrigin(c.Request())
			}
			setSecurityHeaders(c, who.origin)
			if err != nil {
				return err
			}
			if err := checkOrigin(c.Request(), who.origin); err != nil {
				return err
			}
			return next(c)
		}
	}
}

// localOrigin checks Host against DNS rebinding, and refuses a proxy that was pointed at the wrong port.
func (s *Server) localOrigin(request *http.Request) (string, error) {
	host, port, _ := net.SplitHostPort(request.Host)
	if !isLoopbackName(host) || port != strconv.Itoa(s.port) {
		return "", api.Errorf(api.CodeForbidden, "This listener answers only as %s.", s.URL())
	}
	for name := range request.Header {
		if isForwardingHeader(name) {
			return "", api.Errorf(api.CodeForbidden, "This listener can't be used through a proxy; point the proxy at the remote port.")
		}
	}
	return "http://" + request.Host, nil
}

func isLoopbackName(host string) bool {
	return host == "localhost" || host == "127.0.0.1" || host == "::1"
}

func isForwardingHeader(name string) bool {
	return slices.ContainsFunc([]string{"Forwarded", "X-Forwarded-", "X-Real-Ip", "Via", "Cf-", "Tailscale-"},
		func(prefix string) bool { return strings.HasPrefix(name, prefix) })
}

// checkOrigin does what SameSite can't: other local ports and strangers' tunnels are the same site as we are.
func checkOrigin(request *http.Request, want string) error {
	origins := request.Header.Values(echo.HeaderOrigin)
	required := !isRead(request) || websocket.IsWebSocketUpgrade(request)
	if (required || len(origins) > 0) && !slices.Equal(origins, []string{want}) {
		return api.Errorf(api.CodeForbidden, "The request's Origin must be %s.", want)
	}
	// A link from elsewhere may open the app, but not the API.
	if site := request.Header.Get("Sec-Fetch-Site"); isAPI(request) && site != "" && site != "same-origin" && site != "none" {
		return api.Errorf(api.CodeForbidden, "The request came from another site.")
	}
	return nil
}

func setSecurityHeaders(c echo.Context, origin string) {
	connect := "connect-src 'self'"
	if origin != "" {
		// Safari doesn't count a WebSocket as 'self'.
		connect += " ws" + strings.TrimPrefix(origin, "http")
	}
	header := c.Response().Header()
	header.Set("Content-Security-Policy", strings.Join([]string{
		"default-src 'none'",
		"script-src 'self'",
		"style-src 'self' 'unsafe-inline'", // xterm.js injects styles
		"img-src 'self' data: blob:",
		// Files fetches a video or a PDF with the login key, and shows it from memory.
		"media-src blob:",
		"frame-src blob:",
		connect,
		"manifest-src 'self'",
		"worker-src 'self'",
		"frame-ancestors 'none'",
		"base-uri 'none'",
		"form-action 'none'",
	}, "; "))
	header.Set("X-Content-Type-Options", "nosniff")
	header.Set("X-Frame-Options", "DENY")
	// Under no-referrer, a browser may send "Origin: null" on our own requests.
	header.Set("Referrer-Policy", "same-origin")
	header.Set("Cross-Origin-Opener-Policy", "same-origin")
	header.Set("Cross-Origin-Resource-Policy", "same-origin")
	if strings.HasPrefix(origin, "https:") {
		header.Set("Strict-Transport-Security", "max-age=31536000")
	}
	if isAPI(c.Request()) {
		header.Set("Cache-Control", "no-store")
	}
}
