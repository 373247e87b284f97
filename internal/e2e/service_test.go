package e2e

import (
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"howett.net/plist"

	"github.com/agentdeck/agentdeck/internal/api"
)

func TestServicePrintCarriesTheSettingsAndNoKey(t *testing.T) {
	t.Parallel()
	d := newDeck(t)
	d.Env["HTTPS_PROXY"], d.Env["AGENT_DECK_CODEX_BIN"] = "http://proxy.example.test:3128", "tools/codex"
	var job struct {
		ProgramArguments     []string
		StandardOutPath      string
		EnvironmentVariables map[string]string
	}
	_, err := plist.Unmarshal([]byte(d.run("service", "print", "--os", "darwin", "--keep-awake", "--login-idle", "1h")), &job)
	d.must(err)
	if len(job.ProgramArguments) != 2 || job.ProgramArguments[1] != "serve" || job.StandardOutPath != filepath.Join(d.dataDir, "service.log") {
		t.Errorf("got %+v", job)
	}
	for name, want := range map[string]string{
		"AGENT_DECK_SERVICE": "1", "AGENT_DECK_DATA_DIR": d.dataDir, "AGENT_DECK_PORT": d.Env["AGENT_DECK_PORT"],
		"AGENT_DECK_KEEP_AWAKE": "true", "AGENT_DECK_LOGIN_IDLE": "1h0m0s", "AGENT_DECK_CODEX_BIN": filepath.Join(d.Home, "tools/codex"),
		"HTTPS_PROXY": d.Env["HTTPS_PROXY"], "TMUX_TMPDIR": d.Env["TMUX_TMPDIR"], "LANG": "en_US.UTF-8",
		"AGENT_DECK_LOGIN_MAX": "", "AGENT_DECK_TMUX_BIN": "", "ANTHROPIC_API_KEY": "",
	} {
		if got := job.EnvironmentVariables[name]; got != want {
			t.Errorf("%s is %q, want %q", name, got, want)
		}
	}
	if unit := d.run("service", "print", "--os", "linux"); !strings.Contains(unit, "Environment=\"AGENT_DECK_TUNNEL_PROVIDER=off\"\n") {
		t.Errorf("got %s", unit)
	}
	d.refuses("darwin or linux", "service", "print", "--os", "windows")
	d.Env["AGENT_DECK_SESSION"] = "some-session"
	d.refuses("only the owner", "service", "print")
}

func TestUnderTheServiceAgentsGetTheLoginShellsEnvironment(t *testing.T) {
	t.Parallel()
	d := newDeck(t)
	d.Env["AGENT_DECK_SERVICE"], d.Env["AGENT_DECK_CLAUDE_BIN"] = "1", "only-in-profile"
	d.must(d.WriteFile("tools/only-in-profile", "#!/bin/sh\necho \"key=$PROFILE_KEY marker=$AGENT_DECK_SERVICE home=$HOME.\"\nexec cat\n"))
	d.must(d.WriteFile(".bash_profile", "echo Welcome back\nexport PROFILE_KEY=made-up PATH=$HOME/tools:$PATH HOME=/elsewhere\n"))
	d.start()
	d.create(api.NewSession{Agent: "claude", Cwd: d.Project}).awaitScreen("key=made-up marker= home=" + d.Home + ".")
	if env := d.MustTmux(t, "show-environment", "-g"); strings.Contains(env, "AGENT_DECK_SERVICE") {
		t.Errorf("tmux has %s", env)
	}
}

// A journal is a pipe or a socket, which otherwise passes for someone watching.
func TestTheSetupLinkStaysOutOfAServicesOutput(t *testing.T) {
	t.Parallel()
	d := newDeck(t)
	for marker, wantLink := range map[string]bool{"": true, "1": false} {
		d.Env["AGENT_DECK_SERVICE"] = marker
		if out := d.watchOutput(func() {}); strings.Contains(out, "/setup#") != wantLink {
			t.Errorf("with the marker %q it printed %q", marker, out)
		}
	}
}

func TestThePublicAddressAndItsCodeAppearInTheTerminal(t *testing.T) {
	d := newTunnelDeck(t)
	var address string
	out := d.watchOutput(func() {
		d.setUpLogin()
		address = d.awaitTunnel(api.TunnelUp).URL
	})
	if !strings.Contains(out, "On your phone, open "+address) || !strings.Contains(out, "█▀▀▀▀▀█") {
		t.Errorf("it printed %s", out)
	}
}

// watchOutput runs a daemon for as long as meanwhile takes, and returns what it wrote to a pipe.
func (d *deck) watchOutput(meanwhile func()) string {
	d.t.Helper()
	reader, writer, err := os.Pipe()
	d.must(err)
	defer reader.Close()
	daemon := d.Command(binary())
	daemon.Stdout = writer
	d.must(daemon.Start())
	d.must(writer.Close())
	defer func() {
		_ = daemon.Process.Kill()
		_ = daemon.Wait()
	}()
	d.awaitDaemonOtherThan(0)
	meanwhile()
	d.must(daemon.Process.Signal(syscall.SIGTERM))
	out, err := io.ReadAll(reader)
	d.must(err)
	return string(out)
}

func (d *deck) awaitDaemonOtherThan(pid int) (status api.Status) {
	d.t.Helper()
	d.eventually("a daemon", func() bool {
		var err error
		status, err = d.api.Status(d.t.Context())
		return err == nil && status.PID != pid
	})
	return status
}

func TestADaemonThatNothingWouldStartAgainRefusesToRestart(t *testing.T) {
	t.Parallel()
	owner, _ := startDeck(t).setUpLogin()
	if status, text := owner.fetch(http.MethodPost, "/api/v1/service/restart", nil); status != http.StatusConflict || !owner.reachesDeck() {
		t.Errorf("got %d %s", status, text)
	}
}
