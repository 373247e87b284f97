package tunnel

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// description is a tunnel as `show` and `create` print it.
type description struct {
	ID              string `json:"tunnelId"`
	HostConnections *int   `json:"hostConnections"`
	Ports           []struct {
		Number   int    `json:"portNumber"`
		Protocol string `json:"protocol"`
		URI      string `json:"portUri"`
		Headers  string `json:"headerOptionDescription"`
	} `json:"ports"`
}

func (c cli) describe(ctx context.Context, args ...string) (description, *failure) {
	var reply struct{ Tunnel description }
	failed := c.call(ctx, &reply, args...)
	if failed == nil && !validID.MatchString(reply.Tunnel.ID) {
		failed = &failure{unreadable, fmt.Sprintf("The reply of `devtunnel %s` names no tunnel.", args[0]), updateRemedy}
	}
	return reply.Tunnel, failed
}

// prepare makes the tunnel match the options, and returns its id with the cluster, which a bare id could get wrong.
func (s *Supervisor) prepare(ctx context.Context) (string, *failure) {
	tunnel, failed := s.findOrCreate(ctx)
	if failed != nil {
		return "", failed
	}
	s.update(func(status *Status) { status.ID = tunnel.ID })
	if s.yielded && tunnel.HostConnections != nil && *tunnel.HostConnections > 0 {
		return "", displacedFailure()
	}
	s.yielded = false
	if failed := s.preparePort(ctx, tunnel); failed != nil {
		return "", failed
	}
	if s.options.Private {
		return tunnel.ID, s.closeToStrangers(ctx, tunnel.ID)
	}
	return tunnel.ID, s.openToAnyone(ctx, tunnel.ID)
}

func (s *Supervisor) findOrCreate(ctx context.Context) (description, *failure) {
	if id := cmp.Or(s.options.ID, s.memory.ID); id != "" {
		tunnel, failed := s.cli.describe(ctx, "show", id)
		if failed == nil || failed.cause != gone {
			return tunnel, failed
		}
		if s.options.ID != "" {
			return tunnel, &failure{needsOwner, fmt.Sprintf("This account has no tunnel %s.", id), "Create it with `devtunnel create`, or unset AGENT_DECK_DEVTUNNEL_ID to have one made."}
		}
		s.update(func(status *Status) { status.ID = "" })
	}
	tunnel, failed := s.cli.describe(ctx, "create")
	if failed == nil {
		s.memory.ID, s.memory.Port = tunnel.ID, 0
		s.remember()
	}
	return tunnel, failed
}

func (s *Supervisor) preparePort(ctx context.Context, tunnel description) *failure {
	ours := s.options.ID == ""
	exists, unchanged := false, false
	for _, port := range tunnel.Ports {
		number := strconv.Itoa(port.Number)
		switch {
		case port.Number == s.options.Port && port.Protocol != "https":
			headers := strings.Fields(strings.ToLower(port.Headers))
			exists, unchanged = true, slices.Contains(headers, "host:unchanged") && slices.Contains(headers, "origin:unchanged")
		case ours && port.Number == s.memory.Port:
			if failed := s.cli.call(ctx, nil, "port", "delete", tunnel.ID, "-p", number); failed != nil {
				return failed
			}
		default:
			// Hosting publishes every port of a tunnel, and another could be a listener that trusts its callers.
			return &failure{needsOwner,
				fmt.Sprintf("The tunnel has port %d (%s), and may have only port %d (http).", port.Number, quotable(port.Protocol), s.options.Port),
				fmt.Sprintf("Run `devtunnel port delete %s -p %s`.", tunnel.ID, number)}
		}
	}
	if ours {
		s.memory.Port = s.options.Port
		s.remember()
	}
	options := []string{tunnel.ID, "-p", strconv.Itoa(s.options.Port), "--host-header", "unchanged", "--origin-header", "unchanged"}
	if !exists {
		failed := s.cli.call(ctx, nil, slices.Concat([]string{"port", "create"}, options, []string{"--protocol", "http"})...)
		if failed == nil || failed.cause != conflict {
			return failed
		}
	}
	if unchanged {
		return nil
	}
	return s.cli.call(ctx, nil, slices.Concat([]string{"port", "update"}, options)...)
}

// admitsAnyone reads the port's access list, which includes what it inherits from the tunnel.
func (s *Supervisor) admitsAnyone(ctx context.Context, id string) (bool, *failure) {
	var list struct {
		Entries []struct {
			Type   string
			IsDeny bool
		} `json:"accessControlEntries"`
	}
	if failed := s.cli.call(ctx, &list, "access", "list", id, "-p", strconv.Itoa(s.options.Port)); failed != nil {
		return false, failed
	}
	if list.Entries == nil {
		return false, &failure{needsOwner, "The tunnel's access list is unreadable, so it may not be private.", updateRemedy}
	}
	for _, entry := range list.Entries {
		if strings.EqualFold(entry.Type, "Anonymous") && !entry.IsDeny {
			return true, nil
		}
	}
	return false, nil
}

func (s *Supervisor) openToAnyone(ctx context.Context, id string) *failure {
	// The list only saves adding the same entry at every start, so a failure to read it doesn't matter.
	if open, _ := s.admitsAnyone(ctx, id); open {
		return nil
	}
	if failed := s.cli.call(ctx, nil, "access", "create", id, "-p", strconv.Itoa(s.options.Port), "--anonymous"); failed != nil && failed.cause != conflict {
		return failed
	}
	return nil
}

// closeToStrangers succeeds only on seeing a list with no anonymous entry.
func (s *Supervisor) closeToStrangers(ctx context.Context, id string) *failure {
	if open, failed := s.admitsAnyone(ctx, id); !open {
		return failed
	}
	if failed := s.cli.call(ctx, nil, "access", "reset", id, "-p", strconv.Itoa(s.options.Port)); failed != nil {
		return failed
	}
	if open, failed := s.admitsAnyone(ctx, id); !open {
		return failed
	}
	return &failure{needsOwner, "The tunnel should be private, but it admits anyone.", fmt.Sprintf("Run `devtunnel access reset %s`.", id)}
}
