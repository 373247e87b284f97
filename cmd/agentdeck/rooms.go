package main

import (
	"fmt"
	"net/http"
	"net/url"
	"path/filepath"
	"strings"

	"github.com/agentdeck/agentdeck/internal/api"
	"github.com/agentdeck/agentdeck/internal/client"
)

type roomsCommands struct {
	Room struct {
		Ls        roomLsCommand        `cmd:"" default:"1" help:"List the rooms."`
		New       roomNewCommand       `cmd:"" help:"Make a room."`
		Add       roomAddCommand       `cmd:"" help:"Start an agent as a member."`
		Remove    roomRemoveCommand    `cmd:"" help:"Take a member out, and delete its session."`
		Say       roomSayCommand       `cmd:"" help:"Post a message: as the owner, or inside a member's session as that member."`
		Log       roomLogCommand       `cmd:"" help:"Print the messages and their deliveries, oldest first."`
		Mode      roomModeCommand      `cmd:"" help:"Switch between serial, parallel and claim."`
		Skip      roomSkipCommand      `cmd:"" help:"Interrupt the member whose turn it is, and go on to the next."`
		Cancel    roomCancelCommand    `cmd:"" help:"Interrupt the members, and drop every delivery that is waiting."`
		Artifacts roomArtifactsCommand `cmd:"" help:"List the files that members have written."`
		Rename    roomRenameCommand    `cmd:"" help:"Rename a room."`
		Archive   roomArchiveCommand   `cmd:"" help:"Stop a room's sessions and put them away."`
		Restore   roomRestoreCommand   `cmd:"" help:"Bring an archived room back. A member is resumed by its next message."`
		Rm        roomRmCommand        `cmd:"" help:"Delete a room, its messages and its sessions."`
	} `cmd:"" group:"Rooms:" help:"Run a group chat with several agents."`
}

type roomArgument struct {
	Room string `arg:"" help:"An id, a unique id prefix or a name."`
}

// act makes a call whose reply is a room, and prints that.
func (a roomArgument) act(i *invocation, method, rest string, body any) error {
	return i.printRoom(client.Call[api.Room](i, i.daemon(), method, client.RoomPath(a.Room)+rest, body))
}

func (i *invocation) printRoom(room api.Room, err error) error {
	if err != nil {
		return err
	}
	return i.print(room, describeRooms([]api.Room{room}))
}

// fromHere makes a relative folder absolute, and leaves ~ to the daemon.
func fromHere(folder string) (string, error) {
	if folder == "" || folder == "~" || strings.HasPrefix(folder, "~/") {
		return folder, nil
	}
	return filepath.Abs(folder)
}

type roomLsCommand struct{}

func (roomLsCommand) Run(i *invocation) error {
	rooms, err := client.Call[[]api.Room](i, i.daemon(), http.MethodGet, "/rooms", nil)
	if err != nil {
		return err
	}
	return i.print(rooms, describeRooms(rooms))
}

type roomNewCommand struct {
	Name string `arg:"" help:"The room's name."`
	Root string `placeholder:"DIR" help:"The folder that members start in."`
	Mode string `enum:"serial,parallel,claim" default:"serial" help:"serial, parallel or claim."`
}

func (c roomNewCommand) Run(i *invocation) error {
	root, err := fromHere(c.Root)
	if err != nil {
		return err
	}
	return i.printRoom(client.Call[api.Room](i, i.daemon(), http.MethodPost, "/rooms", api.NewRoom{Name: c.Name, Root: root, Mode: api.RoomMode(c.Mode)}))
}

type roomAddCommand struct {
	roomArgument
	Agent    string `arg:"" help:"claude, codex, another agent with a chat, or a profile of one."`
	Name     string `placeholder:"TEXT" help:"What to mention it by. The default is the agent's id."`
	Host     string `placeholder:"ID" help:"A host from hosts.json. The default is this computer."`
	Cwd      string `placeholder:"DIR" help:"The folder to work in. The default is the room's root."`
	Worktree bool   `help:"Work in a new git worktree and branch of the folder's repository."`
}

func (c roomAddCommand) Run(i *invocation) (err error) {
	if c.Host == "" || c.Host == api.LocalHost {
		if c.Cwd, err = fromHere(c.Cwd); err != nil {
			return err
		}
	}
	member, err := client.Call[api.RoomMember](i, i.daemon(), http.MethodPost, client.RoomPath(c.Room)+"/members",
		api.NewRoomMember{Name: c.Name, Agent: c.Agent, Host: c.Host, Cwd: c.Cwd, Worktree: c.Worktree})
	if err != nil {
		return err
	}
	return i.print(member, fmt.Sprintf("@%s joined, in session %.8s.", member.Name, member.Session))
}

type roomRemoveCommand struct {
	roomArgument
	Member string `arg:"" help:"The member's name."`
}

func (c roomRemoveCommand) Run(i *invocation) error {
	if _, err := client.Call[struct{}](i, i.daemon(), http.MethodDelete, client.RoomPath(c.Room)+"/members/"+url.PathEscape(c.Member), nil); err != nil {
		return err
	}
	return i.print(map[string]string{"name": c.Member}, "Removed "+c.Member+".")
}

type roomModeCommand struct {
	roomArgument
	Mode string `arg:"" enum:"serial,parallel,claim" help:"serial, parallel or claim."`
}

func (c roomModeCommand) Run(i *invocation) error {
	return c.act(i, http.MethodPatch, "", api.RoomChange{Mode: new(api.RoomMode(c.Mode))})
}

type roomStopArguments struct {
	roomArgument
	Member  string `placeholder:"NAME" help:"Only this member."`
	Message int64  `placeholder:"N" help:"Only this message, by its number in the log."`
}

type roomSkipCommand struct{ roomStopArguments }

func (c roomSkipCommand) Run(i *invocation) error {
	return c.act(i, http.MethodPost, "/skip", api.RoomStop{Member: c.Member, Message: c.Message})
}

type roomCancelCommand struct{ roomStopArguments }

func (c roomCancelCommand) Run(i *invocation) error {
	return c.act(i, http.MethodPost, "/cancel", api.RoomStop{Member: c.Member, Message: c.Message})
}

type roomRenameCommand struct {
	roomArgument
	Name string `arg:"" help:"The new name."`
}

func (c roomRenameCommand) Run(i *invocation) error {
	return c.act(i, http.MethodPatch, "", api.RoomChange{Name: &c.Name})
}

type roomArchiveCommand struct{ roomArgument }

func (c roomArchiveCommand) Run(i *invocation) error {
	return c.act(i, http.MethodPatch, "", api.RoomChange{Archived: new(true)})
}

type roomRestoreCommand struct{ roomArgument }

func (c roomRestoreCommand) Run(i *invocation) error {
	return c.act(i, http.MethodPatch, "", api.RoomChange{Archived: new(false)})
}

type roomRmCommand struct {
	roomArgument
	Yes bool `help:"Confirm it. Without this, nothing is deleted."`
}

func (c roomRmCommand) Run(i *invocation) error {
	if err := refuseInsideSession(); err != nil {
		return err
	}
	room, err := client.Call[api.Room](i, i.daemon(), http.MethodGet, client.RoomPath(c.Room), nil)
	if err != nil {
		return err
	}
	if !c.Yes {
		return fmt.Errorf("this deletes %q, its messages and its members' sessions (%s); to do that, add --yes", room.Name, memberNames(room))
	}
	if _, err := client.Call[struct{}](i, i.daemon(), http.MethodDelete, client.RoomPath(room.ID), nil); err != nil {
		return err
	}
	return i.print(map[string]string{"id": room.ID}, "Deleted "+room.Name+".")
}
