package main

import (
	"errors"
	"io"
	"net"
	"os"
	"path/filepath"
	"sync"
)

// The demo runs inside a network namespace, where a browser can't reach it. So this process first listens outside,
// and passes each connection to its isolated copy through a Unix socket.
const (
	bridgeVariable = "DECKTEST_BRIDGE"
	portVariable   = "DECKTEST_PORT"
)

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
