package launchd

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// verify has the real systemd parse a unit file. It starts nothing, and talks to no running manager.
func verify(t *testing.T, definition []byte, logLevel string) string {
	t.Helper()
	dir := t.TempDir()
	file := filepath.Join(dir, unitName)
	must(t, os.WriteFile(file, definition, 0o600))
	cmd := exec.CommandContext(t.Context(), "systemd-analyze", "--user", "--man=no", "verify", file) //nolint:gosec // a scratch file
	cmd.Env = []string{"HOME=" + dir, "XDG_RUNTIME_DIR=" + dir, "LANG=C.UTF-8", "SYSTEMD_LOG_LEVEL=" + logLevel}
	output, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("systemd-analyze, from the systemd package: %v\n%s\n%s", err, output, definition)
	}
	return string(output)
}

func TestSystemdReadsTheUnitAsMeant(t *testing.T) {
	plain := filepath.Join(t.TempDir(), "my deck 100%h a&b 한글")
	must(t, os.Symlink("/bin/echo", plain))
	for _, executable := range []string{"", plain} {
		options := awkwardOptions(t, linux)
		if executable != "" {
			options.Executable = executable
		}
		s, err := New(options)
		must(t, err)
		definition, err := s.Definition()
		must(t, err)
		if warnings := verify(t, definition, "warning"); strings.Contains(warnings, unitName) {
			t.Errorf("warnings: %s", warnings)
		}

		dump := verify(t, definition, "debug")
		for _, want := range []string{
			"KillMode: process",
			"Restart: always",
			"Environment: AGENT_DECK_DATA_DIR=" + options.Home,
			"Environment: AGENT_DECK_SERVICE=1",
			"Environment: LANG=C.UTF-8",
			"StandardOutputFileToAppend: " + options.Home + "/.agent-deck/service.log",
		} {
			if !strings.Contains(dump, want+"\n") {
				t.Errorf("systemd did not read %q", want)
			}
		}
		// systemd prints the command quoted for a shell, and the program is echo.
		command := regexp.MustCompile(`Command Line: (.*)`).FindStringSubmatch(dump)
		if command == nil {
			t.Fatal(dump)
		}
		if output, err := exec.CommandContext(t.Context(), "/bin/sh", "-c", command[1]).CombinedOutput(); string(output) != "serve\n" { //nolint:gosec // our own unit
			t.Errorf("%s gave %q, %v", command[1], output, err)
		}
	}
}
