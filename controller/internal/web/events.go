package web

import (
	"context"
	"encoding/json"
	"errors"
	"sync"

	"github.com/labstack/echo/v4"

	"github.com/agentdeck/agentdeck/controller/internal/events"
	"github.com/agentdeck/agentdeck/controller/internal/session"
	"github.com/agentdeck/agentdeck/internal/api"
)

// maxFollowed is well above the six panes that a page can show.
const maxFollowed = 32

// eventStream is one page's events socket.
type eventStream struct {
	Deck
	socket *socket
	viewer *session.Viewer
	// followed holds, for each chat, a function that stops it and waits. Only the reading goroutine uses it.
	followed  map[string]func()
	followers sync.WaitGroup
}

func (d Deck) events(c echo.Context) error {
	conn, ctx, _, err := upgrade(c)
	if err != nil {
		return err
	}
	stream := &eventStream{Deck: d, socket: &socket{conn: conn}, viewer: d.Sessions.NewViewer(), followed: map[string]func(){}}
	defer stream.viewer.Close()
	// Subscribed before the snapshot, so that no change falls between the two.
	changes := d.Bus.Subscribe()
	defer changes.Close()
	if stream.send(api.Event{Type: api.EventHello, Status: new(d.Status()), Sessions: d.Sessions.List()}) != nil {
		return nil //nolint:nilerr // the peer has gone
	}

	ctx, cancel := context.WithCancel(ctx)
	var pusher sync.WaitGroup
	pusher.Go(func() { stream.push(ctx, changes) })
	stream.socket.readAll(ctx, func(_ int, data []byte) bool {
		var request api.EventRequest
		return json.Unmarshal(data, &request) == nil && stream.handle(ctx, request) == nil
	})
	cancel()
	_ = conn.Close() // ends any write that is stuck on a dead link
	for id := range stream.followed {
		stream.unfollow(id)
	}
	pusher.Wait()
	stream.followers.Wait()
	return nil
}

func (e *eventStream) send(event api.Event) error { return e.socket.writeJSON(event) }

func (e *eventStream) push(ctx context.Context, changes *events.Subscription) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-changes.Ready():
		}
		for _, topic := range changes.Take() {
			event := api.Event{Type: api.EventRemoved, ID: string(topic)}
			if topic == events.Status {
				event = api.Event{Type: api.EventStatus, Status: new(e.Status())}
			} else if !topic.IsSession() {
				event.Type = api.EventChanged
			} else if s := e.Sessions.Get(string(topic)); s != nil {
				event = api.Event{Type: api.EventSession, Session: new(s.View())}
			}
			if e.send(event) != nil {
				return
			}
		}
	}
}

func (e *eventStream) handle(ctx context.Context, request api.EventRequest) error {
	switch request.Type {
	case api.RequestPing:
		return e.send(api.Event{Type: api.EventPong})
	case api.RequestViewing:
		e.viewer.View(request.Sessions[:min(len(request.Sessions), maxFollowed)])
	case api.RequestUnfollow:
		e.unfollow(request.Session)
	case api.RequestFollow:
		return e.follow(ctx, request)
	}
	return nil
}

func (e *eventStream) follow(ctx context.Context, request api.EventRequest) error {
	e.unfollow(request.Session)
	s := e.Sessions.Get(request.Session)
	if s == nil {
		return e.send(api.Event{Type: api.EventRemoved, ID: request.Session})
	}
	if len(e.followed) >= maxFollowed {
		return errors.New("too many chats")
	}
	ctx, cancel := context.WithCancel(ctx)
	// Unfollowing ends the sending, but doesn't wait for the follower, whose host may hang.
	var sending sync.Mutex
	e.followed[s.ID()] = func() {
		sending.Lock()
		defer sending.Unlock()
		cancel()
	}
	e.followers.Go(func() {
		err := s.Follow(ctx, request.Log, request.Cursor, func(chat api.Chat) error {
			sending.Lock()
			defer sending.Unlock()
			if err := ctx.Err(); err != nil {
				return err
			}
			return e.send(api.Event{Type: api.EventChat, Chat: &chat})
		})
		if ctx.Err() == nil && !errors.Is(err, errPeerGone) {
			e.Log.Error("a chat could not be read", "session", s.ID(), "error", err)
			// The page reconnects and asks again, rather than showing a chat that has silently stopped.
			_ = e.socket.conn.Close()
		}
	})
	return nil
}

func (e *eventStream) unfollow(id string) {
	if stop := e.followed[id]; stop != nil {
		stop()
		delete(e.followed, id)
	}
}
