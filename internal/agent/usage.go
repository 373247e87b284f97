package agent

import (
	"context"

	"github.com/agentdeck/agentdeck/hosts"
	"github.com/agentdeck/agentdeck/internal/api"
)

// Meter is an Adapter whose CLI can say how much of the account's allowance is left.
type Meter interface {
	// Usage asks the CLI, and never reads its credentials. An error means that its answer couldn't be understood.
	Usage(ctx context.Context, probe Probe) (api.Usage, error)
}

// Probe is a place to run a CLI, apart from every working session.
type Probe struct {
	Host *hosts.Host
	// Program is the resolved path of Info.Program, and Dir an empty folder to run it in.
	Program, Dir string
	// Trusted is true when the owner has agreed that the CLI may trust Dir.
	Trusted bool
	// Terminal starts a command on a terminal that lasts until Usage returns.
	Terminal func(ctx context.Context, argv ...string) (Terminal, error)
}

// Terminal is a throwaway terminal.
type Terminal interface {
	// Look returns the screen after a short pause, or an error once the program has ended.
	Look(ctx context.Context) (*Screen, error)
	// Press sends keys by their tmux names. Anything else is typed as it is.
	Press(ctx context.Context, keys ...string) error
}
