package decktest

import (
	"strings"

	"github.com/agentdeck/agentdeck/internal/decktest/pushservice"
	"github.com/agentdeck/agentdeck/internal/decktest/tlsproxy"
)

// Internet is a loopback proxy with stand-ins for the services that the daemon calls.
type Internet struct {
	// Control is the base of the stand-ins' control routes.
	Control string               `json:"control"`
	Proxy   *tlsproxy.Proxy      `json:"-"`
	Push    *pushservice.Service `json:"-"`
}

// StartInternet sends the HTTPS of programs started from now on to the stand-ins.
func (m *Machine) StartInternet() (*Internet, error) {
	proxy, err := tlsproxy.Start(m.root)
	if err != nil {
		return nil, err
	}
	m.Internet = &Internet{Control: proxy.URL(), Proxy: proxy, Push: pushservice.New()}
	m.Internet.Push.Attach(proxy)
	for _, pair := range proxy.Env() {
		name, value, _ := strings.Cut(pair, "=")
		m.Env[name] = value
	}
	// Claude Code would send even the scripted model's plain HTTP through the proxy.
	m.Env["NO_PROXY"] = "127.0.0.1,localhost"
	return m.Internet, nil
}
