package controller

import (
	"context"
	"time"

	"github.com/agentdeck/agentdeck/internal/agents"
	"github.com/agentdeck/agentdeck/internal/api"
	"github.com/agentdeck/agentdeck/internal/config"
	"github.com/agentdeck/agentdeck/launchd"
)

// loginShellLimit allows for a slow profile just after boot. The daemon doesn't listen until the shell has answered.
const loginShellLimit = 10 * time.Second

// agentEnv returns the environment of the agents and of tmux.
func (d *daemon) agentEnv(ctx context.Context) []string {
	env := d.Env
	if d.Service {
		ctx, cancel := context.WithTimeout(ctx, loginShellLimit)
		defer cancel()
		var err error
		if env, err = config.LoginEnv(ctx, env); err != nil {
			d.Log.Warn("the login shell gave no environment, so agents get only the service's", "error", err)
		}
	}
	return config.AgentEnv(env, agents.Markers())
}

func (d *daemon) restart(ctx context.Context) error {
	if d.Service {
		service, err := launchd.New(launchd.Options{})
		if err == nil {
			err = service.RestartSelf(ctx)
		}
		if err == nil {
			return nil
		}
		d.Log.Warn("the restart was refused", "error", err)
	}
	return api.Errorf(api.CodeConflict, "This daemon isn't running as the service, so nothing would start it again; restart it where it was started.")
}
