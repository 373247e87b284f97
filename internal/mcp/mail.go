package mcp

import (
	"context"
	"net/http"
	"net/url"

	"github.com/agentdeck/agentdeck/internal/agent"
	"github.com/agentdeck/agentdeck/internal/api"
	"github.com/agentdeck/agentdeck/internal/client"
)

func mailTools() []tool {
	return []tool{
		newTool("list_agent_deck_sessions", "List the other Agent Deck sessions that can be sent a message.", listSessions).withoutPrompt(),
		newTool("send_agent_deck_message",
			"Send a message to another Agent Deck session. Any reply arrives by itself later, so end your turn rather than wait or poll.",
			sendMessage).withoutPrompt(),
		newTool("receive_agent_deck_messages",
			"Fetch messages that have not reached you by themselves. This is a fallback. Acknowledge each one, or it is delivered again.",
			receiveMessages).withoutPrompt(),
		newTool("acknowledge_agent_deck_message", "Confirm that you have read a message, so that it is not delivered again.",
			acknowledgeMessage).withoutPrompt(),
	}
}

type sessionList struct {
	Sessions []api.Peer `json:"sessions"`
}

func listSessions(ctx context.Context, daemon *client.Client, _ struct{}) (sessionList, error) {
	peers, err := client.Call[[]api.Peer](ctx, daemon, http.MethodGet, "/mail/peers", nil)
	return sessionList{peers}, err
}

type newMessage struct {
	To   string `json:"to" jsonschema:"the session's id, a unique start of it, or its name"`
	Text string `json:"text" jsonschema:"the message; the receiver sees nothing else of your conversation"`
}

type sentMessage struct {
	ID    string        `json:"id"`
	State api.MailState `json:"state"`
	Note  string        `json:"note,omitempty"`
}

func sendMessage(ctx context.Context, daemon *client.Client, in newMessage) (sentMessage, error) {
	mail, err := client.Call[api.Mail](ctx, daemon, http.MethodPost, "/mail", api.NewMail(in))
	return sentMessage{ID: mail.ID, State: mail.State, Note: mail.Note}, err
}

type receivedMessage struct {
	ID   string `json:"id"`
	From string `json:"from"`
	Text string `json:"text"`
}

type messageList struct {
	Messages []receivedMessage `json:"messages"`
}

func receiveMessages(ctx context.Context, daemon *client.Client, _ struct{}) (messageList, error) {
	waiting, err := client.Call[[]api.Mail](ctx, daemon, http.MethodGet, "/mail/waiting", nil)
	list := messageList{Messages: []receivedMessage{}}
	for _, mail := range waiting {
		list.Messages = append(list.Messages, receivedMessage{ID: mail.ID, From: mail.From, Text: agent.WrapMail(mail)})
	}
	return list, err
}

type messageID struct {
	ID string `json:"id" jsonschema:"the message's id"`
}

func acknowledgeMessage(ctx context.Context, daemon *client.Client, in messageID) (sentMessage, error) {
	_, err := client.Call[struct{}](ctx, daemon, http.MethodPost, "/mail/"+url.PathEscape(in.ID)+"/acknowledge", nil)
	return sentMessage{ID: in.ID, State: api.MailDelivered}, err
}
