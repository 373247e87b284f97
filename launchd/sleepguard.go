package launchd

import (
	"cmp"
	"context"
	"log/slog"
	"os"
	"os/exec"
	"runtime"
	"strconv"
	"sync/atomic"
	"time"
)

// linger keeps the Mac awake between turns, and long enough for the push about the last one to leave.
const linger = 2 * time.Minute

// SleepGuard keeps a Mac from idle sleep while there is work. On other systems it does nothing.
type SleepGuard struct {
	log     *slog.Logger
	working atomic.Bool
	changed chan struct{}
	// hold prevents sleep until its context ends. It is nil where there is nothing to do.
	hold func(context.Context) error
}

// NewSleepGuard returns a guard with no work. A nil log means slog.Default().
func NewSleepGuard(log *slog.Logger) *SleepGuard {
	g := &SleepGuard{log: cmp.Or(log, slog.Default()), changed: make(chan struct{}, 1)}
	if runtime.GOOS == darwin {
		g.hold = func(ctx context.Context) error { return caffeinate(ctx, "/usr/bin/caffeinate") }
	}
	return g
}

// With -w, caffeinate ends by itself if this process is killed.
func caffeinate(ctx context.Context, program string) error {
	return exec.CommandContext(ctx, program, "-i", "-w", strconv.Itoa(os.Getpid())).Run() //nolint:gosec // a fixed program
}

// SetWorking says whether any agent is working. It never blocks, and may be called with the same value often.
func (g *SleepGuard) SetWorking(working bool) {
	if g.working.Swap(working) != working {
		select {
		case g.changed <- struct{}{}:
		default:
		}
	}
}

// Run holds off sleep during work and for two minutes after it. It returns nil when ctx ends; failures are logged.
func (g *SleepGuard) Run(ctx context.Context) error {
	for ctx.Err() == nil {
		if g.hold != nil && g.working.Load() {
			g.holdWhileWorking(ctx)
			continue
		}
		select {
		case <-ctx.Done():
		case <-g.changed:
		}
	}
	return nil
}

func (g *SleepGuard) holdWhileWorking(ctx context.Context) {
	holding, release := context.WithCancel(ctx)
	defer release()
	ended := make(chan error)
	go func() { ended <- g.hold(holding) }()
	for {
		var rested <-chan time.Time
		if !g.working.Load() {
			rested = time.After(linger)
		}
		select {
		case <-g.changed:
		case <-rested:
			release()
		case err := <-ended:
			if holding.Err() == nil {
				g.log.Warn("caffeinate ended early, so the Mac may sleep", "error", err)
				_ = sleep(ctx, linger)
			}
			return
		}
	}
}
