package main

import (
	"io/fs"
	"log/slog"
	"os"
	"runtime/debug"

	"github.com/agentdeck/agentdeck/controller"
	"github.com/agentdeck/agentdeck/internal/config"
	"github.com/agentdeck/agentdeck/launchd"
)

type serveCommand struct {
	Settings  config.Settings `embed:""`
	ResetAuth bool            `help:"The same as the reset-auth command."`
}

func (c serveCommand) Run(i *invocation) error {
	if c.ResetAuth {
		return resetAuthCommand{}.Run(i)
	}
	// Its heap is a few megabytes, so collecting often costs little and keeps it near that.
	debug.SetGCPercent(40)
	c.Settings.DataDir = i.dataDir
	// A file or a journal would keep the setup link.
	info, err := os.Stdout.Stat()
	watched := err == nil && info.Mode()&(fs.ModeCharDevice|fs.ModeNamedPipe) != 0
	service := launchd.IsService()
	// No child may inherit it, devtunnel and the browser that it opens included.
	_ = os.Unsetenv(launchd.MarkerVariable)
	return controller.Run(i, controller.Options{
		Settings: c.Settings, Env: os.Environ(), Version: version(), Service: service,
		Out: os.Stdout, ShowLink: watched && !service, Log: slog.New(slog.NewTextHandler(os.Stderr, nil)),
	})
}
