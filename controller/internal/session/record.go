package session

import (
	"cmp"
	"time"

	"go.etcd.io/bbolt"

	"github.com/agentdeck/agentdeck/internal/api"
	"github.com/agentdeck/agentdeck/internal/store"
)

const (
	sessionTable store.Table[record] = "sessions"
	// deliveryTable is keyed by "session id/delivery id".
	deliveryTable store.Table[delivery] = "deliveries"
	// screenTable holds the last output of the sessions that have exited, and a recent screen of those that run.
	screenTable store.Table[string] = "screens"
)

// origin is how the agent was last started. tmux keeps a copy, from which a lost record is rebuilt.
type origin struct {
	standing
	Agent string `json:"agent"`
	// Kind is the built-in agent behind a profile or a host's agent, or plainKind.
	Kind      string    `json:"kind,omitempty"`
	Profile   bool      `json:"profile,omitempty"`
	Cwd       string    `json:"cwd"`
	CreatedAt time.Time `json:"createdAt"`
	TokenHash string    `json:"tokenHash"`
	// Home replaces the home folder, for a conversation that the agent keeps under another one.
	Home      string    `json:"home,omitempty"`
	ResumedAt time.Time `json:"resumedAt,omitzero"`
}

// started returns when the agent's present process was launched.
func (o origin) started() time.Time { return cmp.Or(o.ResumedAt, o.CreatedAt) }

// record is a session as it is stored.
type record struct {
	origin
	ID   string `json:"id"`
	Host string `json:"host"`
	// Name is the owner's, and Title the agent's.
	Name        string     `json:"name,omitempty"`
	Title       string     `json:"title,omitempty"`
	FirstPrompt string     `json:"firstPrompt,omitempty"`
	Preview     string     `json:"preview,omitempty"`
	Muted       bool       `json:"muted,omitempty"`
	Unseen      bool       `json:"unseen,omitempty"`
	ActiveAt    time.Time  `json:"activeAt"`
	Exit        *api.Exit  `json:"exit,omitempty"`
	Archived    bool       `json:"archived,omitempty"`
	Limit       *api.Limit `json:"limit,omitempty"`
	// Pending is an ending that waits for the host.
	Pending api.Pending `json:"pending,omitempty"`
	// Uploaded is true once a remote host may have attachments.
	Uploaded bool `json:"uploaded,omitempty"`

	Conversation  string `json:"conversation,omitempty"`
	MatchedByTime bool   `json:"matchedByTime,omitempty"`
	LogPath       string `json:"logPath,omitempty"`
	// LogCursor is how far the log has been searched for receipts. It is stored together with what they settled.
	LogCursor    int64     `json:"logCursor,omitempty"`
	OwnerWroteAt time.Time `json:"ownerWroteAt,omitzero"`
	// Deliveries counts the messages ever queued.
	Deliveries int64 `json:"deliveries,omitempty"`
}

// saveLocked stores the record and these deliveries in one transaction.
func (s *Session) saveLocked(changed ...*delivery) error {
	return s.m.options.DB.Update(func(tx *bbolt.Tx) error { return s.putLocked(tx, changed...) })
}

func (s *Session) putLocked(tx *bbolt.Tx, changed ...*delivery) error {
	if s.deleted {
		return nil
	}
	for _, d := range changed {
		if err := deliveryTable.Put(tx, s.key(d.ID), d.stored()); err != nil {
			return err
		}
	}
	stored := s.record
	tx.OnCommit(func() { s.saved = stored })
	return sessionTable.Put(tx, s.id, stored)
}

// rememberLocked saves what has already happened. If that fails, the session goes on from memory.
func (s *Session) rememberLocked(changed ...*delivery) {
	if err := s.saveLocked(changed...); err != nil {
		s.m.options.Log.Error("a session could not be saved", "session", s.id, "error", err)
	}
}

// rememberScreenLocked is rememberLocked with a screen, which is all that is left of the terminal after a reboot.
func (s *Session) rememberScreenLocked(screen string, changed ...*delivery) {
	err := s.m.options.DB.Update(func(tx *bbolt.Tx) error {
		if screen != "" && !s.deleted {
			if err := screenTable.Put(tx, s.id, screen); err != nil {
				return err
			}
		}
		return s.putLocked(tx, changed...)
	})
	if err != nil {
		s.m.options.Log.Error("a session could not be saved", "session", s.id, "error", err)
		return
	}
	s.savedScreen = screen
}

func (s *Session) key(id string) string { return s.id + "/" + id }

// flush saves the small changes, such as a preview, that were not worth a disk write each.
func (mc *machine) flush() {
	for _, s := range mc.sessions() {
		s.mu.Lock()
		if screen := s.lastScreenLocked(); s.record.Exit == nil && screen != s.savedScreen {
			s.rememberScreenLocked(screen)
		} else if s.record != s.saved {
			s.rememberLocked()
		}
		s.mu.Unlock()
	}
}
