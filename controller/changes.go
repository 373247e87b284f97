package controller

import (
	"context"
	"slices"

	"github.com/agentdeck/agentdeck/controller/internal/events"
	"github.com/agentdeck/agentdeck/internal/api"
)

// relayChanges tells the notifier and the sleep guard about every change of a session, until ctx ends.
func (d *daemon) relayChanges(ctx context.Context) error {
	changes := d.bus.Subscribe()
	defer changes.Close()
	for _, view := range d.sessions.List() {
		d.notifier.Observe(view)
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
				d.notifier.Observe(s.View())
			} else if topic != events.Status {
				d.notifier.Forget(string(topic))
			}
		}
	}
}

func isWorking(session api.Session) bool { return session.State == api.StateWorking }
