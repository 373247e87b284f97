package web

import (
	"net/http"
	"sync/atomic"
	"testing"

	"github.com/gorilla/websocket"
	"github.com/labstack/echo/v4"

	"github.com/agentdeck/agentdeck/internal/api"
)

// echoSocket sends every message back. finished, if set, is told whether the context had ended when the socket did.
func echoSocket(finished func(contextEnded bool)) testRoutes {
	return testRoutes{{method: http.MethodGet, path: "/echo", handler: func(c echo.Context) error {
		conn, ctx, touch, err := upgrade(c)
		if err != nil {
			return err
		}
		for err == nil {
			var message []byte
			if _, message, err = conn.ReadMessage(); err == nil {
				touch()
				err = conn.WriteMessage(websocket.BinaryMessage, message)
			}
		}
		if finished != nil {
			finished(ctx.Err() != nil)
		}
		return nil
	}}}
}

func openEcho(t *testing.T, client *testClient) *websocket.Conn {
	t.Helper()
	conn, reply := client.openSocket("/echo")
	reply.wantStatus(http.StatusSwitchingProtocols)
	if conn.Subprotocol() != api.SocketProtocol || reply.header.Get("Sec-Websocket-Extensions") != "" {
		t.Fatalf("the handshake has %v", reply.header)
	}
	wantEcho(t, conn)
	return conn
}

func wantEcho(t *testing.T, conn *websocket.Conn) {
	t.Helper()
	must(t, conn.WriteMessage(websocket.BinaryMessage, []byte("key")))
	if _, got, err := conn.ReadMessage(); err != nil || string(got) != "key" {
		t.Fatalf("got %q, %v", got, err)
	}
}

func wantClose(t *testing.T, conn *websocket.Conn, code int) {
	t.Helper()
	if _, _, err := conn.ReadMessage(); !websocket.IsCloseError(err, code) {
		t.Fatalf("got %v, want close code %d", err, code)
	}
}

func TestLogoutClosesOnlyItsOwnSockets(t *testing.T) {
	s := startServer(t, echoSocket(nil))
	leaving, staying := s.setUp(), s.logIn(localListener)
	first, second, other := openEcho(t, leaving), openEcho(t, leaving), openEcho(t, staying)
	leaving.post("/auth/logout", nil).wantStatus(http.StatusNoContent)
	wantClose(t, first, api.CloseLoginEnded)
	wantClose(t, second, api.CloseLoginEnded)
	wantEcho(t, other)
}

func TestResetClosesBrowserSocketsButNotTheCLIs(t *testing.T) {
	s := startServer(t, echoSocket(nil))
	cli := s.client(socketListener)
	browserSocket, cliSocket := openEcho(t, s.setUp()), openEcho(t, cli)
	cli.post("/auth/reset", nil).wantStatus(http.StatusOK)
	wantClose(t, browserSocket, api.CloseLoginEnded)
	wantEcho(t, cliSocket)
}

func TestShutdownClosesAndAwaitsSockets(t *testing.T) {
	var finished atomic.Bool
	s := startServer(t, echoSocket(finished.Store))
	conn := openEcho(t, s.setUp())
	s.stop()
	if !finished.Load() {
		t.Error("Run returned before the handler saw its context end")
	}
	wantClose(t, conn, websocket.CloseGoingAway)
}

func TestSocketRefusesBadInput(t *testing.T) {
	browser := startServer(t, echoSocket(nil)).setUp()
	browser.get("/echo").wantCode(api.CodeBadRequest)
	_, reply := browser.with(api.KeyHeader, "").openSocket("/echo")
	reply.wantCode(api.CodeLoginRequired)

	conn := openEcho(t, browser)
	// Only the header of a masked binary frame that claims 1 MiB.
	_, err := conn.NetConn().Write([]byte{0x82, 0xff, 0, 0, 0, 0, 0, 0x10, 0, 0, 1, 2, 3, 4})
	must(t, err)
	wantClose(t, conn, websocket.CloseMessageTooBig)
}
