package web

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/gorilla/websocket"
)

const (
	// pingPace keeps the relay, which ends a request after 100 quiet seconds, from ending a socket.
	pingPace = 25 * time.Second
	// silenceLimit frees what a phone that has gone to sleep was holding.
	silenceLimit = 3 * pingPace
	writeLimit   = 30 * time.Second
)

// errPeerGone is how every socket ends, so it is not worth a line in the log.
var errPeerGone = errors.New("the peer has gone")

// socket is a WebSocket that several goroutines may write to. A failed write closes it, which ends the reader too.
type socket struct {
	conn *websocket.Conn
	mu   sync.Mutex
}

func (s *socket) write(send func() error) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	err := s.conn.SetWriteDeadline(time.Now().Add(writeLimit))
	if err == nil {
		err = send()
	}
	if err != nil {
		_ = s.conn.Close()
		return errPeerGone
	}
	return nil
}

func (s *socket) writeJSON(value any) error {
	return s.write(func() error { return s.conn.WriteJSON(value) })
}

// readAll hands over each message until the peer goes, falls silent, or handle returns false.
func (s *socket) readAll(ctx context.Context, handle func(kind int, data []byte) bool) {
	ctx, stopPings := context.WithCancel(ctx)
	var pinger sync.WaitGroup
	defer pinger.Wait()
	defer stopPings()
	pinger.Go(func() {
		for ctx.Err() == nil {
			select {
			case <-time.After(pingPace):
				_ = s.conn.WriteControl(websocket.PingMessage, nil, time.Now().Add(writeLimit)) // silence will tell
			case <-ctx.Done():
			}
		}
	})
	heard := func(string) error { return s.conn.SetReadDeadline(time.Now().Add(silenceLimit)) }
	s.conn.SetPongHandler(heard)
	for heard("") == nil {
		kind, data, err := s.conn.ReadMessage()
		if err != nil || !handle(kind, data) {
			return
		}
	}
}
