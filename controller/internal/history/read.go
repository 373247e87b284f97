package history

import (
	"bufio"
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/agentdeck/agentdeck/controller/internal/session"
	"github.com/agentdeck/agentdeck/internal/agent"
	"github.com/agentdeck/agentdeck/internal/api"
	"github.com/agentdeck/agentdeck/transcript"
)

// Reading is one conversation's log, as it was when it was opened.
type Reading struct {
	entry  *entry
	source transcript.Source
	// blank is a chat with the log's name and end, and no messages.
	blank api.Chat
}

// Open returns the conversation with this id.
func (h *History) Open(ctx context.Context, id string) (*Reading, error) {
	e, err := h.find(ctx, id)
	if err != nil {
		return nil, err
	}
	source, err := e.source(ctx)
	if err != nil {
		return nil, unreadable(err)
	}
	if source == nil {
		return nil, errNotFound
	}
	end, err := transcript.End(source)
	// The path itself stays on this computer.
	name := fmt.Sprintf("%.8x", sha256.Sum256([]byte(e.Path+"\n"+e.ID)))
	return &Reading{
		entry: e, source: cancellable{ctx, io.NewSectionReader(source, 0, end)},
		blank: api.Chat{Log: name, Cursor: end, Queue: []api.Delivery{}},
	}, unreadable(err)
}

func unreadable(err error) error {
	if err == nil {
		return nil
	}
	return api.Errorf(api.CodeUnavailable, "%s", explain(err))
}

func (r *Reading) chat(page transcript.Page[api.Message], whole bool) api.Chat {
	chat := r.blank
	chat.Messages, chat.From, chat.Earlier = agent.Messages(page), page.From, page.More
	if !whole {
		session.ClipMessages(chat.Messages)
	}
	return chat
}

// Before returns up to limit messages that start before a position. Unless whole, very long ones are clipped.
func (r *Reading) Before(before int64, limit int, whole bool) (api.Chat, error) {
	page, err := transcript.Before(r.source, agent.Decoder(r.entry.historian), before, limit)
	chat := r.chat(page, whole)
	chat.Reset = true
	return chat, unreadable(err)
}

// Since returns what has changed for a reader who has this log up to a cursor.
func (r *Reading) Since(log string, cursor int64, limit int) (api.Chat, error) {
	if log != r.blank.Log || cursor > r.blank.Cursor {
		return r.Before(r.blank.Cursor, limit, false)
	}
	page, err := transcript.Since(r.source, agent.Decoder(r.entry.historian), cursor, limit)
	chat := r.chat(page, false)
	chat.Reset = chat.Earlier
	return chat, unreadable(err)
}

// WriteMarkdown writes the whole conversation, holding only a page of it at a time. If it can't be read, nothing is written.
func (r *Reading) WriteMarkdown(ctx context.Context, to io.Writer) error {
	// A log can only be read backwards, since that is how its rewinds are found. So first note where each page ends.
	var ends []int64
	for chat := (api.Chat{From: r.blank.Cursor, Earlier: true}); chat.Earlier; {
		var err error
		ends = append(ends, chat.From)
		if chat, err = r.Before(chat.From, session.PageSize, true); err != nil {
			return err
		}
	}
	summary, speaker := r.entry.summary(ctx), r.entry.historian.Info().Name
	if r.entry.Copy != nil {
		speaker = oneLine(r.entry.Copy.Agent, 40)
	}
	out := bufio.NewWriter(to)
	// A write that fails is reported by Flush.
	_, _ = fmt.Fprintf(out, "# %s\n\n- Agent: %s\n- Conversation: `%s`\n", summary.title, speaker, r.entry.ID)
	if summary.cwd != "" {
		_, _ = fmt.Fprintf(out, "- Folder: `%s`\n", summary.cwd)
	}
	headings := map[api.Role]string{api.RoleUser: "You", api.RoleAssistant: speaker, api.RolePeer: "Another session", api.RoleError: "Error"}
	for _, end := range slices.Backward(ends) {
		chat, err := r.Before(end, session.PageSize, true)
		if err != nil {
			return err
		}
		for _, message := range chat.Messages {
			heading := headings[message.Role]
			if message.From != "" {
				heading += ": " + oneLine(message.From, titleRunes)
			}
			if !message.Time.IsZero() {
				heading += message.Time.UTC().Format(" (2006-01-02 15:04 UTC)")
			}
			_, _ = fmt.Fprintf(out, "\n## %s\n\n%s\n", heading, strings.TrimSpace(message.Text))
		}
	}
	return out.Flush()
}
