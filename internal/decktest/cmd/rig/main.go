// Command rig gives browser tests and the demo their scratch machines.
package main

import (
	"encoding/json"
	"errors"
	"io"
	"log"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"syscall"

	"github.com/agentdeck/agentdeck/internal/decktest"
	"github.com/agentdeck/agentdeck/internal/decktest/devtunnel"
)

const usage = `usage:
  rig isolate COMMAND...   run COMMAND with only a loopback network, where the system allows it
  rig machine              print a scratch machine as JSON, and remove it when stdin closes
  rig host                 likewise a machine behind sshd; the lines "cut" and "restore" on stdin work its link
  rig demo AGENTDECK       serve a scratch machine with that binary until interrupted`

func main() {
	// A machine's devtunnel is a link to this program, in the folder that holds its state.
	if filepath.Base(os.Args[0]) == "devtunnel" {
		os.Exit(devtunnel.Main(filepath.Dir(os.Args[0]), os.Args[1:], os.Stdout, os.Stderr))
	}
	log.SetFlags(0)
	var err error
	switch args := os.Args[1:]; {
	case len(args) > 1 && args[0] == "isolate":
		err = isolate(args[1:])
	case len(args) == 1 && args[0] == "machine":
		err = machine()
	case len(args) == 1 && args[0] == "host":
		err = host()
	case len(args) == 2 && args[0] == "demo":
		err = demo(args[1])
	default:
		err = errors.New(usage)
	}
	if err != nil {
		log.Fatal(err)
	}
}

func isolate(argv []string) error {
	decktest.Isolate()
	program, err := exec.LookPath(argv[0])
	if err != nil {
		return err
	}
	return syscall.Exec(program, argv, os.Environ())
}

func machine() error {
	// The parent's exit closes stdin, so outliving its Ctrl-C is what lets this clean up.
	signal.Ignore(os.Interrupt, syscall.SIGPIPE)
	m, err := decktest.NewMachine()
	if err != nil {
		return err
	}
	err = addStandIns(m)
	if err == nil {
		err = json.NewEncoder(os.Stdout).Encode(m)
	}
	if err == nil {
		_, err = io.Copy(io.Discard, os.Stdin)
	}
	return errors.Join(err, m.Close())
}

func addStandIns(m *decktest.Machine) error {
	self, err := os.Executable()
	if err == nil {
		_, err = m.StartInternet()
	}
	if err == nil {
		_, err = m.InstallDevtunnel(self)
	}
	return err
}
