package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/agentdeck/agentdeck/internal/api"
	"github.com/agentdeck/agentdeck/internal/config"
	"github.com/agentdeck/agentdeck/launchd"
)

// startPatience covers launchd's 10 s between starts, and a slow login shell.
const startPatience = 30 * time.Second

type serviceCommand struct {
	Install   serviceInstallCommand   `cmd:"" help:"Start the daemon now and at each login, with the present settings."`
	Uninstall serviceUninstallCommand `cmd:"" help:"Stop the daemon and remove the service. Agents keep running."`
	Start     serviceStartCommand     `cmd:"" help:"Start the daemon."`
	Stop      serviceStopCommand      `cmd:"" help:"Stop the daemon until the next start or login. Agents keep running."`
	Restart   serviceRestartCommand   `cmd:"" help:"Replace the running daemon. Agents keep running."`
	Status    serviceStatusCommand    `cmd:"" help:"Show whether the service is installed and running."`
	Print     servicePrintCommand     `cmd:"" help:"Print the definition that install would write."`
}

type (
	serviceUninstallCommand struct{}
	serviceStartCommand     struct{}
	serviceStopCommand      struct{}
	serviceRestartCommand   struct{}
	serviceStatusCommand    struct{}

	serviceInstallCommand struct {
		Settings config.Settings `embed:""`
	}
	servicePrintCommand struct {
		OS       string          `placeholder:"darwin|linux" help:"The system to print for. The default is this one."`
		Settings config.Settings `embed:""`
	}
)

func (c serviceInstallCommand) Run(i *invocation) error {
	service, err := i.serviceWith(c.Settings, "")
	if err != nil {
		return err
	}
	return i.startService(service, service.Install)
}

func (c servicePrintCommand) Run(i *invocation) error {
	service, err := i.serviceWith(c.Settings, c.OS)
	if err != nil {
		return err
	}
	definition, err := service.Definition()
	if err != nil {
		return err
	}
	if i.json {
		return i.print(string(definition), "")
	}
	_, err = os.Stdout.Write(definition)
	return err
}

func (serviceStartCommand) Run(i *invocation) error {
	return i.withService(func(s *launchd.Service) error { return i.startService(s, s.Start) })
}

func (serviceRestartCommand) Run(i *invocation) error {
	return i.withService(func(s *launchd.Service) error { return i.startService(s, s.Restart) })
}

func (serviceStopCommand) Run(i *invocation) error {
	return i.withService(func(s *launchd.Service) error { return i.printService(s, s.Stop(i)) })
}

func (serviceUninstallCommand) Run(i *invocation) error {
	return i.withService(func(s *launchd.Service) error { return i.printService(s, s.Uninstall(i)) })
}

func (serviceStatusCommand) Run(i *invocation) error {
	return i.withService(func(s *launchd.Service) error { return i.printService(s, nil) })
}

func (i *invocation) withService(do func(*launchd.Service) error) error {
	service, err := newService(launchd.Options{})
	if err != nil {
		return err
	}
	return do(service)
}

func newService(options launchd.Options) (*launchd.Service, error) {
	if err := refuseInsideSession(); err != nil {
		return nil, err
	}
	return launchd.New(options)
}

func (i *invocation) serviceLog() string { return filepath.Join(i.dataDir, "service.log") }

// serviceWith returns a service whose daemon has these settings, this terminal's proxy and the same tmux server.
func (i *invocation) serviceWith(settings config.Settings, system string) (*launchd.Service, error) {
	settings.DataDir = i.dataDir
	if err := config.Check(settings); err != nil {
		return nil, err
	}
	env, err := config.Variables(settings)
	if err != nil {
		return nil, err
	}
	for _, name := range []string{
		"HTTPS_PROXY", "https_proxy", "HTTP_PROXY", "http_proxy", "ALL_PROXY", "all_proxy", "NO_PROXY", "no_proxy",
		"SSL_CERT_FILE", "SSL_CERT_DIR", "TMUX_TMPDIR",
	} {
		if value := os.Getenv(name); value != "" {
			env[name] = value
		}
	}
	return newService(launchd.Options{OS: system, LogFile: i.serviceLog(), Env: env})
}

// startService waits for the daemon, because a manager reports success even for one that exits at once.
func (i *invocation) startService(service *launchd.Service, start func(context.Context) error) error {
	if status, err := i.daemon().Status(i); err == nil && !status.Service {
		return fmt.Errorf("a daemon is already running outside the service, as process %d; stop it first, which ends no agent", status.PID)
	}
	if err := start(i); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(i, startPatience)
	defer cancel()
	for {
		if status, err := i.daemon().Status(ctx); err == nil {
			return i.printStarted(service, status)
		}
		select {
		case <-ctx.Done():
			return fmt.Errorf("the service was started, but no daemon answers on %s; see %s, or run `agentdeck doctor`", i.dataDir, i.serviceLog())
		case <-time.After(100 * time.Millisecond):
		}
	}
}

func (i *invocation) printStarted(service *launchd.Service, daemon api.Status) error {
	if err := i.printService(service, nil); err != nil || i.json {
		return err
	}
	next := "`agentdeck status` shows the public address."
	if !daemon.SetUp {
		next = "Run `agentdeck open` to set up your login."
	}
	return i.print(nil, fmt.Sprintf("Agent Deck is at %s\n%s", daemon.URL, next))
}

// printService shows the service's state, unless the step before it failed.
func (i *invocation) printService(service *launchd.Service, err error) error {
	if err != nil {
		return err
	}
	status, err := service.Status(i)
	if err != nil && status.Installed {
		return err
	}
	state := "stopped"
	switch {
	case !status.Installed:
		return i.print(status, "The service is not installed. `agentdeck service install` starts the daemon at each login.")
	case status.Running:
		state = fmt.Sprintf("running, as process %d", status.PID)
	case status.LastExit != 0:
		state = fmt.Sprintf("stopped, with exit status %d", status.LastExit)
	}
	return i.print(status, fmt.Sprintf("Service:    %s\nDefinition: %s\nLog:        %s", state, status.File, i.serviceLog()))
}
