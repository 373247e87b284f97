package tunnel

import (
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"regexp"
	"time"
)

// Options configure a Supervisor. Only Port is required.
type Options struct {
	// Port is the loopback port to publish. Listen on it before Run, and until Run has returned.
	Port int
	// Program is the name or path of the devtunnel CLI. The default is "devtunnel".
	Program string
	// ID names an existing tunnel to use. If it is empty, the Supervisor creates one and keeps it in Memory.
	ID string
	// Private lets only the tunnel's owner through the relay. Otherwise anyone with the URL reaches Port.
	Private bool

	// Memory is the last value that Remember was given, or nil at first.
	Memory []byte
	// Remember stores a small JSON value, which holds no secret. Without it, every start creates another tunnel.
	Remember func(memory []byte) error

	// HealthPath is fetched through the public URL once a minute, and the reply must contain HealthBody.
	// With no HealthBody, or a private tunnel, the service's count of connected hosts is the only check.
	HealthPath, HealthBody string
	// Client fetches HealthPath. The default uses the proxy environment and the system's roots.
	Client *http.Client

	// OnChange is called from Run with each new Status, in order. It must not block.
	OnChange func(Status)
	// Log defaults to slog.Default().
	Log *slog.Logger
}

// The pattern also keeps an id from being read as an option.
var validID = regexp.MustCompile(`^[a-z0-9][a-z0-9-]{1,58}[a-z0-9](\.[a-z0-9]+)?$`)

func (o Options) validate() error {
	switch {
	case o.Port < 1 || o.Port > 65535:
		return fmt.Errorf("a tunnel can't publish port %d", o.Port)
	case o.ID != "" && !validID.MatchString(o.ID):
		return fmt.Errorf("%q is not a tunnel id; take one from `devtunnel list`", o.ID)
	case o.HealthBody != "" && (o.HealthPath == "" || o.HealthPath[0] != '/'):
		return errors.New("a tunnel's HealthPath must start with a slash")
	}
	return nil
}

// timings are every period that a Supervisor uses. Tests shorten them.
type timings struct {
	command, stopGrace time.Duration
	// connect bounds starting and reconnecting. Handshakes have been reported to take 40 s.
	connect                  time.Duration
	health, recheck, probe   time.Duration
	firstRetry, maxRetry     time.Duration
	firstLimited, maxLimited time.Duration
	// stable is the uptime that clears the backoff, and downAfter the outage that turns reconnecting into down.
	stable, downAfter time.Duration
	// blocked is the pause after a failure that only the owner can fix.
	blocked                         time.Duration
	loginGap, maxLoginGap           time.Duration
	loginLimit, loginPoll           time.Duration
	clockTick, sleptWhenClockJumped time.Duration
	// wallClock keeps running while the computer sleeps, which Go's monotonic clock does not.
	wallClock func() time.Time
}

func defaultTimings() timings {
	return timings{
		command: time.Minute, stopGrace: 2 * time.Second, connect: 90 * time.Second,
		health: time.Minute, recheck: 10 * time.Second, probe: 20 * time.Second,
		firstRetry: time.Second, maxRetry: 2 * time.Minute,
		firstLimited: 5 * time.Minute, maxLimited: time.Hour,
		stable: time.Minute, downAfter: 30 * time.Second, blocked: time.Minute,
		loginGap: 15 * time.Minute, maxLoginGap: 4 * time.Hour,
		loginLimit: 5 * time.Minute, loginPoll: 10 * time.Second,
		clockTick: 5 * time.Second, sleptWhenClockJumped: 30 * time.Second,
		wallClock: func() time.Time { return time.Now().Round(0) },
	}
}
