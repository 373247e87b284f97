package mcp

import (
	"context"

	"github.com/agentdeck/agentdeck/internal/api"
	"github.com/agentdeck/agentdeck/internal/client"
)

func roomTools() []tool {
	return []tool{
		// Unprompted, since a member's plain answer is posted and routed in just the same way.
		newTool("say_in_agent_deck_room", "Post to the room that this session is a member of. Your answer to the present message is then not posted for you.",
			sayInRoom).withoutPrompt(),
	}
}

type roomWords struct {
	Text string   `json:"text" jsonschema:"the message; @name or @all in it makes those members act on it"`
	To   []string `json:"to,omitempty" jsonschema:"members' names, or all, in place of the mentions in the text"`
}

type roomReceipt struct {
	Outcome string `json:"outcome"`
}

func sayInRoom(ctx context.Context, daemon *client.Client, words roomWords) (roomReceipt, error) {
	room, err := daemon.OwnRoom(ctx)
	if err != nil {
		return roomReceipt{}, err
	}
	posted, err := daemon.Say(ctx, room, api.NewRoomMessage{Text: words.Text, To: words.To})
	return roomReceipt{Outcome: client.DescribePosting(posted)}, err
}
