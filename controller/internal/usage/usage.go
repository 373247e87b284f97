// Package usage asks the agents how much of their allowance is left. It asks only when told to, and never a working session.
package usage

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/agentdeck/agentdeck/hosts"
	"github.com/agentdeck/agentdeck/internal/agent"
	"github.com/agentdeck/agentdeck/internal/api"
	"github.com/agentdeck/agentdeck/tmux"
)

const (
	// freshFor spares the providers' usage endpoints, which are tightly rate limited.
	freshFor     = 5 * time.Minute
	checkTimeout = 25 * time.Second
)

// Options are all required.
type Options struct {
	Host *hosts.Host
	// Adapters that are no agent.Meter are left out.
	Adapters []agent.Adapter
	DataDir  string
	// Tmux names the server for throwaway terminals, which must not be the deck's own.
	Tmux tmux.Options
}

// Checker keeps the agents' last answers.
type Checker struct {
	options Options
	// turn is held during a check, so that requests that overlap share one.
	turn chan struct{}
	last atomic.Pointer[answers]
}

type answers struct {
	usages []api.Usage
	at     time.Time
}

// New returns a Checker that has asked nothing.
func New(options Options) *Checker {
	return &Checker{options: options, turn: make(chan struct{}, 1)}
}

// Last returns the answers to the last check, however old, and none before the first.
func (c *Checker) Last() []api.Usage {
	if last := c.last.Load(); last != nil {
		return slices.Clone(last.usages)
	}
	return []api.Usage{}
}

// Check asks every agent, unless the last answers are fresh enough.
func (c *Checker) Check(ctx context.Context, request api.UsageCheck) ([]api.Usage, error) {
	before := c.last.Load()
	select {
	case c.turn <- struct{}{}:
		defer func() { <-c.turn }()
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	if last := c.last.Load(); last != nil && !request.Trust && (last != before || !request.Refresh && time.Since(last.at) < freshFor) {
		return c.Last(), nil
	}
	dir := filepath.Join(c.options.DataDir, "usage-workspace")
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	metered := slices.DeleteFunc(slices.Clone(c.options.Adapters), func(adapter agent.Adapter) bool {
		_, ok := adapter.(agent.Meter)
		return !ok
	})
	usages := make([]api.Usage, len(metered))
	var workers sync.WaitGroup
	for i, adapter := range metered {
		workers.Go(func() {
			usages[i] = c.ask(ctx, adapter, agent.Probe{Host: c.options.Host, Dir: dir, Trusted: request.Trust})
		})
	}
	workers.Wait()
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	// Wall time, so that the answers age during sleep.
	c.last.Store(&answers{usages: usages, at: time.Now().Round(0)})
	return c.Last(), nil
}

func (c *Checker) ask(ctx context.Context, adapter agent.Adapter, probe agent.Probe) (usage api.Usage) {
	ctx, cancel := context.WithTimeout(ctx, checkTimeout)
	defer cancel()
	terminals := &terminals{host: probe.Host, options: c.options.Tmux, dir: probe.Dir}
	defer terminals.close(context.WithoutCancel(ctx))
	probe.Terminal = terminals.open

	info := adapter.Info()
	var err error
	if probe.Program, err = probe.Host.LookPath(ctx, info.Program); err != nil {
		usage.State = api.UsageNotInstalled
	} else if usage, err = adapter.(agent.Meter).Usage(ctx, probe); err != nil {
		if usage = (api.Usage{State: api.UsageUnreadable}); ctx.Err() != nil {
			err = errors.New("it didn't answer in time")
		}
	}
	usage.Agent, usage.Name, usage.CheckedAt = info.ID, info.Name, time.Now().UTC().Truncate(time.Millisecond)
	usage.Problem = explain(usage, err)
	if usage.Windows == nil {
		usage.Windows = []api.UsageWindow{}
	}
	return usage
}

func explain(usage api.Usage, err error) string {
	switch usage.State {
	case api.UsageNotInstalled:
		return usage.Name + " is not installed."
	case api.UsageSignedOut:
		return usage.Name + " is not signed in. Start it and sign in, then check again."
	case api.UsageAPIKey:
		return usage.Name + " is billed by API key, so it has no plan limits to show."
	case api.UsageNeedsTrust:
		return usage.Name + " asks whether to trust usage-workspace, the empty folder that its limits are read in."
	case api.UsageUnreadable:
		return fmt.Sprintf("The limits of %s couldn't be read: %v.", usage.Name, err)
	default:
		return ""
	}
}
