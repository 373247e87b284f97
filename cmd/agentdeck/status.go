package main

import (
	"fmt"
	"io/fs"
	"os"
	"strings"

	"github.com/agentdeck/agentdeck/internal/api"
	"github.com/agentdeck/agentdeck/internal/qrcode"
)

type statusCommand struct{}

func (statusCommand) Run(i *invocation) error {
	status, err := i.daemon().Status(i)
	if err != nil {
		return err
	}
	text := fmt.Sprintf("Address:  %s\n%sSessions: %d\nProcess:  %d, version %s", status.URL, describeTunnel(status.Tunnel), status.Sessions, status.PID, status.Version)
	if status.Service {
		text += ", run by the service"
	}
	if !status.SetUp {
		text += "\nThere is no login yet; run `agentdeck open` to set one up."
	}
	if status.Tunnel.State == api.TunnelUp || status.Tunnel.State == api.TunnelExternal {
		return i.printWithCode(status, text, status.Tunnel.URL)
	}
	return i.print(status, text)
}

func describeTunnel(tunnel api.Tunnel) string {
	var text strings.Builder
	for _, line := range [][2]string{
		{"Tunnel:", strings.ReplaceAll(string(tunnel.State), "_", " ")},
		{"Public:", tunnel.URL}, {"Was:", tunnel.PreviousURL}, {"Problem:", tunnel.Problem}, {"Remedy:", tunnel.Remedy},
	} {
		if line[1] != "" {
			fmt.Fprintf(&text, "%-10s%s\n", line[0], line[1])
		}
	}
	return text.String()
}

// printWithCode is print, followed on a terminal by the QR code of address.
func (i *invocation) printWithCode(value any, text, address string) error {
	if err := i.print(value, text); err != nil {
		return err
	}
	if info, err := os.Stdout.Stat(); err == nil && info.Mode()&fs.ModeCharDevice != 0 && !i.json && address != "" {
		fmt.Print("\n", qrcode.Terminal(address))
	}
	return nil
}
