// Package web serves the API and the app on three listeners. Trust comes from the listener, never from a header.
package web

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"sync"
	"time"

	"golang.org/x/net/netutil"
	"golang.org/x/sync/errgroup"

	"github.com/agentdeck/agentdeck/auth"
	"github.com/agentdeck/agentdeck/controller/internal/audit"
)

const (
	headerTimeout  = 10 * time.Second
	keepAliveLimit = 2 * time.Minute
	maxHeaderBytes = 64 << 10
	shutdownGrace  = 3 * time.Second
	// maxRemoteConnections keeps strangers from using up the file descriptors that local use needs. More wait.
	maxRemoteConnections = 256
)

// Options configure a Server. Auth, Audit and DataDir are required.
type Options struct {
	// Auth's Run is called by the server's.
	Auth  *auth.Manager
	Audit *audit.Log
	Log   *slog.Logger
	// DataDir holds the Unix socket.
	DataDir string
	// Port and RemotePort are the loopback ports of the two TCP listeners. 0 picks a free one.
	Port, RemotePort int
	// App answers every GET outside the API, with no login.
	App       http.Handler
	Resources []Resource
	// SessionOfToken names the session that a bearer token on the Unix socket belongs to.
	SessionOfToken func(token string) (id string, ok bool)
	// PublicOrigin is asked on every remote request for the tunnel's https address.
	// While it is nil or returns "", the remote listener refuses everything.
	PublicOrigin func() string
	// OnRevoke is called when the owner has ended logins, with a test for their ids. Expiry and logging in afresh don't count.
	OnRevoke func(revoked func(login string) bool) error
}

// Server is the daemon's HTTP side. Call Listen, and then Run or Close.
type Server struct {
	options Options
	log     *slog.Logger
	run     string

	// Listen sets these, and nothing changes them afterwards.
	bound            map[listener][]net.Listener
	port, remotePort int

	// stopping is closed, under mu, when the server begins to shut down.
	stopping chan struct{}
	mu       sync.Mutex
	handlers sync.WaitGroup
}

// New returns a server that has bound nothing yet.
func New(options Options) *Server {
	return &Server{
		options:  options,
		log:      cmp.Or(options.Log, slog.Default()),
		run:      rand.Text(),
		bound:    map[listener][]net.Listener{},
		stopping: make(chan struct{}),
	}
}

// URL is the local listener's address. It is known once Listen has returned.
func (s *Server) URL() string { return fmt.Sprintf("http://localhost:%d", s.port) }

// RemotePort is the port for a tunnel to point at. It is known once Listen has returned.
func (s *Server) RemotePort() int { return s.remotePort }

// Run serves until ctx ends. When it returns, the listeners are closed and every handler has finished.
func (s *Server) Run(ctx context.Context) error {
	if len(s.bound) == 0 {
		return errors.New("the web server was run before it listened")
	}
	// Requests outlive ctx by shutdownGrace, so that a reply on its way is not cut off.
	requests, abandon := context.WithCancel(context.WithoutCancel(ctx))
	defer abandon()
	group, ctx := errgroup.WithContext(ctx)
	var servers []*http.Server
	for kind, sockets := range s.bound {
		server := &http.Server{
			Handler:           s.tracked(s.router(kind)),
			BaseContext:       func(net.Listener) context.Context { return requests },
			ReadHeaderTimeout: headerTimeout,
			IdleTimeout:       keepAliveLimit,
			MaxHeaderBytes:    maxHeaderBytes,
			ErrorLog:          slog.NewLogLogger(s.log.Handler(), slog.LevelWarn),
		}
		servers = append(servers, server)
		for _, socket := range sockets {
			if kind == remoteListener {
				socket = netutil.LimitListener(socket, maxRemoteConnections)
			}
			group.Go(func() error {
				if err := server.Serve(socket); !errors.Is(err, http.ErrServerClosed) {
					return fmt.Errorf("serve %s: %w", socket.Addr(), err)
				}
				return nil
			})
		}
	}
	group.Go(func() error { return s.options.Auth.Run(ctx) })

	<-ctx.Done()
	s.mu.Lock()
	close(s.stopping)
	s.mu.Unlock()
	shutDown(requests, servers)
	abandon()
	s.handlers.Wait()
	return group.Wait()
}

func shutDown(ctx context.Context, servers []*http.Server) {
	ctx, cancel := context.WithTimeout(ctx, shutdownGrace)
	defer cancel()
	var all sync.WaitGroup
	for _, server := range servers {
		all.Go(func() {
			if server.Shutdown(ctx) != nil {
				_ = server.Close() // it can fail only on the listeners, which Shutdown has closed
			}
		})
	}
	all.Wait()
}

// tracked lets Run await handlers, since http.Server.Shutdown forgets those that have upgraded.
func (s *Server) tracked(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !s.admit() {
			panic(http.ErrAbortHandler)
		}
		defer s.handlers.Done()
		next.ServeHTTP(w, r)
	})
}

func (s *Server) admit() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	select {
	case <-s.stopping:
		return false
	default:
		s.handlers.Add(1)
		return true
	}
}
