package devtunnel

import (
	"slices"
	"strconv"
	"strings"
)

// Login is the state of the CLI's user.
type Login string

// The states of a login. A new stand-in is logged in.
const (
	LoggedIn  Login = ""
	LoggedOut Login = "out"
	Expired   Login = "expired"
)

// Fault is a way for hosting to go wrong.
type Fault string

// These faults strike the running host once, and clear themselves.
const (
	Crash Fault = "crash"
	// AnotherHost holds the tunnel until State.OtherHost is cleared.
	AnotherHost Fault = "another-host"
	// TokenRefused prints its error, and Silence prints nothing. The process then stays alive and disconnected.
	TokenRefused Fault = "token-refused"
	Silence      Fault = "silence"
	// Stall leaves the host counted as connected, while the relay answers 504.
	Stall Fault = "stall"
	Noise Fault = "noise"
)

// These faults last until State.Fault is cleared.
const (
	LinkLost  Fault = "link-lost"
	RateLimit Fault = "rate-limit"
	// Hang keeps a new host from ever getting ready, and from heeding SIGTERM.
	Hang Fault = "hang"
	// Unauthorized refuses every call to the service, while `user show` finds nothing wrong.
	Unauthorized Fault = "unauthorized"
	// StalePorts makes `show` list no ports, so that creating one meets a conflict.
	StalePorts Fault = "stale-ports"
	// NoAccessList makes `access list` reply in an unknown shape.
	NoAccessList Fault = "no-access-list"
	// Wrapped makes a new host print in colour, with its lines wrapped.
	Wrapped Fault = "wrapped"
)

// State is everything that the CLI and the service know.
type State struct {
	Login Login `json:"login"`
	// LoginHangs makes `user login` wait for ever, as it does when nobody is at the browser.
	LoginHangs bool     `json:"loginHangs"`
	Fault      Fault    `json:"fault"`
	OtherHost  bool     `json:"otherHost"`
	Tunnels    []Tunnel `json:"tunnels"`
	// Calls is the arguments of the latest commands, oldest first.
	Calls    []string `json:"calls"`
	Welcomed bool     `json:"welcomed"`
}

// Tunnel is one persistent tunnel.
type Tunnel struct {
	// ID includes the cluster. Alias is the unrelated name in its URLs.
	ID        string `json:"id"`
	Alias     string `json:"alias"`
	Anonymous bool   `json:"anonymous"`
	Ports     []Port `json:"ports"`
	// Host is the process that last connected, or 0.
	Host    int  `json:"host"`
	Stalled bool `json:"stalled"`
}

// Port is one port of a tunnel.
type Port struct {
	Number       int    `json:"number"`
	Protocol     string `json:"protocol"`
	HostHeader   string `json:"hostHeader"`
	OriginHeader string `json:"originHeader"`
	Anonymous    bool   `json:"anonymous"`
}

const (
	cluster   = "asse"
	domain    = ".devtunnels.ms"
	unchanged = "unchanged"
)

// Count is the number of Calls that start with prefix.
func (s State) Count(prefix string) (n int) {
	for _, call := range s.Calls {
		if strings.HasPrefix(call, prefix) {
			n++
		}
	}
	return n
}

func (s *State) tunnel(id string) *Tunnel {
	if i := slices.IndexFunc(s.Tunnels, func(t Tunnel) bool { return t.ID == id || t.ID == id+"."+cluster }); i >= 0 {
		return &s.Tunnels[i]
	}
	return nil
}

func (t *Tunnel) port(number int) *Port {
	if i := slices.IndexFunc(t.Ports, func(p Port) bool { return p.Number == number }); i >= 0 {
		return &t.Ports[i]
	}
	return nil
}

func (t *Tunnel) hostname(port int) string {
	return t.Alias + "-" + strconv.Itoa(port) + "." + cluster + domain
}
