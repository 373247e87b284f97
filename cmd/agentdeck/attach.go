package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"syscall"
	"time"

	"github.com/creack/pty"
	"golang.org/x/term"

	"github.com/agentdeck/agentdeck/internal/api"
	"github.com/agentdeck/agentdeck/internal/console"
)

// sshFailed is ssh's own exit status, where any other is the remote tmux's.
const sshFailed = 255

type attachCommand struct {
	Session string `arg:"" optional:"" help:"An id, a unique id prefix or a name. Without one, the sessions are offered."`
}

func (c attachCommand) Run(i *invocation) error {
	if err := refuseInsideSession(); err != nil {
		return err
	}
	cooked, err := term.MakeRaw(int(os.Stdin.Fd()))
	if err != nil {
		return errors.New("attach needs a terminal; use `agentdeck screen` in a script")
	}
	defer term.Restore(int(os.Stdin.Fd()), cooked) //nolint:errcheck // there is nothing left to do about it
	for c.Session == "" {
		sessions, err := i.daemon().Sessions(i)
		if err != nil {
			return err
		}
		desk := struct {
			io.Reader
			io.Writer
		}{os.Stdin, os.Stdout}
		if c.Session, err = console.Choose(desk, console.Running(sessions)); err != nil {
			return nil //nolint:nilerr // the owner has left
		}
	}
	session, err := i.daemon().Session(i, c.Session)
	if err != nil {
		return err
	}
	fmt.Print("Attaching. " + console.DetachHint + "\r\n")
	return stayAttached(i, session.ID, readKeys(os.Stdin))
}

// readKeys delivers what is typed, and closes at the detach key.
func readKeys(from io.Reader) <-chan []byte {
	typed := make(chan []byte)
	go func() {
		defer close(typed)
		for {
			buffer := make([]byte, 4096)
			n, err := from.Read(buffer)
			keys, detach := console.CutDetach(buffer[:n])
			if err != nil || detach {
				return
			}
			typed <- keys
		}
	}()
	return typed
}

// stayAttached attaches again whenever the link to a remote session's host drops.
func stayAttached(i *invocation, id string, typed <-chan []byte) error {
	for told := false; ; {
		attach, err := i.daemon().AttachCommand(i, id)
		if err == nil {
			if dropped, err := runClient(i, attach, typed); !dropped {
				return err
			}
			told = false
		} else if refusal, ok := errors.AsType[*api.Error](err); !ok || refusal.Code != api.CodeUnavailable {
			return err
		} else if !told {
			fmt.Print("Reconnecting. " + console.Plain(refusal.Message) + " " + console.DetachHint + "\r\n")
			told = true
		}
		// Keys are dropped meanwhile: they would reach a screen that their typist hasn't seen.
		for over, waiting := time.After(time.Second), true; waiting; {
			select {
			case _, open := <-typed:
				if !open {
					return nil
				}
			case <-over:
				waiting = false
			case <-i.Done():
				return nil
			}
		}
	}
}

func runClient(i *invocation, attach api.AttachCommand, typed <-chan []byte) (dropped bool, err error) {
	size, err := pty.GetsizeFull(os.Stdin)
	if err != nil {
		return false, err
	}
	client := exec.CommandContext(i, attach.Argv[0], attach.Argv[1:]...) //nolint:gosec // the owner's own daemon names tmux or ssh
	client.Env = append(os.Environ(), attach.Env...)
	// Asked to end, tmux puts the terminal back as it found it.
	client.Cancel = func() error { return client.Process.Signal(syscall.SIGTERM) }
	terminal, err := pty.StartWithSize(client, size)
	if err != nil {
		return false, err
	}
	defer terminal.Close()
	resized := make(chan os.Signal, 1)
	signal.Notify(resized, syscall.SIGWINCH)
	defer signal.Stop(resized)
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		_, _ = io.Copy(os.Stdout, terminal) // its end is an error on Linux
		_ = client.Wait()                   // and so is detaching
	}()
	for {
		select {
		case <-resized:
			_ = pty.InheritSize(os.Stdin, terminal)
		case keys, open := <-typed:
			if open {
				_, _ = terminal.Write(keys) // a client that has ended is seen below
			} else {
				typed, _ = nil, client.Cancel()
			}
		case <-ended:
			if status := client.ProcessState.ExitCode(); status == sshFailed || status < 0 {
				// ssh leaves the terminal as the remote tmux had set it.
				fmt.Print(console.Restore)
				return typed != nil && status == sshFailed, nil
			}
			return false, nil
		}
	}
}
