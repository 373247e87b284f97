package web

import (
	"context"
	"encoding/json"
	"errors"
	"sync"

	"github.com/gorilla/websocket"
	"github.com/labstack/echo/v4"

	"github.com/agentdeck/agentdeck/controller/internal/audit"
	"github.com/agentdeck/agentdeck/controller/internal/session"
	"github.com/agentdeck/agentdeck/controller/internal/terminal"
	"github.com/agentdeck/agentdeck/internal/api"
)

type terminalViewer struct{ *socket }

func (v terminalViewer) SendEvent(event api.TerminalEvent) error { return v.writeJSON(event) }

func (v terminalViewer) SendFrame(frame []byte) error {
	return v.write(func() error { return v.conn.WriteMessage(websocket.BinaryMessage, frame) })
}

func (d Deck) terminal(c echo.Context, s *session.Session) error {
	var cols, rows int
	if echo.QueryParamsBinder(c).Int("cols", &cols).Int("rows", &rows).BindError() != nil {
		return api.Errorf(api.CodeBadRequest, "cols and rows must be numbers.")
	}
	cols, rows = terminal.Size(cols, rows)
	conn, ctx, touch, err := upgrade(c)
	if err != nil {
		return err
	}
	record(c, audit.TerminalOpened, s.ID())
	viewer := terminalViewer{&socket{conn: conn}}

	ctx, cancel := context.WithCancel(ctx)
	inputs := make(chan terminal.Input)
	var reader sync.WaitGroup
	reader.Go(func() {
		defer close(inputs)
		viewer.readAll(ctx, func(kind int, data []byte) bool {
			var input terminal.Input
			if kind == websocket.BinaryMessage {
				input.Keys = data
			} else if json.Unmarshal(data, &input.Request) != nil {
				return false
			}
			if input.FromOwner() {
				touch()
			}
			// touch ends ctx if the login ran out while the computer slept.
			if ctx.Err() == nil {
				select {
				case inputs <- input:
				case <-ctx.Done():
				}
			}
			return ctx.Err() == nil
		})
	})
	err = terminal.Serve(ctx, s, viewer, inputs, cols, rows)
	if ctx.Err() != nil || errors.Is(err, errPeerGone) {
		err = nil
	}
	cancel()
	_ = conn.Close()
	reader.Wait()
	return err
}
