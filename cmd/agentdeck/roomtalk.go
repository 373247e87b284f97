package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"strings"
	"text/tabwriter"
	"unicode/utf8"

	"github.com/agentdeck/agentdeck/internal/api"
	"github.com/agentdeck/agentdeck/internal/client"
)

// ownRoomArgument may be left out inside a member's session.
type ownRoomArgument struct {
	Room string `arg:"" optional:"" help:"An id, a unique id prefix or a name. A member can leave it out."`
}

func (a ownRoomArgument) resolve(i *invocation) (string, error) {
	if a.Room != "" {
		return a.Room, nil
	}
	return i.daemon().OwnRoom(i)
}

type roomSayCommand struct {
	ownRoomArgument
	Text *string  `arg:"" optional:"" help:"The message, or - to read it from stdin. Put -- before one that starts with a dash."`
	To   []string `placeholder:"NAME" help:"Deliver it to these members, or to all, whatever it mentions."`
	ID   string   `placeholder:"ID" help:"Makes the call safe to repeat: a message with the same id is posted only once."`
}

func (c roomSayCommand) Run(i *invocation) error {
	if c.Text == nil {
		c.Text, c.Room = new(c.Room), ""
	}
	room, err := c.resolve(i)
	if err != nil {
		return err
	}
	text := *c.Text
	if text == "-" {
		read, err := io.ReadAll(io.LimitReader(os.Stdin, api.MaxRoomMessageBytes+1))
		if err != nil {
			return err
		}
		text = string(read)
	}
	if len(text) > api.MaxRoomMessageBytes {
		return fmt.Errorf("a room's message can have at most %d bytes; put longer text in a file and name that", api.MaxRoomMessageBytes)
	}
	if !utf8.ValidString(text) {
		return errors.New("the message isn't UTF-8; convert it first")
	}
	posted, err := i.daemon().Say(i, room, api.NewRoomMessage{ID: c.ID, Text: strings.TrimPrefix(text, "\ufeff"), To: c.To})
	if err != nil {
		return err
	}
	return i.print(posted, client.DescribePosting(posted))
}

type roomLogCommand struct {
	ownRoomArgument
	tailFlag
}

func (c roomLogCommand) Run(i *invocation) error {
	limit, err := c.limit()
	if err != nil {
		return err
	}
	room, err := c.resolve(i)
	if err != nil {
		return err
	}
	messages, err := i.daemon().RoomMessages(i, room, limit)
	if err != nil {
		return err
	}
	var text strings.Builder
	for _, message := range messages {
		// Indented, so that no line of a message can pass for another speaker's, or for a delivery.
		fmt.Fprintf(&text, "%d %s: %s\n", message.Number, cmp.Or(message.From, string(message.Speaker)), strings.ReplaceAll(message.Text, "\n", "\n    "))
		for _, d := range message.Deliveries {
			if d.Step != api.StepAnswer {
				d.Member += " (" + string(d.Step) + ")"
			}
			if d.Reason != "" {
				d.Reason = ". " + strings.Join(strings.Fields(d.Reason), " ")
			}
			fmt.Fprintf(&text, "  → %s: %s%s\n", d.Member, d.State, d.Reason)
		}
	}
	return i.print(messages, cmp.Or(text.String(), "No messages."))
}

type roomArtifactsCommand struct{ ownRoomArgument }

func (c roomArtifactsCommand) Run(i *invocation) error {
	room, err := c.resolve(i)
	if err != nil {
		return err
	}
	artifacts, err := client.Call[[]api.Artifact](i, i.daemon(), http.MethodGet, client.RoomPath(room)+"/artifacts", nil)
	if err != nil {
		return err
	}
	var text strings.Builder
	for _, file := range artifacts {
		if file.Host != api.LocalHost {
			file.Path = file.Host + ":" + file.Path
		}
		fmt.Fprintf(&text, "%s (%s)\n", strings.ReplaceAll(file.Path, "\n", " "), strings.Join(file.Authors, ", "))
	}
	return i.print(artifacts, cmp.Or(text.String(), "The members have written no files yet."))
}

func describeRooms(rooms []api.Room) string {
	if len(rooms) == 0 {
		return "No rooms. Make one with: agentdeck room new NAME --root ."
	}
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	_, _ = fmt.Fprintln(table, "ID\tMODE\tSTATE\tNAME\tMEMBERS")
	for _, room := range rooms {
		state := "idle"
		switch {
		case room.Archived:
			state = "archived"
		case room.Backlog > 0:
			state = "working"
		case room.Paused:
			state = "paused"
		}
		_, _ = fmt.Fprintf(table, "%.8s\t%s\t%s\t%s\t%s\n", room.ID, room.Mode, state, room.Name, memberNames(room))
	}
	_ = table.Flush() // it writes to memory
	return text.String()
}

func memberNames(room api.Room) string {
	var names []string
	for _, member := range room.Members {
		names = append(names, member.Name)
	}
	return cmp.Or(strings.Join(names, ", "), "none")
}
