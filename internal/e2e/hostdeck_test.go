package e2e

import (
	"encoding/json"
	"os"
	"path/filepath"
	"testing"

	"github.com/agentdeck/agentdeck/internal/api"
	"github.com/agentdeck/agentdeck/internal/client"
	"github.com/agentdeck/agentdeck/internal/decktest/sshserver"
)

type entry = map[string]any

// hostDeck is a deck whose hosts.json lists a real SSH server.
type hostDeck struct {
	*deck
	far *sshserver.Server
}

// startHostDeck offers Claude Code through a wrapper script, and finds the rest through the login shell.
func startHostDeck(t *testing.T) hostDeck {
	t.Helper()
	// Made first, so that it is closed after the daemon.
	far := sshserver.Start(t)
	d := hostDeck{deck: newDeck(t), far: far}
	d.must(far.WriteFile("bin/claude-wrapper", "#!/bin/sh\nclaude \"$@\"\n"))
	d.must(far.WriteFile("bin/deaf-codex", "#!/bin/sh\nexec codex --no-daemon\n"))
	d.writeData("hosts.json", []entry{d.hostEntry()})
	d.start()
	return d
}

func (d hostDeck) hostEntry() entry {
	return entry{"id": "devbox", "name": "Dev box", "ssh": d.far.SSH(), "defaultCwd": d.far.Project, "agents": []entry{
		{"id": "claude", "name": "claude", "command": d.far.Home + "/bin/claude-wrapper", "resume": []string{"--resume"}},
		{"id": "codex"},
		{"id": "deaf", "agent": "codex", "command": "~/bin/deaf-codex"},
		{"id": "shell"},
	}}
}

// writeData writes a file in the data folder: text as it is, and anything else as JSON.
func (d *deck) writeData(name string, content any) {
	d.t.Helper()
	text, ok := content.(string)
	if !ok {
		encoded, err := json.MarshalIndent(content, "", "  ")
		d.must(err)
		text = string(encoded)
	}
	d.must(os.MkdirAll(d.dataDir, 0o700))
	d.must(os.WriteFile(filepath.Join(d.dataDir, name), []byte(text), 0o600))
}

// openFar starts an agent on the host, and waits until it takes messages. The session's tmux and files are the host's.
func (d hostDeck) openFar(agent string, flags ...string) *session {
	d.t.Helper()
	s := d.handleFar(runJSON[api.Session](d.deck, append([]string{"new", agent, "--host", "devbox"}, flags...)...))
	s.awaitState(api.StateIdle)
	return s
}

func (d hostDeck) handleFar(view api.Session) *session {
	there := *d.deck
	there.Machine = d.far.Machine
	return &session{deck: &there, id: view.ID, path: client.SessionPath(view.ID), pane: "=" + view.Tmux + ":"}
}

// mend restores the link and uses the host, which spares the test the wait for the next try.
func (d hostDeck) mend() {
	d.t.Helper()
	d.far.Restore()
	d.eventually("the host to answer", func() bool {
		_, err := client.Call[api.FolderList](d.t.Context(), d.api, "GET", "/folders?host=devbox", nil)
		return err == nil
	})
}
