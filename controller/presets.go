package controller

import (
	"context"

	"github.com/agentdeck/agentdeck/controller/internal/audit"
	"github.com/agentdeck/agentdeck/controller/internal/preset"
	"github.com/agentdeck/agentdeck/controller/internal/web"
)

func (d *daemon) addPresets() error {
	presets := &preset.Manager{DB: d.db, Sessions: d.sessions, Bus: d.bus, Log: d.Log}
	d.resources = append(d.resources, web.Presets{Manager: presets}, web.Hosts{Sessions: d.sessions})
	d.workers = append(d.workers, func(ctx context.Context) error {
		return presets.AutoStart(ctx, func(session string) {
			if err := d.audit.Record(audit.Entry{Event: audit.SessionCreated, Session: session}); err != nil {
				d.Log.Error("a preset's start could not be audited", "error", err)
			}
		})
	})
	return nil
}
