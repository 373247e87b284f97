package web

import (
	"cmp"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/gorilla/websocket"
	"github.com/labstack/echo/v4"
	"github.com/labstack/echo/v4/middleware"

	"github.com/agentdeck/agentdeck/internal/api"
)

const (
	apiPrefix    = "/api/v1"
	minGzipBytes = 1024
)

// access says who may use a route.
type access uint8

const (
	// owner is a login, or the Unix socket with no session token. It is the zero value, so forgetting access is safe.
	owner access = iota
	// ownerOrSession also admits a session's token, on the Unix socket.
	ownerOrSession
	public
)

// route is one method and path of the API. Its handler runs only after every guard has passed.
type route struct {
	method string
	// path is under /api/v1, in Echo's syntax. The handler's c.Param values are already unescaped.
	path   string
	access access
	// only limits the route to some listeners, and it doesn't exist on the others. 0 means all.
	only listener
	// maxBody replaces api.MaxRequestBytes. A read past it fails, and that error becomes a 413 if it is returned.
	maxBody int64
	handler echo.HandlerFunc
}

func (r route) existsOn(kind listener) bool { return r.only == 0 || r.only&kind != 0 }

// Resource is a part of the API.
type Resource interface {
	routes() []route
}

// routes lists the whole API.
func (s *Server) routes() []route {
	all := slices.Concat(s.loginRoutes(), s.remoteRoutes(), s.accountRoutes(), s.passkeyRoutes())
	for _, resource := range s.options.Resources {
		all = slices.Concat(all, resource.routes())
	}
	return all
}

// router builds one listener's route table.
func (s *Server) router(kind listener) http.Handler {
	router := echo.New()
	router.HTTPErrorHandler = s.writeError
	router.Use(s.guard(kind))
	compress := middleware.GzipWithConfig(middleware.GzipConfig{
		MinLength: minGzipBytes,
		Skipper:   func(c echo.Context) bool { return kind == socketListener || websocket.IsWebSocketUpgrade(c.Request()) },
	})
	for _, r := range s.routes() {
		if r.existsOn(kind) {
			router.Add(r.method, apiPrefix+r.path, s.dispatch(r), compress)
		}
	}
	router.RouteNotFound("/*", s.serveApp)
	return router
}

func (s *Server) dispatch(r route) echo.HandlerFunc {
	return func(c echo.Context) error {
		if err := s.authorize(c, r.access); err != nil {
			return err
		}
		if err := limitBody(c, cmp.Or(r.maxBody, api.MaxRequestBytes), r.access != public); err != nil {
			return err
		}
		unescapeParams(c)
		return r.handler(c)
	}
}

// unescapeParams evens out Echo, which leaves parameters escaped only when the path has an unusual escape such as %2F.
func unescapeParams(c echo.Context) {
	if c.Request().URL.RawPath == "" {
		return
	}
	values := slices.Clone(c.ParamValues())
	for i, value := range values {
		if plain, err := url.PathUnescape(value); err == nil {
			values[i] = plain
		}
	}
	c.SetParamValues(values...)
}

func (s *Server) serveApp(c echo.Context) error {
	request := c.Request()
	if s.options.App == nil || isAPI(request) || !isRead(request) || callerOf(c).listener == socketListener {
		return echo.ErrNotFound
	}
	s.options.App.ServeHTTP(c.Response(), request)
	return nil
}

func isAPI(r *http.Request) bool { return strings.HasPrefix(r.URL.Path+"/", "/api/") }

func isRead(r *http.Request) bool { return r.Method == http.MethodGet || r.Method == http.MethodHead }
