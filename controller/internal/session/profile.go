package session

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/agentdeck/agentdeck/hosts"
	"github.com/agentdeck/agentdeck/internal/config"
)

const killTimeout = 10 * time.Second

// expand reads a leading ~ in a profile.
func (m *Manager) expand(path string) string {
	if path == "~" || strings.HasPrefix(path, "~/") {
		return m.options.Host.Home() + path[1:]
	}
	return path
}

// profileProgram takes a relative path from the profile's folder. A bare name is left for PATH.
func (o offer) profileProgram(program string) string {
	m := o.machine.m
	if program = m.expand(program); strings.Contains(program, "/") && !filepath.IsAbs(program) {
		return filepath.Join(m.expand(cmp.Or(o.profile.Cwd, "~")), program)
	}
	return program
}

// folder resolves the folder that was asked for. A profile's own may be outside home, since the owner wrote it in a file.
func (o offer) folder(ctx context.Context, asked string) (string, error) {
	if p := o.profile; p != nil && p.Cwd != "" {
		own, err := filepath.EvalSymlinks(o.machine.m.expand(p.Cwd))
		if asked == "" || asked == p.Cwd || asked == own {
			if info, statErr := os.Stat(own); err == nil && (statErr != nil || !info.IsDir()) {
				err = hosts.ErrNotFolder
			}
			if err != nil {
				return "", explainFolder(p.Cwd, err)
			}
			return own, nil
		}
	}
	return o.machine.resolveFolder(ctx, asked)
}

// ProfileHomes returns the other home folders in which profiles keep agents' logs.
func (m *Manager) ProfileHomes() (homes []string) {
	for _, profile := range m.readCatalog().Profiles {
		if home := m.expand(profile.Home); home != "" && !slices.Contains(homes, home) {
			homes = append(homes, home)
		}
	}
	return homes
}

// runKillCommand lets a profile clear up what ending its terminal would leave, such as a container. It is best effort.
func (s *Session) runKillCommand(ctx context.Context) {
	s.mu.Lock()
	r := s.record
	s.mu.Unlock()
	if !r.Profile {
		return
	}
	o, err := s.m.findOffer(r.Host, r.Agent)
	if err != nil || o.profile == nil || len(o.profile.KillCommand) == 0 {
		return
	}
	// The command may end the agent, which is then no news.
	s.mu.Lock()
	s.stopping = true
	s.mu.Unlock()
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), killTimeout)
	defer cancel()
	host := s.machine.host()
	command := hosts.Command{Argv: slices.Clone(o.profile.KillCommand), Env: []string{config.SessionVariable + "=" + s.id}}
	if _, err := os.Stat(r.Cwd); err == nil {
		command.Dir = r.Cwd
	}
	if command.Argv[0], err = host.LookPath(ctx, o.profileProgram(command.Argv[0])); err == nil {
		_, err = host.Run(ctx, command)
	}
	if err != nil {
		s.m.options.Log.Warn("a profile's killCommand failed", "profile", r.Agent, "error", err)
	}
}
