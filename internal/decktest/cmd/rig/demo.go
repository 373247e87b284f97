package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/signal"
	"path/filepath"
	"sync"
	"syscall"
	"time"

	"github.com/agentdeck/agentdeck/internal/decktest"
	"github.com/agentdeck/agentdeck/internal/decktest/model"
)

// The demo runs inside a network namespace, where a browser can't reach it. So this process first listens outside,
// and passes each connection to its isolated copy through a Unix socket.
const (
	bridgeVariable = "DECKTEST_BRIDGE"
	portVariable   = "DECKTEST_PORT"
)

func demo(binary string) error {
	var outside net.Listener
	if os.Getenv(bridgeVariable) == "" {
		var err error
		if outside, err = bridgeOutside(); err != nil {
			return err
		}
	}
	decktest.Isolate()
	socket, port := os.Getenv(bridgeVariable), os.Getenv(portVariable)
	defer os.RemoveAll(filepath.Dir(socket))
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()

	m, err := decktest.NewMachine()
	if err != nil {
		return err
	}
	m.Env["AGENT_DECK_PORT"] = port
	if outside == nil {
		inside, err := net.Listen("unix", socket)
		if err != nil {
			return errors.Join(err, m.Close())
		}
		go forward(inside, "tcp", "127.0.0.1:"+port)
	} else {
		// With no namespace the daemon takes the port itself.
		_ = outside.Close()
	}
	return errors.Join(serveDemo(ctx, m, binary), m.Close())
}

func bridgeOutside() (net.Listener, error) {
	outside, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	dir, err := os.MkdirTemp("/tmp", "deck")
	if err != nil {
		return nil, err
	}
	_, port, _ := net.SplitHostPort(outside.Addr().String())
	socket := filepath.Join(dir, "bridge")
	go forward(outside, "unix", socket)
	return outside, errors.Join(os.Setenv(bridgeVariable, socket), os.Setenv(portVariable, port))
}

func forward(listener net.Listener, network, address string) {
	for {
		near, err := listener.Accept()
		if err != nil {
			return
		}
		go func() {
			defer near.Close()
			far, err := net.Dial(network, address)
			if err != nil {
				return
			}
			var copying sync.WaitGroup
			copying.Go(func() { _, _ = io.Copy(far, near); _ = far.Close() })
			_, _ = io.Copy(near, far)
			_ = near.Close()
			copying.Wait()
		}()
	}
}

func serveDemo(ctx context.Context, m *decktest.Machine, binary string) error {
	binary, err := filepath.Abs(binary)
	if err != nil {
		return err
	}
	daemon := m.Command(binary, "serve")
	daemon.Stdout, daemon.Stderr = os.Stdout, os.Stderr
	if err := daemon.Start(); err != nil {
		return err
	}
	ended := make(chan error, 1)
	go func() { ended <- daemon.Wait() }()
	for m.Command(binary, "status").Run() != nil {
		select {
		case err := <-ended:
			return err
		case <-time.After(100 * time.Millisecond):
		}
	}
	for agent, prompt := range map[string]string{"claude": "show markdown", "codex": "run: touch hello.txt"} {
		if out, err := m.Command(binary, "new", agent, "--cwd", m.Project, "--prompt", prompt).CombinedOutput(); err != nil {
			fmt.Fprintf(os.Stderr, "%s", out)
		}
	}
	fmt.Printf("\nThis is a demo: the real CLIs, a scripted model, and a scratch home that goes at Ctrl-C.\n"+
		"The model understands these messages, and echoes any other:\n\n%s\n\n", model.Help)
	select {
	case err := <-ended:
		return err
	case <-ctx.Done():
		_ = daemon.Process.Signal(syscall.SIGTERM)
		return <-ended
	}
}
