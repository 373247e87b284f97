// Package sshd is the SSH door: a loopback server that shows the sessions' terminals, and offers nothing else.
package sshd

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"strconv"
	"sync"
	"syscall"
	"time"

	"github.com/gliderlabs/ssh"
	"github.com/google/uuid"
	gossh "golang.org/x/crypto/ssh"

	"github.com/agentdeck/agentdeck/controller/internal/audit"
	"github.com/agentdeck/agentdeck/controller/internal/session"
)

const (
	maxConnections = 32
	loginTimeout   = 30 * time.Second
	// recheckEvery is how soon removing a key ends the connections that it let in.
	recheckEvery = time.Second
)

// Options are all required.
type Options struct {
	Port     int
	DataDir  string
	Sessions *session.Manager
	Audit    *audit.Log
	Log      *slog.Logger
}

// Door is the server.
type Door struct {
	Options
	hostKey   gossh.Signer
	listeners []net.Listener
}

// Listen takes the port on both loopback addresses, so that no other program can answer for localhost.
func Listen(options Options) (*Door, error) {
	hostKey, err := loadHostKey(options.DataDir)
	if err != nil {
		return nil, err
	}
	d := &Door{Options: options, hostKey: hostKey}
	for i, ip := range []net.IP{net.IPv4(127, 0, 0, 1), net.IPv6loopback} {
		listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: ip, Port: options.Port})
		if err == nil {
			d.listeners = append(d.listeners, listener)
		} else if i == 0 || errors.Is(err, syscall.EADDRINUSE) {
			d.Close()
			return nil, fmt.Errorf("the SSH door can't listen on %s; set AGENT_DECK_SSH_PORT to another port: %w",
				net.JoinHostPort(ip.String(), strconv.Itoa(options.Port)), err)
		}
	}
	return d, nil
}

// Close gives the port up.
func (d *Door) Close() {
	for _, listener := range d.listeners {
		_ = listener.Close()
	}
}

// Run serves until ctx ends, and then closes every connection.
func (d *Door) Run(ctx context.Context) error {
	var workers sync.WaitGroup
	places := make(chan struct{}, maxConnections)
	for _, listener := range d.listeners {
		workers.Go(func() {
			for ctx.Err() == nil {
				conn, err := listener.Accept()
				if err != nil {
					// Out of descriptors, or closed.
					wait(ctx, recheckEvery)
					continue
				}
				select {
				case places <- struct{}{}:
					workers.Go(func() {
						defer func() { <-places }()
						d.serve(ctx, conn)
					})
				default:
					_ = conn.Close()
				}
			}
		})
	}
	<-ctx.Done()
	d.Close()
	workers.Wait()
	return nil
}

func wait(ctx context.Context, duration time.Duration) bool {
	select {
	case <-time.After(duration):
		return true
	case <-ctx.Done():
		return false
	}
}

func (d *Door) serve(ctx context.Context, conn net.Conn) {
	ctx, cancel := context.WithCancel(ctx)
	context.AfterFunc(ctx, func() { _ = conn.Close() })
	impatience := time.AfterFunc(loginTimeout, cancel)
	defer impatience.Stop()
	login := uuid.NewString()
	var workers group
	server := &ssh.Server{
		HostSigners: []ssh.Signer{d.hostKey},
		// This also runs for keys that the client never proves that it holds, so it only answers.
		PublicKeyHandler: func(_ ssh.Context, key ssh.PublicKey) bool { return d.admits(key) },
		ServerConfigCallback: func(connection ssh.Context) *gossh.ServerConfig {
			return &gossh.ServerConfig{AuthLogCallback: func(_ gossh.ConnMetadata, _ string, err error) {
				if err == nil {
					impatience.Stop()
					d.record(audit.Entry{Event: audit.LoggedInByKey, Login: login})
					key, _ := connection.Value(ssh.ContextKeyPublicKey).(ssh.PublicKey)
					workers.start(func() {
						defer cancel()
						for key != nil && wait(ctx, recheckEvery) && d.admits(key) { //nolint:revive // waiting is the point
						}
					})
				}
			}}
		},
		ConnectionFailedCallback: func(net.Conn, error) { d.record(audit.Entry{Event: audit.KeyRefused}) },
		// With no other kind of channel or request, nothing can be forwarded.
		ChannelHandlers: map[string]ssh.ChannelHandler{
			"session": func(_ *ssh.Server, peer *gossh.ServerConn, channel gossh.NewChannel, connection ssh.Context) {
				raw := &rawChannel{NewChannel: channel}
				ssh.DefaultSessionHandler(&ssh.Server{Handler: func(s ssh.Session) {
					workers.run(func() { _ = s.Exit(d.welcome(ctx, s, raw.accepted, login)) })
				}}, peer, raw, connection)
			},
		},
	}
	server.HandleConn(conn)
	cancel()
	workers.finish()
}

func (d *Door) record(entry audit.Entry) {
	entry.Via = audit.ViaSSH
	if err := d.Audit.Record(entry); err != nil {
		d.Log.Error("the SSH door's use could not be audited", "error", err)
	}
}

// rawChannel keeps hold of a channel, because the library's own writer turns "\n" into "\r\n",
// which moves the cursor of a full-screen program to the wrong column.
type rawChannel struct {
	gossh.NewChannel
	accepted gossh.Channel
}

func (c *rawChannel) Accept() (channel gossh.Channel, requests <-chan *gossh.Request, err error) {
	c.accepted, requests, err = c.NewChannel.Accept()
	return c.accepted, requests, err
}

// group awaits work on goroutines that the library starts, and lets none begin afterwards.
type group struct {
	mu       sync.RWMutex
	finished bool
}

func (g *group) run(work func()) {
	g.mu.RLock()
	defer g.mu.RUnlock()
	if !g.finished {
		work()
	}
}

func (g *group) start(work func()) { go g.run(work) }

func (g *group) finish() {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.finished = true
}
