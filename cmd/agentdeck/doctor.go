package main

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/agentdeck/agentdeck/internal/config"
	"github.com/agentdeck/agentdeck/internal/doctor"
)

type doctorCommand struct {
	Settings config.Settings `embed:""`
}

func (c doctorCommand) Run(i *invocation) error {
	if err := refuseInsideSession(); err != nil {
		return err
	}
	c.Settings.DataDir = i.dataDir
	findings := doctor.Examine(i, c.Settings, os.Environ())
	var text strings.Builder
	var verdict error
	for _, finding := range findings {
		fmt.Fprintf(&text, "%-8s %-12s %s\n", finding.Result, finding.Check, finding.Detail)
		if finding.Remedy != "" {
			fmt.Fprintf(&text, "%21s %s\n", "→", finding.Remedy)
		}
		if finding.Result == doctor.Failed {
			verdict = errors.New("a check failed")
		}
	}
	return errors.Join(i.print(findings, text.String()), verdict)
}
