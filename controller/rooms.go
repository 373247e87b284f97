package controller

import (
	"errors"
	"fmt"
	"os"

	"github.com/agentdeck/agentdeck/controller/internal/room"
	"github.com/agentdeck/agentdeck/controller/internal/web"
	"github.com/agentdeck/agentdeck/controller/internal/worktree"
	"github.com/agentdeck/agentdeck/internal/config"
)

func (d *daemon) addRooms() (err error) {
	rooms := &room.Manager{
		DB: d.db, Sessions: d.sessions, StartSession: d.create, Review: (&worktree.Manager{DB: d.db, Sessions: d.sessions}).Review,
		Host: d.host, Recall: room.Recall{Timeout: d.Settings.RecallTimeout}, Bus: d.bus, Log: d.Log,
	}
	if rooms.Program, err = os.Executable(); err != nil {
		return fmt.Errorf("find this program, which agents run to speak in a room: %w", err)
	}
	if script := d.Settings.RecallScript; script != "" {
		if rooms.Recall.Timeout <= 0 {
			return errors.New("AGENT_DECK_RECALL_TIMEOUT must be above zero, such as 3s")
		}
		if rooms.Recall.Script, err = config.AbsolutePath(script); err != nil {
			return err
		}
	}
	d.resources = append(d.resources, web.Rooms{Manager: rooms})
	d.workers = append(d.workers, rooms.Run)
	return rooms.Recover()
}
