package launchd

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"go.uber.org/goleak"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// machine stands in for launchctl and systemctl, with their reported failures.
type machine struct {
	*Service
	t       *testing.T
	options Options

	// loaded is the definition that the manager has read, or "".
	loaded       string
	pid, lastPID int
	enabled      bool
	agentsKilled bool

	// always answers every command, if set.
	always string
	// launchd lists a job until listedUntil, and refuses to bootstrap it until drainedAt.
	listedUntil, drainedAt time.Time
	drain                  time.Duration
	// override is a systemd drop-in's KillMode.
	override string
}

func onMachine(t *testing.T, system string, test func(*testing.T, *machine)) {
	t.Helper()
	t.Run(system, func(t *testing.T) {
		synctest.Test(t, func(t *testing.T) {
			m := &machine{t: t, options: awkwardOptions(t, system), lastPID: 1 << 24, drain: 5 * time.Second}
			m.configure()
			test(t, m)
		})
	})
}

func onBoth(t *testing.T, test func(*testing.T, *machine)) {
	t.Helper()
	onMachine(t, darwin, test)
	onMachine(t, linux, test)
}

const awkward = `my "deck" it's 100%h $HOME ${x} a&b <c> \n; 한글`

func awkwardOptions(t *testing.T, system string) Options {
	home := filepath.Join(t.TempDir(), awkward)
	must(t, os.Mkdir(home, 0o700))
	executable := filepath.Join(home, "agentdeck")
	must(t, os.Symlink("/bin/echo", executable))
	return Options{OS: system, Home: home, Executable: executable, Env: map[string]string{"AGENT_DECK_DATA_DIR": home, "PATH": "/my tools:.::/usr/bin", "LANG": "C"}}
}

func (m *machine) configure() {
	var err error
	m.Service, err = newService(m.options, m.options.OS, 501, m.run)
	must(m.t, err)
}

func (m *machine) run(_ context.Context, program string, args ...string) (string, error) {
	command := program + " " + strings.Join(args, " ")
	output, failure := "", m.always
	if failure == "" && m.options.OS == darwin {
		output, failure = m.launchctl(command)
	} else if failure == "" {
		output, failure = m.systemctl(command)
	}
	if failure != "" {
		return "", &refusal{command, failure}
	}
	return output, nil
}

func (m *machine) read() {
	content, _ := os.ReadFile(m.manager.file())
	m.loaded = string(content)
}

func (m *machine) spawn() {
	if m.pid == 0 {
		m.lastPID++
		m.pid = m.lastPID
	}
}

func (m *machine) launchctl(command string) (output, failure string) {
	const target = " gui/501/" + label
	const missing = `Could not find service "` + label + `" in domain for user gui: 501`
	switch strings.TrimPrefix(command, "launchctl ") {
	case "enable" + target:
		m.enabled = true
	case "bootstrap gui/501 " + m.manager.file():
		if m.loaded != "" || !m.enabled || time.Now().Before(m.drainedAt) {
			return "", "Bootstrap failed: 5: Input/output error"
		}
		m.read()
	case "bootout" + target:
		if m.loaded == "" {
			return "", "Boot-out failed: 3: No such process"
		}
		m.loaded, m.pid, m.listedUntil = "", 0, time.Now().Add(m.drain)
		m.drainedAt = m.listedUntil.Add(2 * time.Second)
	case "kickstart -k" + target:
		m.pid = 0
		fallthrough
	case "kickstart" + target:
		if m.loaded == "" {
			return "", missing
		}
		m.spawn()
	case "print" + target:
		if m.loaded == "" && !time.Now().Before(m.listedUntil) {
			return "", missing
		}
		output = target[1:] + " = {\n\tstate = running\n\tlast exit code = 78: EX_CONFIG\n"
		if m.pid != 0 {
			output += fmt.Sprintf("\tpid = %d\n", m.pid)
		}
	default:
		m.t.Errorf("unknown command: %s", command)
	}
	return output, ""
}

func (m *machine) systemctl(command string) (output, failure string) {
	killMode := "control-group"
	if strings.Contains(m.loaded, "\nKillMode=process\n") {
		killMode = "process"
	}
	if m.override != "" {
		killMode = m.override
	}
	verb, _, _ := strings.Cut(strings.TrimPrefix(command, "systemctl --user "), " "+unitName)
	switch {
	case verb == "daemon-reload":
		m.read()
	case verb == "show":
		state := map[bool]string{true: "active", false: "inactive"}[m.pid != 0]
		output = fmt.Sprintf("MainPID=%d\nExecMainStatus=78\nKillMode=%s\nActiveState=%s\n", m.pid, killMode, state)
	case m.loaded == "" && m.pid == 0:
		return "", "Unit " + unitName + " not found."
	case verb == "enable" || verb == "disable":
		m.enabled = verb == "enable"
	case verb == "stop" || verb == "restart":
		m.agentsKilled = m.agentsKilled || m.pid != 0 && killMode != "process"
		if m.pid = 0; verb == "restart" {
			m.spawn()
		}
	case verb == "start":
		m.spawn()
	default:
		m.t.Errorf("unknown command: %s", command)
	}
	return output, ""
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func expectError(t *testing.T, err error, text string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), text) {
		t.Errorf("got %v, want an error with %q", err, text)
	}
}
