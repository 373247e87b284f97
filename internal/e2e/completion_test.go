package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestCompletion(t *testing.T) {
	t.Parallel()
	s := startDeck(t).open("shell")
	for line, want := range map[string]string{
		"res":                    "reset-auth resume",
		"comple":                 "completion",
		"--po":                   "--port",
		"service st":             "start stop status",
		"--json new --cwd . cl":  "claude",
		"new --pr":               "--prompt",
		"new --cwd ":             "",
		"inspect log --agent co": "codex",
		"completion ":            "bash zsh fish",
	} {
		if got := strings.Fields(s.run(append([]string{"complete", "--"}, strings.Split(line, " ")...)...)); strings.Join(got, " ") != want {
			t.Errorf("%q completes to %q, want %q", line, got, want)
		}
	}

	t.Log("in a real bash, a name stays text")
	s.run("rename", s.id, "my $(touch ran) work")
	s.must(os.Symlink(binary(), filepath.Join(s.Home, "agentdeck")))
	s.send(`PATH=$HOME:$PATH; eval "$(agentdeck completion bash)"; echo load''ed`)
	s.awaitScreen("loaded")
	s.desk("agentdeck log my", "Tab")
	s.awaitScreen(`agentdeck log my\ \$\(touch\ ran\)\ work`)
	if s.exists("ran") {
		t.Error("the name was run")
	}
}
