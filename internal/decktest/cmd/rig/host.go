package main

import (
	"bufio"
	"encoding/json"
	"errors"
	"os"
	"os/signal"
	"syscall"

	"github.com/agentdeck/agentdeck/internal/decktest/sshserver"
)

func host() error {
	// As for a machine, stdin's end is the cue to clean up.
	signal.Ignore(os.Interrupt, syscall.SIGPIPE)
	server, err := sshserver.New()
	if err != nil {
		return err
	}
	err = json.NewEncoder(os.Stdout).Encode(map[string]any{"home": server.Home, "project": server.Project, "ssh": server.SSH()})
	for orders := bufio.NewScanner(os.Stdin); err == nil && orders.Scan(); {
		switch orders.Text() {
		case "cut":
			server.Cut()
		case "restore":
			server.Restore()
		default:
			return errors.Join(errors.New(usage), server.Close())
		}
		_, err = os.Stdout.WriteString("done\n")
	}
	return errors.Join(err, server.Close())
}
