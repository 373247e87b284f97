package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"slices"
	"testing"

	"github.com/agentdeck/agentdeck/internal/decktest"
)

// binaryVariable passes the built binary to the isolated copy of this program. Set it to test another build.
const binaryVariable = "DECKTEST_BINARY"

func binary() string { return os.Getenv(binaryVariable) }

func TestMain(m *testing.M) {
	// Built first, while the module proxy is still in reach.
	if binary() == "" {
		if err := build(); err != nil {
			fmt.Fprintln(os.Stderr, err)
			os.Exit(1)
		}
	}
	decktest.Isolate()
	os.Exit(m.Run())
}

var (
	plainBinary = filepath.Join(decktest.Checkout(), "bin", "agentdeck-test")
	raceBinary  = filepath.Join(decktest.Checkout(), "bin", "agentdeck-race")
)

func build() error {
	if err := buildAs(plainBinary); err != nil {
		return err
	}
	if info, _ := debug.ReadBuildInfo(); slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) {
		return buildAs(raceBinary, "-race")
	}
	return nil
}

// buildAs makes that build the one under test.
func buildAs(path string, flags ...string) error {
	cmd := exec.Command("go", slices.Concat([]string{"build", "-o", path}, flags, []string{"./cmd/agentdeck"})...)
	cmd.Dir = decktest.Checkout()
	if out, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("build the binary: %w\n%s", err, out)
	}
	return os.Setenv(binaryVariable, path)
}
