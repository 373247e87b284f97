package controller

import (
	"context"
	"slices"

	"github.com/agentdeck/agentdeck/internal/api"
)

// relayChanges tells the notifier and the sleep guard about every change of a session, until ctx ends.
func (d *daemon) relayChanges(ctx context.Context) error {
	changes := d.bus.Subscribe()
	defer changes.Close()
	// An outage is no news about the agent: its prompt or its turn goes on from where it was last seen.
	observe := func(view api.Session) {
		if view.State != api.StateReconnecting {
			d.notifier.Observe(view)
		}
	}
	for _, view := range d.sessions.List() {
		observe(view)
	}
	for {
		if d.Settings.KeepAwake {
			d.awake.SetWorking(slices.ContainsFunc(d.sessions.List(), isWorking))
		}
		select {
		case <-ctx.Done():
			return nil
		case <-changes.Ready():
		}
		for _, topic := range changes.Take() {
			if s := d.sessions.Get(string(topic)); s != nil {
				observe(s.View())
			} else if topic.IsSession() {
				d.notifier.Forget(string(topic))
			}
		}
	}
}

func isWorking(session api.Session) bool { return session.State == api.StateWorking }
