package devtunnel

import (
	"fmt"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"
	"time"
)

const (
	closed       = "Connection to host tunnel relay closed. "
	restored     = "Connection to host tunnel relay restored."
	sessionError = "Error connecting host tunnel session: "
	stackTrace   = "System.Net.WebSockets.WebSocketException (0x80004005): The remote party closed the WebSocket connection without completing the close handshake.\n" +
		"   at System.Net.WebSockets.ManagedWebSocket.ThrowEOFUnexpected()"
)

// link is a host's connection to the relay.
type link int

const (
	starting link = iota
	connected
	reconnecting
	// dead never reconnects, though its process lives on.
	dead
)

// host runs until it is killed, or its scratch folder is removed.
func (c *command) host() *refusal {
	// The real CLI is not known to die of a closed pipe, so a test for orphans must not pass that way.
	signal.Ignore(syscall.SIGPIPE)
	for now := starting; ; time.Sleep(pollEvery) {
		state, err := c.State()
		var refused *refusal
		if err == nil && c.hasNews(now, &state) {
			var lines string
			err = c.Change(func(state *State) { now, lines, refused = c.step(now, state) })
			// Only now, so that the relay already agrees with what is said.
			if lines != "" {
				say(c.stdout, lines)
			}
		}
		if err != nil {
			return &refusal{err.Error(), 1}
		}
		if refused != nil {
			return refused
		}
	}
}

func (c *command) hasNews(now link, state *State) bool {
	switch now {
	case starting:
		if state.Fault == Hang {
			signal.Ignore(syscall.SIGTERM)
		}
		return state.Fault != Hang && state.Fault != LinkLost
	case connected:
		tunnel := state.tunnel(c.id)
		return tunnel == nil || tunnel.Host != os.Getpid() ||
			slices.Contains([]Fault{Crash, AnotherHost, TokenRefused, Silence, Stall, Noise, LinkLost, RateLimit}, state.Fault)
	case reconnecting:
		return state.Fault != LinkLost
	default:
		return false
	}
}

func (c *command) step(now link, state *State) (next link, lines string, refused *refusal) {
	tunnel := state.tunnel(c.id)
	switch {
	case tunnel == nil:
		return dead, "", nil
	case state.Fault == RateLimit:
		return dead, "", &refusal{sessionError + "Rate limit exceeded (429). Too many requests in a given amount of time.", 1}
	case now == connected && tunnel.Host != os.Getpid():
		return dead, closed + "Another host for the tunnel has connected.", nil
	case now == connected:
		return strike(state, tunnel)
	}
	tunnel.Host, tunnel.Stalled, state.OtherHost = os.Getpid(), false, false
	if now == reconnecting {
		return connected, restored, nil
	}
	return connected, greeting(tunnel, state.Fault == Wrapped), nil
}

func strike(state *State, tunnel *Tunnel) (next link, lines string, refused *refusal) {
	switch state.Fault {
	case LinkLost:
		tunnel.Host = 0
		return reconnecting, closed + "Connection lost.. Reconnecting.\n" + stackTrace, nil
	case Noise:
		next, lines = connected, "ClientSSH: Session closed unexpectedly due to ConnectionLost, \"Connection lost.\""
	case Stall:
		next, tunnel.Stalled = connected, true
	case Crash:
		next, refused = dead, &refusal{"Unhandled exception. Token: " + Token, 134}
	case AnotherHost:
		next, lines, state.OtherHost = dead, closed+"Another host for the tunnel has connected.", true
	case TokenRefused:
		next, lines = dead, sessionError+"Not authorizedUnauthorized. Refreshed tunnel access token is not valid."
	case Silence:
		next = dead
	default:
		return connected, "", nil
	}
	if state.Fault = ""; next == dead {
		tunnel.Host = 0
	}
	return next, lines, refused
}

func greeting(tunnel *Tunnel, wrapped bool) string {
	var text string
	for _, port := range tunnel.Ports {
		url := "https://" + tunnel.hostname(port.Number)
		inspect := strings.Replace(url, ".", "-inspect.", 1)
		if slices.Contains([]int{5000, 5001, 8080}, port.Number) {
			url = fmt.Sprintf("https://%s.%s%s:%d, %s", tunnel.Alias, cluster, domain, port.Number, url)
		}
		text += fmt.Sprintf("Hosting port: %d\nConnect via browser: %s\nInspect network activity: %s\n", port.Number, url, inspect)
	}
	text += "\nReady to accept connections for tunnel: " + tunnel.ID
	if wrapped {
		return restored + "\n" + strings.NewReplacer("https", "\x1b[34mhttps", domain, ".devtun\r\nnels.ms\x1b[0m", "to accept ", "to accept\r\n").Replace(text)
	}
	return text
}
