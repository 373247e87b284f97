package tools

import (
	"os/exec"
	"strings"
	"testing"
)

const module = "github.com/agentdeck/agentdeck/"

// layers lists the packages from the bottom up. A trailing slash stands for every package inside a folder.
var layers = [][]string{
	{"hosts", "transcript", "tunnel", "launchd", "webui", "internal/api", "internal/config", "internal/store", "internal/qrcode"},
	{"tmux", "auth", "internal/agent", "internal/catalog", "internal/client", "controller/internal/events", "controller/internal/audit", "controller/internal/git", "controller/internal/files"},
	{"internal/agent/", "internal/console", "internal/mcp", "controller/internal/session"},
	{"internal/agents", "controller/internal/notify", "controller/internal/preset", "controller/internal/terminal", "controller/internal/history", "controller/internal/usage", "controller/internal/mail", "controller/internal/worktree"},
	{"controller/internal/sshd", "internal/doctor", "controller/internal/task", "controller/internal/room"},
	{"controller/internal/web"},
	{"controller"},
	{"cmd/agentdeck"},
}

func layerOf(path string) (layer int, ok bool) {
	for layer, names := range layers {
		for _, name := range names {
			if path == name || strings.HasSuffix(name, "/") && strings.HasPrefix(path, name) {
				return layer, true
			}
		}
	}
	return 0, false
}

func TestPackagesImportOnlyLowerLayers(t *testing.T) {
	// The binary's own packages: test helpers may import anything, and nothing here may import them.
	out, err := exec.Command("go", "list", "-deps", "-f", `{{.ImportPath}} {{join .Imports " "}}`, module+"cmd/agentdeck").Output()
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(out)) {
		paths := strings.Fields(line)
		importer, ours := strings.CutPrefix(paths[0], module)
		if !ours {
			continue
		}
		layer, ok := layerOf(importer)
		if !ok {
			t.Errorf("%s has no layer", importer)
			continue
		}
		for _, path := range paths[1:] {
			if imported, ours := strings.CutPrefix(path, module); ours {
				if other, _ := layerOf(imported); other >= layer {
					t.Errorf("%s, in layer %d, imports %s, in layer %d", importer, layer, imported, other)
				}
			}
		}
	}
}
