package agent

import (
	"context"
	"time"

	"github.com/agentdeck/agentdeck/hosts"
)

// Keeper is a Logger that can have a chat on a remote host, where nothing outside the folders that it names is read.
type Keeper interface {
	LogFolders(host *hosts.Host) []string
}

// Dater is a Logger whose logs say where and when they began.
type Dater interface {
	// BegunIn returns the owner's conversations that began in this folder between two times.
	BegunIn(ctx context.Context, host *hosts.Host, cwd string, from, to time.Time) []Begun
}

// Begun is a conversation's start, by this computer's clock.
type Begun struct {
	Conversation string
	At           time.Time
}
