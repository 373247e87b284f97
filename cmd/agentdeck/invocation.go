package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/agentdeck/agentdeck/internal/agent"
	"github.com/agentdeck/agentdeck/internal/api"
	"github.com/agentdeck/agentdeck/internal/client"
	"github.com/agentdeck/agentdeck/internal/config"
)

// invocation is what every command gets.
type invocation struct {
	context.Context
	dataDir string
	json    bool
}

// sessionArgument is the first argument of a command that acts on a session.
type sessionArgument struct {
	Session string `arg:"" help:"An id, a unique id prefix or a name."`
}

// sessionToken is empty in the owner's own terminal. Inside a session that has lost its token it is a wrong one,
// so that the caller is refused rather than taken for the owner.
func sessionToken() string {
	if token := os.Getenv(config.TokenVariable); token != "" {
		return token
	}
	return os.Getenv(config.SessionVariable)
}

func refuseInsideSession() error {
	if sessionToken() != "" {
		return errors.New("only the owner may do that, and this call came from inside an agent's session")
	}
	return nil
}

func (i *invocation) daemon() *client.Client { return client.New(i.dataDir, sessionToken()) }

// print writes value as JSON, or else text, in which an agent's words can't act on the terminal.
func (i *invocation) print(value any, text string) error {
	if i.json {
		encoder := json.NewEncoder(os.Stdout)
		encoder.SetEscapeHTML(false)
		return encoder.Encode(value)
	}
	if text = strings.TrimRight(agent.Clean(text), "\n"); text == "" {
		return nil
	}
	_, err := fmt.Println(text)
	return err
}

func (i *invocation) printSession(session api.Session, err error) error {
	if err != nil {
		return err
	}
	return i.print(session, describeSessions([]api.Session{session}))
}
