package web

import (
	"context"
	"net/http"
	"time"

	"github.com/gorilla/websocket"
	"github.com/labstack/echo/v4"

	"github.com/agentdeck/agentdeck/internal/api"
)

const (
	handshakeTimeout  = 10 * time.Second
	closeFrameTimeout = time.Second
)

// upgrade turns the request into a WebSocket, which is closed when the handler returns.
//
// On logout, expiry, reset or shutdown, the close code is sent, ctx ends and the connection is closed, which fails
// any blocked read or write. touch counts as the owner's activity and does no I/O. If it finds that the login has
// run out, as after a sleep, ctx has ended by the time it returns: check ctx before acting on the input.
func upgrade(c echo.Context) (conn *websocket.Conn, ctx context.Context, touch func(), err error) {
	upgrader := websocket.Upgrader{
		HandshakeTimeout: handshakeTimeout,
		Subprotocols:     []string{api.SocketProtocol},
		CheckOrigin:      func(*http.Request) bool { return true }, // guard has made a stricter check
		Error:            func(http.ResponseWriter, *http.Request, int, error) {},
	}
	conn, err = upgrader.Upgrade(c.Response(), c.Request(), nil)
	if err != nil {
		return nil, nil, nil, api.Errorf(api.CodeBadRequest, "This route needs a WebSocket handshake.")
	}
	c.Response().Committed = true
	conn.SetReadLimit(api.MaxFrameBytes)

	who := callerOf(c)
	logins := who.server.options.Auth
	var loginEnded <-chan struct{}
	if who.login != "" {
		loginEnded = logins.Ended(who.login)
	}
	ctx, cancel := context.WithCancel(context.WithoutCancel(c.Request().Context()))
	closed := make(chan struct{})
	go func() {
		defer close(closed)
		code := websocket.CloseNormalClosure
		select {
		case <-loginEnded:
			code = api.CloseLoginEnded
		case <-who.server.stopping:
			code = websocket.CloseGoingAway
		case <-ctx.Done():
		}
		// Both fail only when the peer has gone or stalled, and then there is nobody to tell.
		_ = conn.WriteControl(websocket.CloseMessage, websocket.FormatCloseMessage(code, ""), time.Now().Add(closeFrameTimeout))
		cancel()
		_ = conn.Close()
	}()
	who.cleanups = append(who.cleanups, func() {
		cancel()
		<-closed
	})
	touch = func() {
		if who.login != "" && !logins.Touch(who.login) {
			<-closed
		}
	}
	return conn, ctx, touch, nil
}
