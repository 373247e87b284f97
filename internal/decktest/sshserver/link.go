package sshserver

import (
	"io"
	"net"
	"os/exec"
	"sync"
	"time"
)

// Link is the network between a client and the server.
type Link struct {
	listener net.Listener
	sshd     func() *exec.Cmd
	workers  sync.WaitGroup

	mu          sync.Mutex
	changed     *sync.Cond
	cut, hung   bool
	open        map[net.Conn]bool
	connections int
	held        int
}

func listen(sshd func() *exec.Cmd) (*Link, error) {
	listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	if err != nil {
		return nil, err
	}
	l := &Link{listener: listener, sshd: sshd, open: map[net.Conn]bool{}}
	l.changed = sync.NewCond(&l.mu)
	l.workers.Go(func() {
		for {
			conn, err := listener.Accept()
			if err != nil {
				return
			}
			l.workers.Go(func() { l.serve(conn) })
		}
	})
	return l, nil
}

// Cut closes every connection, and each new one, until Restore. Bytes that were held up are lost.
func (l *Link) Cut() { l.set(true, false) }

// Hang holds up every byte, and closes nothing, until Restore delivers them.
func (l *Link) Hang() { l.set(false, true) }

// Restore mends the link.
func (l *Link) Restore() { l.set(false, false) }

// Connections counts those that have been let through to the server.
func (l *Link) Connections() int {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.connections
}

// Holding reports whether a hung link has met any bytes.
func (l *Link) Holding() bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.held > 0
}

func (l *Link) set(cut, hung bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.cut, l.hung = cut, hung; cut {
		for conn := range l.open {
			_ = conn.Close()
		}
		clear(l.open)
	}
	l.changed.Broadcast()
}

func (l *Link) close() {
	_ = l.listener.Close()
	l.Cut()
	l.workers.Wait()
}

func (l *Link) serve(conn net.Conn) {
	defer conn.Close()
	l.mu.Lock()
	cut := l.cut
	if !cut {
		l.open[conn] = true
		l.connections++
	}
	l.mu.Unlock()
	if cut {
		return
	}
	sshd := l.sshd()
	sshd.Stdout, sshd.WaitDelay = gate{l, conn, conn}, time.Second
	input, err := sshd.StdinPipe()
	if err != nil || sshd.Start() != nil {
		return
	}
	l.workers.Go(func() {
		_, _ = io.Copy(gate{l, conn, input}, conn)
		_ = input.Close()
	})
	_ = sshd.Wait() // a connection that was cut is a failure to sshd
}

// gate passes on one direction of a connection, while the link lets it.
type gate struct {
	link *Link
	conn net.Conn
	to   io.Writer
}

func (g gate) Write(p []byte) (int, error) {
	l := g.link
	l.mu.Lock()
	for l.held++; l.hung && l.open[g.conn]; {
		l.changed.Wait()
	}
	l.held--
	open := l.open[g.conn]
	l.mu.Unlock()
	if !open {
		return 0, net.ErrClosed
	}
	return g.to.Write(p)
}
