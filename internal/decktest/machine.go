// Package decktest makes scratch machines for tests and the demo: a home of their own, a private tmux server,
// and the real agent CLIs pointed at a scripted model.
package decktest

import (
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/agentdeck/agentdeck/internal/decktest/model"
)

// Machine is a scratch computer. Nothing on it reads or writes the real home.
type Machine struct {
	Home string `json:"home"`
	// Project is a git repository in Home that both CLIs trust.
	Project string `json:"project"`
	// URL is where a daemon started with Env listens.
	URL   string            `json:"url"`
	Env   map[string]string `json:"env"`
	Model *model.Server     `json:"-"`
	// Internet is set by StartInternet.
	Internet *Internet `json:"internet,omitempty"`

	root string
}

// Checkout returns the root of the repository that this program was built from.
func Checkout() string {
	_, file, _, _ := runtime.Caller(0)
	return filepath.Join(filepath.Dir(file), "..", "..")
}

// NewMachine makes a machine. Close it when done.
func NewMachine() (*Machine, error) {
	// Not the default temporary folder: on macOS it is too long for a socket's path.
	root, err := os.MkdirTemp("/tmp", "deck")
	if err == nil {
		root, err = filepath.EvalSymlinks(root)
	}
	if err != nil {
		return nil, err
	}
	m := &Machine{root: root, Home: filepath.Join(root, "home"), Model: model.Start()}
	m.Project = filepath.Join(m.Home, "project")
	if err := m.furnish(); err != nil {
		return nil, errors.Join(err, m.Close())
	}
	return m, nil
}

func (m *Machine) furnish() error {
	ports := []string{FreePort(), FreePort()}
	m.URL = "http://localhost:" + ports[0]
	key := "sk-made-up-" + rand.Text()
	m.Env = map[string]string{
		"HOME": m.Home, "PATH": searchPath(), "SHELL": "/bin/bash", "LANG": utf8Locale(), "TERM": "xterm-256color",
		"TMPDIR": filepath.Join(m.root, "tmp"), "TMUX_TMPDIR": filepath.Join(m.root, "tmp"),

		"AGENT_DECK_PORT": ports[0], "AGENT_DECK_REMOTE_PORT": ports[1],
		"AGENT_DECK_TMUX_SOCKET": "scratch", "AGENT_DECK_TUNNEL_PROVIDER": "off",

		"ANTHROPIC_BASE_URL": m.Model.URL, "ANTHROPIC_API_KEY": key, "SCRIPTED_API_KEY": key,
		"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1", "CLAUDE_CODE_TMPDIR": filepath.Join(m.root, "tmp"),
	}
	claudeState, err := json.Marshal(map[string]any{
		"hasCompletedOnboarding":  true,
		"hasSeenAutoDefaultNudge": true,
		"customApiKeyResponses":   map[string]any{"approved": []string{key[len(key)-20:]}},
		"projects":                map[string]any{m.Project: map[string]any{"hasTrustDialogAccepted": true}},
	})
	if err != nil {
		return err
	}
	for name, content := range map[string]string{
		"../tmp/.keep":          "",
		"project/README.md":     "# A scratch project\n",
		".bash_profile":         "PS1='\\w \\$ '\nPATH='" + m.Env["PATH"] + "'\n",
		".claude.json":          string(claudeState),
		".claude/settings.json": `{"permissions": {"defaultMode": "default"}}`,
		".codex/config.toml":    fmt.Sprintf(codexConfig, m.Model.URL+"/v1", m.Project),
	} {
		if err := m.WriteFile(name, content); err != nil {
			return err
		}
	}
	if err := m.furnishPi(); err != nil {
		return err
	}
	return m.Command("git", "init", "--quiet", m.Project).Run()
}

const codexConfig = `model_provider = "scripted"
check_for_update_on_startup = false

# The scratch home is under /tmp, where Codex would otherwise write without asking.
[sandbox_workspace_write]
exclude_slash_tmp = true

[model_providers.scripted]
name = "scripted"
base_url = %q
env_key = "SCRIPTED_API_KEY"

[projects.%q]
trust_level = "trusted"
`

// searchPath has the pinned agent CLIs first, then the folders of the tools that they and the daemon need.
func searchPath() string {
	folders := []string{filepath.Join(Checkout(), "internal", "decktest", "agents", "node_modules", ".bin")}
	for _, tool := range []string{"tmux", "node", "git"} {
		if path, err := exec.LookPath(tool); err == nil {
			folders = append(folders, filepath.Dir(path))
		}
	}
	return strings.Join(slices.Compact(append(folders, "/usr/bin", "/bin")), ":")
}

func utf8Locale() string {
	if runtime.GOOS == "darwin" {
		return "en_US.UTF-8"
	}
	return "C.UTF-8"
}

// WriteFile writes an executable file at a path relative to Home, making its folders.
func (m *Machine) WriteFile(name, content string) error {
	path := filepath.Join(m.Home, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return os.WriteFile(path, []byte(content), 0o700)
}

// Environ returns Env as NAME=value pairs.
func (m *Machine) Environ() (pairs []string) {
	for _, name := range slices.Sorted(maps.Keys(m.Env)) {
		pairs = append(pairs, name+"="+m.Env[name])
	}
	return pairs
}

// Command returns a command that runs in Home with only Env.
func (m *Machine) Command(program string, args ...string) *exec.Cmd {
	cmd := exec.Command(program, args...)
	cmd.Env, cmd.Dir = m.Environ(), m.Home
	return cmd
}

// Tmux returns a tmux command for the machine's own server.
func (m *Machine) Tmux(args ...string) *exec.Cmd {
	return m.Command("tmux", append([]string{"-u", "-L", m.Env["AGENT_DECK_TMUX_SOCKET"]}, args...)...)
}

// Close ends the machine's tmux servers and its model, and removes its files.
func (m *Machine) Close() error {
	sockets, _ := filepath.Glob(filepath.Join(m.root, "tmp", "tmux-*", "*"))
	var pids []string
	for _, socket := range sockets {
		panes, _ := m.Command("tmux", "-S", socket, "list-panes", "-a", "-F", "#{?pane_dead,,#{pane_pid}}", ";", "kill-server").Output()
		pids = append(pids, strings.Fields(string(panes))...)
	}
	// An agent writes to its home while it shuts down.
	poll(func() bool { return !slices.ContainsFunc(pids, Running) })
	m.Model.Close()
	if m.Internet != nil {
		m.Internet.Proxy.Close()
	}
	var err error
	poll(func() bool { err = os.RemoveAll(m.root); return err == nil })
	return err
}

// Running reports whether a process exists and is not a zombie.
func Running(pid string) bool {
	state, err := exec.Command("ps", "-o", "stat=", "-p", pid).Output()
	return err == nil && !strings.HasPrefix(strings.TrimSpace(string(state)), "Z")
}
