package session

import (
	"context"
	"errors"
	"io/fs"

	"github.com/agentdeck/agentdeck/internal/agent"
	"github.com/agentdeck/agentdeck/transcript"
)

// Position is a place in an agent's log. It can be stored. The zero Position is the start of whichever log comes first.
type Position struct {
	Log string `json:"log,omitempty"`
	At  int64  `json:"at,omitempty"`
}

// Position returns how far the log has been read.
func (s *Session) Position() Position {
	s.mu.Lock()
	defer s.mu.Unlock()
	return Position{Log: s.record.LogPath, At: s.record.LogCursor}
}

// ReadOn visits the records after a position, going on into the present log if that is another, and returns where it stopped.
func (s *Session) ReadOn(ctx context.Context, from Position, visit func(agent.Record)) (Position, error) {
	present := s.Position().Log
	at, err := s.scan(ctx, from, visit)
	if err != nil || at.Log == present {
		return at, err
	}
	return s.scan(ctx, Position{Log: present}, visit)
}

// scan visits the rest of the log that a position is in. A log that has been deleted has no more records.
func (s *Session) scan(ctx context.Context, from Position, visit func(agent.Record)) (Position, error) {
	if from.Log == "" || s.logger == nil {
		return from, nil
	}
	files, err := s.logger.Open(ctx, s.host(), from.Log)
	var source transcript.Source
	if err == nil {
		source, err = files.Source(ctx, s.host())
	}
	if err == nil {
		from.At, err = transcript.Scan(source, from.At, func(line []byte) { visit(s.logger.Decode(line)) })
	}
	if errors.Is(err, fs.ErrNotExist) {
		return from, nil
	}
	return from, err
}
