package web

import (
	"net/http"
	"strings"

	"github.com/gorilla/websocket"
	"github.com/labstack/echo/v4"

	"github.com/agentdeck/agentdeck/auth"
	"github.com/agentdeck/agentdeck/controller/internal/audit"
	"github.com/agentdeck/agentdeck/internal/api"
)

const callerKey = "caller"

// caller is who made a request.
type caller struct {
	listener listener
	// session is the calling session's id, and empty for the owner.
	session string
	// login is the browser's login id, and empty on the Unix socket.
	login string
	// origin is the one origin that this request may come from, and empty on the Unix socket.
	origin string

	server *Server
	// cleanups run once the handler has returned.
	cleanups []func()
}

func callerOf(c echo.Context) *caller { return c.Get(callerKey).(*caller) }

// record writes an audit event for the caller. session is the id of the session acted on, if any.
func record(c echo.Context, event audit.Event, session string) {
	who := callerOf(c)
	who.server.record(audit.Entry{Event: event, Via: who.listener.via(), Login: who.login, Caller: who.session, Session: session})
}

// record doesn't fail the request: a full disk must not keep the owner from stopping an agent.
func (s *Server) record(entry audit.Entry) {
	if err := s.options.Audit.Record(entry); err != nil {
		s.log.Error("an audit record was lost", "event", entry.Event, "error", err)
	}
}

func (l listener) via() audit.Via {
	switch l {
	case localListener:
		return audit.ViaLocal
	case socketListener:
		return audit.ViaSocket
	default:
		return audit.ViaRemote
	}
}

func (l listener) realm() auth.Realm {
	if l == localListener {
		return auth.Local
	}
	return auth.Remote
}

func (s *Server) authorize(c echo.Context, needed access) error {
	who, request := callerOf(c), c.Request()
	if who.listener == socketListener {
		return s.authorizeSocket(who, request, needed)
	}
	login, err := s.options.Auth.Verify(who.listener.realm(), cookieValue(request, s.loginCookieName(who.listener)), loginKey(request))
	if err == nil {
		who.login = login.ID
	}
	if needed == public {
		return nil
	}
	if err == nil && !isRead(request) {
		s.options.Auth.Touch(login.ID)
	}
	return err
}

func (s *Server) authorizeSocket(who *caller, request *http.Request, needed access) error {
	if _, present := request.Header[echo.HeaderAuthorization]; !present {
		return nil
	}
	// A token that fails must not fall back to being the owner.
	token, isBearer := strings.CutPrefix(request.Header.Get(echo.HeaderAuthorization), "Bearer ")
	if isBearer && s.options.SessionOfToken != nil {
		if id, ok := s.options.SessionOfToken(token); ok {
			who.session = id
		}
	}
	switch {
	case who.session == "":
		return api.Errorf(api.CodeForbidden, "This session's token isn't known to the daemon; run the command from a terminal of your own.")
	case needed != ownerOrSession && needed != public:
		return api.Errorf(api.CodeForbidden, "Only the owner may do that, and this call came from inside an agent's session.")
	}
	return nil
}

func loginKey(request *http.Request) string {
	if websocket.IsWebSocketUpgrade(request) {
		for _, protocol := range websocket.Subprotocols(request) {
			if key, ok := strings.CutPrefix(protocol, api.SocketKeyPrefix); ok {
				return key
			}
		}
	}
	return request.Header.Get(api.KeyHeader)
}
