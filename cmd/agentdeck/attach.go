package main

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"syscall"

	"github.com/creack/pty"
	"golang.org/x/term"
)

// detachKey is Ctrl+]. Our tmux sessions have no prefix key, so this command watches for its own.
const detachKey = 0x1d

type attachCommand struct{ sessionArgument }

func (c attachCommand) Run(i *invocation) error {
	attach, err := i.daemon().AttachCommand(i, c.Session)
	if err != nil {
		return err
	}
	size, err := pty.GetsizeFull(os.Stdin)
	if err != nil {
		return errors.New("attach needs a terminal; use `agentdeck screen` in a script")
	}
	fmt.Println("Attaching. Ctrl+] detaches.")
	client := exec.CommandContext(i, attach.Argv[0], attach.Argv[1:]...) //nolint:gosec // the owner's own daemon names tmux
	client.Env = append(os.Environ(), attach.Env...)
	// Asked to end, tmux puts the terminal back as it found it.
	client.Cancel = func() error { return client.Process.Signal(syscall.SIGTERM) }
	terminal, err := pty.StartWithSize(client, size)
	if err != nil {
		return err
	}
	defer terminal.Close()
	cooked, err := term.MakeRaw(int(os.Stdin.Fd()))
	if err != nil {
		return err
	}
	defer term.Restore(int(os.Stdin.Fd()), cooked) //nolint:errcheck // there is nothing left to do about it

	resized := make(chan os.Signal, 1)
	signal.Notify(resized, syscall.SIGWINCH)
	go func() {
		for range resized {
			_ = pty.InheritSize(os.Stdin, terminal)
		}
	}()
	go func() {
		copyUntilDetach(terminal, os.Stdin)
		_ = client.Cancel()
	}()
	_, _ = io.Copy(os.Stdout, terminal) // its end is an error on Linux
	_ = client.Wait()                   // and so is detaching
	return nil
}

func copyUntilDetach(to io.Writer, from io.Reader) {
	buffer := make([]byte, 4096)
	for {
		n, err := from.Read(buffer)
		keys, _, detach := bytes.Cut(buffer[:n], []byte{detachKey})
		// With extended keys on, the terminal spells it out.
		detach = detach || bytes.Equal(keys, []byte("\x1b[27;5;93~")) || bytes.Equal(keys, []byte("\x1b[93;5u"))
		if err != nil || detach {
			return
		}
		if _, err := to.Write(keys); err != nil {
			return
		}
	}
}
