package web

import (
	"errors"
	"fmt"
	"io/fs"
	"net"
	"os"
	"strconv"
	"syscall"
	"time"

	"github.com/agentdeck/agentdeck/internal/config"
)

// freePortTries allows for a port that is free on 127.0.0.1 and taken on [::1].
const freePortTries = 10

// listener is a way in. The values are bits, so that a route can name several.
type listener uint8

const (
	localListener listener = 1 << iota
	remoteListener
	socketListener

	tcpListeners = localListener | remoteListener
)

// Listen binds every listener, or none. Its errors are sentences for the owner.
func (s *Server) Listen() error {
	if err := s.listen(); err != nil {
		return errors.Join(err, s.Close())
	}
	return nil
}

func (s *Server) listen() (err error) {
	if s.options.Port != 0 && s.options.Port == s.options.RemotePort {
		return fmt.Errorf("the local and remote ports are both %d; change AGENT_DECK_PORT or AGENT_DECK_REMOTE_PORT", s.options.Port)
	}
	if s.bound[localListener], s.port, err = listenLoopback(s.options.Port); err != nil {
		return explainPort(err, s.options.Port, "AGENT_DECK_PORT")
	}
	if s.bound[remoteListener], s.remotePort, err = listenLoopback(s.options.RemotePort); err != nil {
		return explainPort(err, s.options.RemotePort, "AGENT_DECK_REMOTE_PORT")
	}
	socket, err := listenUnix(config.SocketPath(s.options.DataDir))
	if err != nil {
		return err
	}
	s.bound[socketListener] = []net.Listener{socket}
	return nil
}

// Close releases the listeners of a server that will not be run. After Run it does nothing.
func (s *Server) Close() error {
	var failures []error
	for _, sockets := range s.bound {
		for _, socket := range sockets {
			if err := socket.Close(); !errors.Is(err, net.ErrClosed) {
				failures = append(failures, err)
			}
		}
	}
	return errors.Join(failures...)
}

// listenLoopback holds both addresses, or another process could take the traffic meant for "localhost".
func listenLoopback(port int) ([]net.Listener, int, error) {
	for try := 1; ; try++ {
		v4, err := net.ListenTCP("tcp4", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1), Port: port})
		if err != nil {
			return nil, 0, err
		}
		got := v4.Addr().(*net.TCPAddr).Port
		v6, err := net.Listen("tcp6", net.JoinHostPort("::1", strconv.Itoa(got)))
		switch {
		case err == nil:
			return []net.Listener{v4, v6}, got, nil
		case errors.Is(err, syscall.EADDRNOTAVAIL), errors.Is(err, syscall.EAFNOSUPPORT), errors.Is(err, syscall.EPROTONOSUPPORT):
			return []net.Listener{v4}, got, nil // this computer has no IPv6
		}
		if err = errors.Join(err, v4.Close()); port != 0 || try == freePortTries {
			return nil, 0, err
		}
	}
}

func explainPort(err error, port int, setting string) error {
	if errors.Is(err, syscall.EADDRINUSE) {
		return fmt.Errorf("port %d is in use; stop the program that has it or set %s to another port", port, setting)
	}
	return fmt.Errorf("can't listen on port %d (%w); set %s to another port", port, err, setting)
}

func listenUnix(path string) (net.Listener, error) {
	if limit := len(syscall.RawSockaddrUnix{}.Path) - 1; len(path) > limit {
		return nil, fmt.Errorf("the socket path %s has %d bytes and this system allows %d; set AGENT_DECK_DATA_DIR to a shorter path", path, len(path), limit)
	}
	if conn, err := net.DialTimeout("unix", path, time.Second); err == nil {
		return nil, errors.Join(fmt.Errorf("another daemon is listening on %s; stop it or set AGENT_DECK_DATA_DIR", path), conn.Close())
	}
	if err := os.Remove(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("can't replace the old socket (%w); move it away", err)
	}
	// Until the Chmod, the data folder's own mode keeps other users out.
	socket, err := net.Listen("unix", path)
	if err != nil {
		return nil, fmt.Errorf("can't make the socket (%w); set AGENT_DECK_DATA_DIR to a folder on a local disk", err)
	}
	if err := os.Chmod(path, 0o600); err != nil {
		return nil, errors.Join(err, socket.Close())
	}
	return socket, nil
}
