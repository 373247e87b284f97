package config

import (
	"errors"
	"fmt"
	"net/url"
	"strings"
)

// The values of Settings.TunnelProvider. An empty one means off.
const (
	ProviderDevtunnel = "devtunnel"
	ProviderExternal  = "external"
	ProviderOff       = "off"
)

func (s Settings) checkTunnel() error {
	switch s.TunnelProvider {
	case ProviderOff, "":
	case ProviderDevtunnel:
		// Otherwise someone who meant to use only their own proxy would be published through Microsoft's relay.
		if s.PublicURL != "" {
			return errors.New("AGENT_DECK_PUBLIC_URL is for a tunnel of your own; unset it, or set AGENT_DECK_TUNNEL_PROVIDER to external")
		}
	case ProviderExternal:
		if ExternalOrigin(s) == "" {
			return errors.New("an external tunnel needs AGENT_DECK_PUBLIC_URL; set it to an https address with no path, such as https://deck.example.com")
		}
	default:
		return fmt.Errorf("AGENT_DECK_TUNNEL_PROVIDER is %q; set it to devtunnel, external or off", s.TunnelProvider)
	}
	return nil
}

// ExternalOrigin returns PublicURL as a browser spells it, or "" if it is anything but an https origin.
func ExternalOrigin(s Settings) string {
	address := strings.ToLower(strings.TrimSuffix(s.PublicURL, "/"))
	parsed, err := url.Parse(address)
	if err != nil || parsed.Hostname() == "" || address != "https://"+parsed.Host {
		return ""
	}
	return strings.TrimSuffix(address, ":443")
}
