package doctor

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"syscall"

	"github.com/agentdeck/agentdeck/internal/api"
	"github.com/agentdeck/agentdeck/internal/client"
	"github.com/agentdeck/agentdeck/internal/config"
	"github.com/agentdeck/agentdeck/tunnel"
)

const orTurnOff = " To use only this computer, set AGENT_DECK_TUNNEL_PROVIDER=off."

func (e *examination) checkTunnel(ctx context.Context) []Finding {
	if e.status == nil || e.status.Tunnel.State == api.TunnelNeedsSetup {
		return e.checkProvider(ctx)
	}
	switch t := e.status.Tunnel; {
	case t.State == api.TunnelOff:
		return passed("tunnel", "Remote access is off.")
	case t.State == api.TunnelExternal:
		if err := e.reach(ctx, t.URL, http.ProxyFromEnvironment); err != nil {
			return found("tunnel", Failed, fmt.Sprintf("%s doesn't lead to this daemon: %v.", t.URL, err),
				"Point your proxy at the remote port, and have it keep the Host and Origin headers.")
		}
		return passed("tunnel", "%s leads to this daemon.", t.URL)
	case t.State == api.TunnelUp && t.Problem == "":
		return e.checkWorkingTunnel(ctx, t.URL)
	case t.State == api.TunnelUp, t.State == api.TunnelConnecting:
		return found("tunnel", Warning, cmp.Or(t.Problem, "It is connecting."), cmp.Or(t.Remedy, "Check again in a minute."))
	case t.URL == "":
		return found("tunnel", Warning, t.Problem, t.Remedy+orTurnOff)
	default:
		return found("tunnel", Failed, t.Problem, cmp.Or(t.Remedy, "Check again in a minute."))
	}
}

// checkWorkingTunnel looks at the login too: a host outlives it, and then fails at its next start.
func (e *examination) checkWorkingTunnel(ctx context.Context, address string) []Finding {
	if err := tunnel.Check(ctx, e.settings.DevtunnelBin); errors.Is(err, tunnel.ErrLoginRequired) {
		detail, remedy, _ := strings.Cut(err.Error(), ". ")
		return found("tunnel", Warning, "It is up at "+address+", but "+detail+".", remedy)
	}
	return passed("tunnel", "It is up at %s", address)
}

// checkProvider is for when no tunnel should be running yet.
func (e *examination) checkProvider(ctx context.Context) []Finding {
	switch e.settings.TunnelProvider {
	case config.ProviderDevtunnel:
		if err := tunnel.Check(ctx, e.settings.DevtunnelBin); err != nil {
			detail, remedy, _ := strings.Cut(err.Error(), ". ")
			return found("tunnel", Warning, detail+".", remedy+orTurnOff)
		}
		return passed("tunnel", "devtunnel is installed and logged in.")
	case config.ProviderExternal:
		return passed("tunnel", "It is external, and is tried once the daemon is running and set up.")
	}
	return passed("tunnel", "Remote access is off.")
}

func (e *examination) checkPorts(ctx context.Context) (findings []Finding) {
	if e.status != nil {
		if err := e.reach(ctx, e.status.URL, nil); err != nil {
			return found("ports", Failed, fmt.Sprintf("%s doesn't lead to this daemon: %v.", e.status.URL, err),
				"Check that localhost is 127.0.0.1 in /etc/hosts, and that no firewall blocks it.")
		}
		return passed("ports", "%s leads to this daemon.", e.status.URL)
	}
	for index, port := range []int{e.settings.Port, e.settings.RemotePort} {
		if err := tryPort(ctx, port); err != nil {
			setting := []string{"AGENT_DECK_PORT", "AGENT_DECK_REMOTE_PORT"}[index]
			findings = append(findings, found("ports", Failed, err.Error()+".", "Stop the program that has it, or set "+setting+" to another port.")...)
		}
	}
	if findings == nil {
		return passed("ports", "%d and %d are free.", e.settings.Port, e.settings.RemotePort)
	}
	return findings
}

func tryPort(ctx context.Context, port int) error {
	for _, address := range []string{"127.0.0.1", "::1"} {
		listener, err := new(net.ListenConfig).Listen(ctx, "tcp", net.JoinHostPort(address, strconv.Itoa(port)))
		switch {
		case err == nil:
			_ = listener.Close()
		case errors.Is(err, syscall.EADDRINUSE):
			return fmt.Errorf("%d is in use", port)
		case address != "::1": // a computer may have no IPv6
			return err
		}
	}
	return nil
}

// reach checks that origin leads to this run of the daemon, and not merely to something that answers.
func (e *examination) reach(ctx context.Context, origin string, proxy func(*http.Request) (*url.URL, error)) error {
	want, err := client.Call[api.Health](ctx, e.daemon, http.MethodGet, "/health", nil)
	if err != nil {
		return err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, origin+"/api/v1/health", nil)
	if err != nil {
		return err
	}
	// With an Origin, a proxy that rewrites it shows up here and not at the first login.
	request.Header.Set("Origin", origin)
	response, err := (&http.Transport{Proxy: proxy, DisableKeepAlives: true}).RoundTrip(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	var got api.Health
	if json.NewDecoder(io.LimitReader(response.Body, 4096)).Decode(&got) != nil || got != want {
		return fmt.Errorf("the reply, with status %d, is not its own", response.StatusCode)
	}
	return nil
}
