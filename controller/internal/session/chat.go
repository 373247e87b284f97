package session

import (
	"context"
	"io"
	"math"
	"reflect"
	"strings"
	"time"

	"github.com/agentdeck/agentdeck/internal/agent"
	"github.com/agentdeck/agentdeck/internal/api"
	"github.com/agentdeck/agentdeck/transcript"
)

const (
	// PageSize is how many messages a chat opens with.
	PageSize = 50
	// maxCatchUp is the most messages in an update. A reader who has missed more starts from the end again.
	maxCatchUp   = 200
	clippedBytes = 64_000
	followPace   = 60 * time.Millisecond
)

// chatSnapshot is the log and the queue at one instant, so that a message is in exactly one of them.
type chatSnapshot struct {
	chat  api.Chat
	files agent.Log
}

func (s *Session) snapshot(ctx context.Context) chatSnapshot {
	s.machine.need()
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.log.search.Repeated {
		_ = s.readLogLocked(ctx) // paging the same files reports any failure
	} else {
		s.followLogLocked(ctx, "")
	}
	s.publishLocked()
	s.scheduleLocked()
	chat := api.Chat{Session: s.id, Messages: []api.Message{}, Queue: []api.Delivery{}}
	if len(s.log.files) > 0 {
		// The path itself stays on this computer.
		chat.Log, chat.Cursor = digest(s.log.files.Path())[:16], s.record.LogCursor
	}
	for _, d := range s.queue {
		chat.Queue = append(chat.Queue, d.Delivery)
	}
	return chatSnapshot{chat: chat, files: s.log.files}
}

type pager func(transcript.Source, transcript.Decoder[api.Message], int64, int) (transcript.Page[api.Message], error)

// page fills a snapshot with messages. If its files have gone, it is a chat with no log.
func (s *Session) page(ctx context.Context, now chatSnapshot, read pager, cursor int64, limit int) (api.Chat, error) {
	chat := now.chat
	source, err := now.files.Source(ctx, s.host())
	if down := s.machine.host().Err(); down != nil {
		return chat, s.machine.explain(down)
	}
	if err != nil || len(now.files) == 0 {
		chat.Log, chat.Cursor, chat.Reset = "", 0, true
		return chat, nil //nolint:nilerr // saying that there is no log is the answer
	}
	page, err := read(io.NewSectionReader(source, 0, chat.Cursor), agent.Decoder(s.logger), cursor, limit)
	chat.Messages, chat.From, chat.Earlier = agent.Messages(page), page.From, page.More
	return chat, err
}

// Chat returns up to limit messages that start before a position. Unless whole, very long ones are clipped.
func (s *Session) Chat(ctx context.Context, before int64, limit int, whole bool) (api.Chat, error) {
	if s.View().Outage == nil {
		// The host of a session that has ended may have no link.
		if _, err := s.machine.reach(ctx); err != nil {
			return api.Chat{}, err
		}
	}
	chat, err := s.page(ctx, s.snapshot(ctx), transcript.Before[api.Message], before, limit)
	if chat.Reset = true; !whole {
		ClipMessages(chat.Messages)
	}
	return chat, err
}

// ClipMessages cuts very long messages short, and marks them.
func ClipMessages(messages []api.Message) {
	for i, message := range messages {
		if len(message.Text) > clippedBytes {
			messages[i].Text, messages[i].Clipped = strings.ToValidUTF8(message.Text[:clippedBytes], ""), true
		}
	}
}

// Follow sends the chat from where a reader has it, then every change, until ctx ends or send fails.
func (s *Session) Follow(ctx context.Context, log string, cursor int64, send func(api.Chat) error) error {
	var last *api.Chat
	var behind bool
	for {
		now := s.snapshot(ctx)
		if last == nil || behind || !reflect.DeepEqual(*last, now.chat) {
			update, err := s.update(ctx, now, log, cursor)
			if behind = unreachable(err); behind {
				// The reader keeps the messages that it has, and still sees the queue.
				update = api.Chat{Session: s.id, Log: log, Messages: []api.Message{}, From: cursor, Cursor: cursor, Queue: now.chat.Queue, Reset: last == nil && log == ""}
			} else if err != nil {
				return err
			}
			// Most of a log is hidden, and an update that shows nothing isn't worth the relay's quota.
			if last == nil || update.Reset || len(update.Messages) > 0 || update.From < cursor || !reflect.DeepEqual(last.Queue, update.Queue) {
				if err := send(update); err != nil {
					return err
				}
			}
			last, log, cursor = &now.chat, update.Log, update.Cursor
		}
		if err := pause(ctx, followPace); err != nil {
			return err
		}
	}
}

func (s *Session) update(ctx context.Context, now chatSnapshot, log string, cursor int64) (chat api.Chat, err error) {
	if log != "" && log == now.chat.Log && cursor <= now.chat.Cursor {
		chat, err = s.page(ctx, now, transcript.Since[api.Message], cursor, maxCatchUp)
		chat.Reset = chat.Reset || chat.Earlier
	} else {
		chat, err = s.page(ctx, now, transcript.Before[api.Message], math.MaxInt64, PageSize)
		chat.Reset = true
	}
	ClipMessages(chat.Messages)
	return chat, err
}
