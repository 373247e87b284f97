package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"unicode/utf8"

	"github.com/agentdeck/agentdeck/internal/api"
)

type sendCommand struct {
	sessionArgument
	Text string `arg:"" help:"The message, or - to read it from stdin. Put -- before one that starts with a dash."`
	ID   string `placeholder:"ID" help:"Makes the call safe to repeat: a message with the same id is typed only once."`
}

func (c sendCommand) Run(i *invocation) error {
	if c.Text == "-" {
		text, err := io.ReadAll(io.LimitReader(os.Stdin, api.MaxMessageBytes+1))
		if err != nil {
			return err
		}
		c.Text = string(text)
	}
	if len(c.Text) > api.MaxMessageBytes {
		return fmt.Errorf("a message can have at most %d bytes; put longer text in a file and name that", api.MaxMessageBytes)
	}
	if !utf8.ValidString(c.Text) {
		return errors.New("the message isn't UTF-8; convert it first")
	}
	delivery, err := i.daemon().Send(i, c.Session, api.NewMessage{ID: c.ID, Text: strings.TrimPrefix(c.Text, "\ufeff")})
	if refusal, ok := errors.AsType[*api.Error](err); ok && refusal.Code == api.CodeExited {
		return fmt.Errorf("this session has ended; run `agentdeck resume %q`, then send it again", c.Session)
	}
	if err != nil {
		return err
	}
	return i.print(delivery, string(delivery.State))
}
