package controller

import (
	"github.com/agentdeck/agentdeck/auth"
	"github.com/agentdeck/agentdeck/controller/internal/audit"
	"github.com/agentdeck/agentdeck/controller/internal/events"
	"github.com/agentdeck/agentdeck/controller/internal/notify"
)

// ResetAuth forgets the owner's login and devices while no daemon is running, and keeps the sessions.
// The error wraps ErrRunning if one is.
func ResetAuth(dataDir string) error {
	db, err := openStore(dataDir)
	if err != nil {
		return err
	}
	defer db.Close()
	if err := auth.New(db, auth.Options{}).Reset(); err != nil {
		return err
	}
	notifier, err := notify.New(notify.Options{DB: db})
	if err == nil {
		err = notifier.UnsubscribeAll()
	}
	if err != nil {
		return err
	}
	return audit.New(dataDir).Record(audit.Entry{Event: audit.AuthReset})
}

func (d *daemon) onAuthEvent(event auth.Event) {
	d.bus.Publish(events.Status)
	switch event {
	case auth.EventSetUp:
		d.remote.followSetup()
	case auth.EventReset:
		d.remote.followSetup()
		if err := d.notifier.UnsubscribeAll(); err != nil {
			d.Log.Error("push subscriptions outlived the reset", "error", err)
		}
	case auth.EventCodesGuessed, auth.EventCodesLocked:
		d.Log.Warn("someone gave the right password with several wrong codes")
		d.notifier.Announce("Someone may have your password",
			"There were several logins with the right password and a wrong code. If that wasn't you, change it.", "/settings", "codes")
	default:
	}
}
