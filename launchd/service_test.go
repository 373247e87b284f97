package launchd

import (
	"context"
	"errors"
	"os"
	"strings"
	"testing"
	"time"
)

func TestTheServiceFromInstallToUninstall(t *testing.T) {
	onBoth(t, func(t *testing.T, m *machine) {
		// step returns the daemon's pid afterwards.
		step := func(do func(context.Context) error, installed, running bool) int {
			t.Helper()
			must(t, do(t.Context()))
			status, err := m.Status(t.Context())
			must(t, err)
			if status.Installed != installed || status.Running != running || status.PID != m.pid || running && status.LastExit != 78 {
				t.Fatalf("%+v", status)
			}
			return status.PID
		}
		for _, do := range []func(context.Context) error{m.Start, m.Stop, m.Restart} {
			if err := do(t.Context()); !errors.Is(err, ErrNotInstalled) {
				t.Errorf("before Install: %v", err)
			}
		}
		first := step(m.Install, true, true)
		for _, path := range []string{m.manager.file(), m.job.logFile} {
			if info, err := os.Stat(path); err != nil || info.Mode().Perm() != 0o600 {
				t.Errorf("%s: %v, %v", path, info, err)
			}
		}
		if !m.enabled || step(m.Start, true, true) != first || step(m.Restart, true, true) == first {
			t.Error("Install should enable the service, Start leave it alone and Restart replace it")
		}
		step(m.Stop, true, false)
		step(m.Stop, true, false)
		step(m.Start, true, true)
		step(m.Stop, true, false)
		old := step(m.Restart, true, true)

		m.options.Env["AGENT_DECK_PORT"] = "9999"
		m.configure()
		if step(m.Install, true, true) == old || !strings.Contains(m.loaded, "9999") {
			t.Error("installing again did not apply the new setting")
		}
		step(m.Uninstall, false, false)
		step(m.Uninstall, false, false)
		if m.agentsKilled || m.loaded != "" {
			t.Errorf("agents killed: %v; still loaded: %q", m.agentsKilled, m.loaded)
		}
	})
}

func TestSystemdIsNeverAskedToEndTheAgents(t *testing.T) {
	for name, spoil := range map[string]func(*machine){
		"an override": func(m *machine) { m.override = "mixed" },
		"a deleted file": func(m *machine) {
			must(m.t, os.Remove(m.manager.file()))
			m.read()
		},
	} {
		t.Run(name, func(t *testing.T) {
			onMachine(t, linux, func(t *testing.T, m *machine) {
				must(t, m.Install(t.Context()))
				spoil(m)
				for _, do := range []func(context.Context) error{m.Stop, m.Restart, m.Uninstall} {
					expectError(t, do(t.Context()), "agentdeck service install")
				}
				m.override = ""
				must(t, m.Install(t.Context()))
				must(t, m.Uninstall(t.Context()))
				if m.agentsKilled {
					t.Error("the agents were killed")
				}
			})
		})
	}
}

func TestWithNoUserSessionInstallExplainsAndWritesNothing(t *testing.T) {
	onBoth(t, func(t *testing.T, m *machine) {
		m.always = map[string]string{
			darwin: "Bootstrap failed: 125: Domain does not support specified action",
			linux:  "Failed to connect to bus: No medium found",
		}[m.options.OS]
		expectError(t, m.Install(t.Context()), "sudo")
		if exists(m.manager.file()) {
			t.Error("the definition was written")
		}
	})
}

func TestLaunchdIsNotWaitedOnForEver(t *testing.T) {
	onMachine(t, darwin, func(t *testing.T, m *machine) {
		m.drainedAt = time.Now().Add(time.Hour)
		expectError(t, m.Install(t.Context()), "Login Items")
		m.drainedAt, m.drain = time.Time{}, time.Hour
		must(t, m.Start(t.Context()))
		expectError(t, m.Stop(t.Context()), "still stopping")
	})
}

func TestRestartSelfExitsOnlyWhenTheManagerWillStartItAgain(t *testing.T) {
	onBoth(t, func(t *testing.T, m *machine) {
		exits := 0
		m.exit = func() error { exits++; return nil }
		must(t, m.Install(t.Context()))
		if err := m.RestartSelf(t.Context()); !errors.Is(err, ErrNotService) || exits != 0 {
			t.Errorf("another process is the service: %v, %d exits", err, exits)
		}
		m.pid = os.Getpid()
		if err := m.RestartSelf(t.Context()); err != nil || exits != 1 {
			t.Errorf("this process is the service: %v, %d exits", err, exits)
		}
	})
}

func TestTheOtherSystemsServiceCanOnlyBePrinted(t *testing.T) {
	for system, host := range map[string]string{darwin: linux, linux: darwin} {
		s, err := newService(awkwardOptions(t, system), host, 501, nil)
		must(t, err)
		if definition, err := s.Definition(); err != nil || !strings.Contains(string(definition), "serve") {
			t.Errorf("%q, %v", definition, err)
		}
		expectError(t, s.Install(t.Context()), "only be printed")
		expectError(t, s.Uninstall(t.Context()), "only be printed")
	}
}

func TestOptionsThatAFileCannotHoldAreRefused(t *testing.T) {
	for _, options := range []Options{
		{OS: "windows"},
		{Executable: "agentdeck"},
		{LogFile: "~/log"},
		{LogFile: `/log\`},
		{LogFile: "/log\nExecStartPre=/bin/false"},
		{Env: map[string]string{"AGENT_DECK_PORT": "1\nKillMode=mixed"}},
		{Env: map[string]string{"AGENT_DECK_PORT": "\xff"}},
		{Env: map[string]string{"A=B": "1"}},
	} {
		options.Home = t.TempDir()
		if _, err := New(options); err == nil {
			t.Errorf("accepted %+v", options)
		}
	}
}

func TestAFailedCommandIsToldFromAMissingOne(t *testing.T) {
	_, err := runProgram(t.Context(), "/bin/sh", "-c", "echo 'Boot-out failed: 3: No such process' >&2; exit 3")
	if !said(err, "No such process") {
		t.Errorf("a failure gave %v", err)
	}
	if _, err = runProgram(t.Context(), t.TempDir()+"/missing"); err == nil || said(err, "") {
		t.Errorf("a missing program gave %v", err)
	}
}
