package controller

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"sync"

	"go.etcd.io/bbolt"

	"github.com/agentdeck/agentdeck/controller/internal/events"
	"github.com/agentdeck/agentdeck/internal/api"
	"github.com/agentdeck/agentdeck/internal/config"
	"github.com/agentdeck/agentdeck/internal/store"
	"github.com/agentdeck/agentdeck/tunnel"
)

const tunnelTable store.Table[json.RawMessage] = "tunnel"

const memoryKey = "memory"

// remoteAccess publishes the remote listener, but only while the owner has a login.
type remoteAccess struct {
	*daemon
	setupChanged chan struct{}
	// supervisor is nil unless the provider is devtunnel.
	supervisor *tunnel.Supervisor
	// news belongs to the goroutine that runs the supervisor.
	news tunnelNews
}

// prepare needs the remote port, so it follows Listen. It starts nothing.
func (r *remoteAccess) prepare(db *bbolt.DB) error {
	settings := r.Settings
	if settings.TunnelProvider != config.ProviderDevtunnel {
		return nil
	}
	var memory json.RawMessage
	err := db.View(func(tx *bbolt.Tx) (err error) {
		memory, _, err = tunnelTable.Get(tx, memoryKey)
		return err
	})
	if err != nil {
		r.Log.Warn("the remembered tunnel is unreadable, so the public address will change", "error", err)
	}
	r.supervisor, err = tunnel.New(tunnel.Options{
		Port: r.server.RemotePort(), Program: settings.DevtunnelBin, ID: settings.DevtunnelID, Private: settings.DevtunnelPrivate,
		HealthPath: "/api/v1/health", HealthBody: r.server.Health().Run, OnChange: r.onChange, Log: r.Log,
		Memory: memory,
		Remember: func(memory []byte) error {
			return db.Update(func(tx *bbolt.Tx) error { return tunnelTable.Put(tx, memoryKey, memory) })
		},
	})
	if err != nil {
		return fmt.Errorf("AGENT_DECK_DEVTUNNEL_ID: %w", err)
	}
	return nil
}

// run returns once ctx has ended and the tunnel has stopped.
func (r *remoteAccess) run(ctx context.Context) error {
	for ctx.Err() == nil {
		publishing, stop := context.WithCancel(ctx)
		var publisher sync.WaitGroup
		if r.logins.IsSetUp() {
			publisher.Go(func() { r.publish(publishing) })
		}
		select {
		case <-ctx.Done():
		case <-r.setupChanged:
		}
		stop()
		publisher.Wait()
	}
	return nil
}

func (r *remoteAccess) publish(ctx context.Context) {
	switch r.Settings.TunnelProvider {
	case config.ProviderExternal:
		r.showPublicAddress(config.ExternalOrigin(r.Settings))
	case config.ProviderDevtunnel:
		r.news = tunnelNews{}
		_ = r.supervisor.Run(ctx) // its only error is being run twice at once
	}
}

// followSetup is called after setup and after a reset. It never blocks.
func (r *remoteAccess) followSetup() {
	select {
	case r.setupChanged <- struct{}{}:
	default:
	}
}

func (r *remoteAccess) retry() {
	if r.supervisor != nil {
		r.supervisor.Retry()
	}
}

// origin is empty while the remote listener must refuse everything.
func (r *remoteAccess) origin() string { return r.status().URL }

func (r *remoteAccess) status() api.Tunnel {
	switch provider := cmp.Or(r.Settings.TunnelProvider, config.ProviderOff); {
	case provider == config.ProviderOff:
		return api.Tunnel{State: api.TunnelOff}
	case !r.logins.IsSetUp():
		return api.Tunnel{State: api.TunnelNeedsSetup}
	case provider == config.ProviderExternal:
		return api.Tunnel{State: api.TunnelExternal, URL: config.ExternalOrigin(r.Settings)}
	}
	status := r.supervisor.Status()
	state := api.TunnelState(status.State)
	if status.State == tunnel.StateStopped {
		state = api.TunnelConnecting
	}
	return api.Tunnel{State: state, URL: status.URL, PreviousURL: status.PreviousURL, Problem: status.Problem, Remedy: status.Remedy}
}

func (r *remoteAccess) onChange(status tunnel.Status) {
	r.bus.Publish(events.Status)
	r.news.tell(r.daemon, status)
}
