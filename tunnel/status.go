package tunnel

import "errors"

// State says whether the tunnel works. Later versions may add states.
type State string

// The states of a tunnel.
const (
	// StateStopped holds before and after Run.
	StateStopped State = "stopped"
	// StateConnecting is the start, or an outage that is still too short to trouble the owner with.
	StateConnecting State = "connecting"
	StateUp         State = "up"
	// StateDown is a lasting outage. It holds through the retries, until the tunnel is up.
	StateDown State = "down"
	// StateLoginRequired means that devtunnel's own login is missing or has expired.
	StateLoginRequired State = "login_required"
)

// Status describes the tunnel.
type Status struct {
	State State `json:"state"`
	// ID is the tunnel's id. On an anonymous tunnel it gives raw TCP access to the port, so don't publish it.
	ID string `json:"id,omitempty"`
	// URL is the public origin, with no trailing slash. It keeps its last value during an outage and across
	// restarts, so it is empty only if the tunnel has never been up.
	URL string `json:"url,omitempty"`
	// PreviousURL is set from a change of URL until the Supervisor is made anew.
	PreviousURL string `json:"previousUrl,omitempty"`
	// Problem is the last error and Remedy is what the owner can do, if anything. Both are empty when all is well.
	Problem string `json:"problem,omitempty"`
	Remedy  string `json:"remedy,omitempty"`
}

// The errors that Check wraps.
var (
	ErrNotInstalled  = errors.New("devtunnel is not installed")
	ErrLoginRequired = errors.New("devtunnel is not logged in")
)

const (
	installRemedy = "Install it from https://aka.ms/devtunnels/download, or give its path in AGENT_DECK_DEVTUNNEL_BIN."
	updateRemedy  = "Update devtunnel and Agent Deck."
	loginRemedy   = "Run `devtunnel user login -g` on the computer, adding `-d` if it has no browser."
)

// cause sorts failures by what the Supervisor does next.
type cause int

const (
	transient cause = iota
	needsOwner
	notInstalled
	loggedOut
	// unauthorized is a refusal by the service. Only `user show` can say whether it means loggedOut.
	unauthorized
	gone
	conflict
	displaced
	rateLimited
	// unreadable is a command that worked and whose reply we can't use. Hurrying would create tunnel after tunnel.
	unreadable
	interrupted
)

// failure is why an attempt to host has ended.
type failure struct {
	cause           cause
	problem, remedy string
}

// Status returns the present status.
func (s *Supervisor) Status() Status {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.status
}

func (s *Supervisor) update(change func(*Status)) {
	s.mu.Lock()
	before := s.status
	change(&s.status)
	after := s.status
	s.mu.Unlock()
	if after == before {
		return
	}
	if after.State != before.State || after.Problem != before.Problem {
		s.log.Info("tunnel", "state", after.State, "url", after.URL, "problem", after.Problem)
	}
	if s.options.OnChange != nil {
		s.options.OnChange(after)
	}
}

func (s *Supervisor) report(state State, problem, remedy string) {
	s.update(func(status *Status) { status.State, status.Problem, status.Remedy = state, problem, remedy })
}
