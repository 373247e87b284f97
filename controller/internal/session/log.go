package session

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"regexp"
	"slices"
	"time"

	"github.com/agentdeck/agentdeck/internal/agent"
	"github.com/agentdeck/agentdeck/internal/api"
	"github.com/agentdeck/agentdeck/transcript"
)

// replayBytes is how much of a newly found log is searched for the receipts of messages typed before it was found.
// It is also how much is read of what was written while nobody was reading, if no message is waiting for its receipt.
const replayBytes = 16 << 20

// logState is the session's hold on its agent's log.
type logState struct {
	// files is empty while there is no conversation.
	files agent.Log
	// search is the last one made. It may have found a log that was refused.
	search agent.Search
	// replaying is true while records from before the log was found are being read.
	replaying   bool
	toolEndedAt time.Time
	// searchedAt and matchedAt pace the searches that cost a remote host several round trips.
	searchedAt, matchedAt time.Time
}

// followLogLocked binds the session to the conversation that the agent names, if it names one, and reads what is new.
func (s *Session) followLogLocked(ctx context.Context, conversation string) {
	if s.logger == nil {
		return
	}
	if conversation == "" {
		conversation = s.record.Conversation
	}
	err := s.bindLogLocked(ctx, conversation)
	if err == nil {
		err = s.readLogLocked(ctx)
	}
	if errors.Is(err, fs.ErrNotExist) {
		s.log = logState{}
	}
}

func (s *Session) bindLogLocked(ctx context.Context, conversation string) error {
	search := s.log.search
	if search.Conversation != conversation {
		search = agent.Search{Conversation: conversation}
	}
	if s.machine.remote() && search.Found != "" && time.Since(s.log.searchedAt) < slowTick {
		return nil
	}
	s.log.searchedAt = time.Now()
	path := s.logger.Locate(ctx, s.host(), search)
	if err := s.machine.host().Err(); err != nil {
		// Not finding the log then says nothing about it.
		return err
	}
	if search.Repeated && path == search.Found {
		return nil
	}
	var files agent.Log
	if path != "" {
		var err error
		if files, err = s.logger.Open(ctx, s.host(), path); err != nil {
			return err
		}
	}
	// The agent may be showing a subagent, whose log is never the chat.
	if refused := path != "" && len(files) == 0; !refused || conversation == s.record.Conversation {
		if err := s.switchLogLocked(ctx, conversation, files); err != nil {
			return err
		}
	}
	s.log.search = agent.Search{Conversation: conversation, Repeated: true, Found: path}
	return nil
}

func (s *Session) switchLogLocked(ctx context.Context, conversation string, files agent.Log) error {
	if conversation == s.record.Conversation && files.Path() == s.record.LogPath {
		s.log.files = files
		return nil
	}
	source, err := files.Source(ctx, s.host())
	if err != nil {
		return err
	}
	last, err := transcript.Before(source, agent.Decoder(s.logger), source.Size(), 1)
	if err != nil {
		return err
	}
	cursor, err := transcript.End(io.NewSectionReader(source, 0, max(0, source.Size()-replayBytes)))
	if err != nil {
		return err
	}
	if s.record.Conversation != "" && conversation != s.record.Conversation {
		s.record.Title, s.record.FirstPrompt = "", ""
	}
	s.record.Conversation, s.record.LogPath, s.record.LogCursor, s.record.Preview = conversation, files.Path(), cursor, ""
	if len(last.Entries) > 0 {
		s.record.Preview = preview(last.Entries[0].Message)
	}
	s.log.files, s.log.replaying = files, true
	s.rememberLocked(s.closeTypedLocked()...)
	s.dropClosedLocked()
	return nil
}

func (s *Session) readLogLocked(ctx context.Context) error {
	if len(s.log.files) == 0 {
		return nil
	}
	source, err := s.log.files.Source(ctx, s.host())
	if err != nil {
		return err
	}
	if source.Size() < s.record.LogCursor {
		s.record.LogCursor, s.log.replaying = 0, true
	}
	mayBeLogged := func(d *delivery) bool { return awaitsReceipt(d) || d.State == api.DeliveryUnconfirmed }
	if source.Size()-s.record.LogCursor > replayBytes && !slices.ContainsFunc(s.queue, mayBeLogged) {
		recent, err := transcript.End(io.NewSectionReader(source, 0, source.Size()-replayBytes))
		if err != nil {
			return err
		}
		s.record.LogCursor = max(s.record.LogCursor, recent)
	}
	var changed []*delivery
	s.record.LogCursor, err = transcript.Scan(source, s.record.LogCursor, func(line []byte) {
		record := s.logger.Decode(line)
		record.Time = s.machine.host().LocalTime(record.Time)
		changed = append(changed, s.receiveLocked(record)...)
		s.noteRecordLocked(record)
	})
	s.log.replaying = s.log.replaying && err != nil
	if len(changed) > 0 {
		s.rememberLocked(changed...)
		s.dropClosedLocked()
	}
	return err
}

func (s *Session) noteRecordLocked(record agent.Record) {
	if now := time.Now(); record.ToolEnded {
		if s.log.toolEndedAt = record.Time; record.Time.After(now) {
			s.log.toolEndedAt = now
		}
	}
	s.noteLimitLocked(record)
	message := record.Message
	if message == nil {
		return
	}
	if message.Role == api.RoleUser {
		s.nameAfterLocked(message.Text)
	}
	// A resumed conversation's old messages are not news.
	if s.log.replaying && record.Time.Before(s.record.started()) {
		return
	}
	s.record.Preview = preview(*message)
	if s.touchLocked(); message.Role != api.RoleUser {
		s.outputLocked()
	}
}

var markup = regexp.MustCompile("(?m)^(#{1,6} |```.*)|\\*\\*|`")

func preview(message api.Message) string {
	if message.Role == api.RoleUser {
		return oneLine("You: "+clip(message.Text, 8*previewRunes), previewRunes)
	}
	return oneLine(markup.ReplaceAllString(clip(message.Text, 8*previewRunes), ""), previewRunes)
}
