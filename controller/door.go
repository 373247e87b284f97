package controller

import (
	"context"
	"fmt"

	"github.com/agentdeck/agentdeck/controller/internal/sshd"
)

// openDoor takes the SSH door's port, if it has one, and returns what serves it.
func (d *daemon) openDoor() (run func(context.Context) error, err error) {
	if d.Settings.SSHPort == 0 {
		return func(context.Context) error { return nil }, nil
	}
	door, err := sshd.Listen(sshd.Options{Port: d.Settings.SSHPort, DataDir: d.Settings.DataDir, Sessions: d.sessions, Audit: d.audit, Log: d.Log})
	if err != nil {
		return nil, err
	}
	_, _ = fmt.Fprintf(d.Out, "The SSH door is open: ssh -p %d localhost\n", d.Settings.SSHPort)
	return door.Run, nil
}
