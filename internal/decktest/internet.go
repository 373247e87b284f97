package decktest

import (
	"path/filepath"
	"strings"

	"github.com/agentdeck/agentdeck/internal/decktest/devtunnel"
	"github.com/agentdeck/agentdeck/internal/decktest/pushservice"
	"github.com/agentdeck/agentdeck/internal/decktest/tlsproxy"
)

// Internet is a loopback proxy with stand-ins for the services that the daemon calls.
type Internet struct {
	// Control is the base of the stand-ins' control routes.
	Control string `json:"control"`
	// SPKI is the value for Chromium's --ignore-certificate-errors-spki-list.
	SPKI  string               `json:"spki"`
	Proxy *tlsproxy.Proxy      `json:"-"`
	Push  *pushservice.Service `json:"-"`
}

// StartInternet sends the HTTPS of programs started from now on to the stand-ins.
func (m *Machine) StartInternet() (*Internet, error) {
	proxy, err := tlsproxy.Start(m.root)
	if err != nil {
		return nil, err
	}
	m.Internet = &Internet{Control: proxy.URL(), SPKI: proxy.SPKI(), Proxy: proxy, Push: pushservice.New()}
	m.Internet.Push.Attach(proxy)
	for _, pair := range proxy.Env() {
		name, value, _ := strings.Cut(pair, "=")
		m.Env[name] = value
	}
	// Claude Code would send even the scripted model's plain HTTP through the proxy.
	m.Env["NO_PROXY"] = "127.0.0.1,localhost"
	return m.Internet, nil
}

// InstallDevtunnel makes binary the machine's devtunnel, with its relay on the Internet, which must have been started.
// The tunnel stays off until AGENT_DECK_TUNNEL_PROVIDER is changed.
func (m *Machine) InstallDevtunnel(binary string) (*devtunnel.StandIn, error) {
	standIn, err := devtunnel.Install(filepath.Join(m.root, "devtunnel"), binary)
	if err != nil {
		return nil, err
	}
	standIn.Attach(m.Internet.Proxy)
	m.Env["AGENT_DECK_DEVTUNNEL_BIN"] = standIn.Program()
	return standIn, nil
}
