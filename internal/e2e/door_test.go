package e2e

import (
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/agentdeck/agentdeck/internal/api"
	"github.com/agentdeck/agentdeck/internal/decktest"
	"github.com/agentdeck/agentdeck/internal/decktest/sshserver"
)

// door is a deck's SSH door, and a made-up key for it that is not yet authorised.
type door struct {
	*deck
	publicKey string
	ssh       []string
}

// openDoor restarts the daemon with its door open.
func (d *deck) openDoor() door {
	d.t.Helper()
	port, key := decktest.FreePort(), filepath.Join(d.Home, "door_key")
	d.Env["AGENT_DECK_SSH_PORT"] = port
	d.crashAndRestart()
	publicKey, err := sshserver.NewKey(key)
	d.must(err)
	ssh := []string{"ssh", "-F", "/dev/null", "-i", key, "-p", port, "-l", "owner"}
	for _, option := range []string{
		"IdentitiesOnly=yes", "IdentityAgent=none", "BatchMode=yes", "LogLevel=ERROR", "StrictHostKeyChecking=accept-new",
		"UserKnownHostsFile=" + filepath.Join(d.Home, "known_hosts"), "GlobalKnownHostsFile=/dev/null",
	} {
		ssh = append(ssh, "-o", option)
	}
	return door{deck: d, publicKey: publicKey, ssh: ssh}
}

func (d door) wantAnswer(succeeds bool, words string, args ...string) {
	d.t.Helper()
	out, err := d.Command("ssh", slices.Concat(d.ssh[1:], args)...).CombinedOutput()
	if (err == nil) != succeeds || !strings.Contains(string(out), words) {
		d.t.Errorf("ssh %q gave %q and %v, want %q", args, out, err, words)
	}
}

// deskTerminal is a real terminal emulator: a tmux server of its own, with one program in it.
type deskTerminal struct{ *deck }

func (d *deck) runAtDesk(argv ...string) deskTerminal {
	desk := deskTerminal{d}
	desk.tmux(slices.Concat([]string{"-f", "/dev/null", "new-session", "-d", "-x", "90", "-y", "30", "sh", "-c", `"$@"; echo "left with $?"; exec cat`, "sh"}, argv)...)
	return desk
}

func (d deskTerminal) tmux(args ...string) string {
	d.t.Helper()
	return d.MustTmux(d.t, append([]string{"-L", "desk"}, args...)...)
}

func (d deskTerminal) awaitText(text string) {
	d.t.Helper()
	d.eventually("the desk to show "+text, func() bool { return strings.Contains(d.tmux("capture-pane", "-p", "-J"), text) })
}

// awaitSameAs waits until the desk shows what the session's pane holds, cell for cell.
func (d deskTerminal) awaitSameAs(s *session) {
	d.t.Helper()
	d.eventually("the two screens to agree", func() bool {
		return d.tmux("capture-pane", "-p") == s.MustTmux(d.t, "capture-pane", "-p", "-t", s.pane)
	})
}

// staircase is a full-screen program whose cursor moves down without going back to the first column.
const staircase = `#!/bin/sh
stty -onlcr
printf '\033[?1049h\033[H\033[2J\033[5;20H'
for step in 한글 two three four; do printf '%s\n' "$step"; done
printf '\033[25;60Hdrawn'
read -r _
`

func TestTheRealSSHClientShowsAFullScreenProgramThroughTheDoor(t *testing.T) {
	t.Parallel()
	d := newDeck(t).openDoor()
	d.writeData("authorized_keys", "# mine\n"+d.publicKey)
	d.must(d.WriteFile("project/stairs", staircase))
	s := d.create(api.NewSession{Agent: "shell", Cwd: d.Project, Name: "my shell"})
	desk := d.runAtDesk(append(d.ssh, "localhost")...)
	desk.awaitText("my shell")
	desk.awaitText("Ctrl+] detaches")
	desk.tmux("send-keys", "1", "Enter")
	s.awaitFormat("#{window_width}x#{window_height}", "90x30")
	desk.awaitText("project")
	desk.tmux("send-keys", "./stairs", "Enter")
	desk.awaitText("drawn")
	desk.awaitSameAs(s)

	desk.tmux("resize-window", "-x", "110", "-y", "35")
	s.awaitFormat("#{window_width}x#{window_height}", "110x35")
	desk.awaitSameAs(s)

	desk.tmux("send-keys", "C-]")
	desk.awaitText("Detached")
	s.awaitFormat("#{session_attached} #{pane_dead}", "0 0")
	if modes := strings.TrimSpace(desk.tmux("display-message", "-p", "#{alternate_on} #{cursor_flag}")); modes != "0 1" {
		t.Errorf("the desk was left in modes %s", modes)
	}

	// Taking the key away ends a connection that it has let in.
	d.writeData("authorized_keys", "")
	desk.awaitText("left with 255")
	audit, _ := os.ReadFile(filepath.Join(d.dataDir, "audit.log"))
	for _, event := range []string{`"logged_in_by_key","via":"ssh"`, `"terminal_opened","via":"ssh"`} {
		if strings.Count(string(audit), event) != 1 {
			t.Errorf("the audit log lacks one %s:\n%s", event, audit)
		}
	}
}

func TestTheDoorAdmitsOnlyListedKeysAndOffersNothingElse(t *testing.T) {
	t.Parallel()
	d := newDeck(t).openDoor()
	d.create(api.NewSession{Agent: "shell", Name: "listed"})
	d.wantAnswer(false, "Permission denied (publickey)", "localhost")
	another, err := sshserver.NewKey(filepath.Join(d.Home, "another_key"))
	d.must(err)
	for _, keys := range []string{"", "not a key\n", another, `command="true" ` + d.publicKey} {
		d.writeData("authorized_keys", keys)
		d.wantAnswer(false, "Permission denied (publickey)", "localhost")
	}
	d.writeData("authorized_keys", another+d.publicKey)
	d.wantAnswer(true, "listed", "localhost")
	// The client has pinned the host key by now.
	d.crashAndRestart()
	d.wantAnswer(false, "runs no commands", "localhost", "touch", d.Project+"/ran")
	d.wantAnswer(false, "There is no session", "-tt", "localhost", "touch", d.Project+"/ran")
	d.wantAnswer(false, "subsystem request failed", "-s", "localhost", "sftp")
	d.wantAnswer(false, "stdio forwarding failed", "-W", net.JoinHostPort("127.0.0.1", d.Env["AGENT_DECK_PORT"]), "localhost")
	d.wantAnswer(false, "remote port forwarding failed", "-o", "ExitOnForwardFailure=yes", "-R", decktest.FreePort()+":127.0.0.1:"+d.Env["AGENT_DECK_PORT"], "localhost")
	if audit, _ := os.ReadFile(filepath.Join(d.dataDir, "audit.log")); d.exists("ran") || !strings.Contains(string(audit), "key_refused") {
		t.Errorf("a command ran, or the audit log lacks the refusals:\n%s", audit)
	}
}

func TestTheDoorAndAttachOutlastARemoteSessionsOutage(t *testing.T) {
	t.Parallel()
	for _, way := range []string{"door", "attach"} {
		t.Run(way, func(t *testing.T) {
			t.Parallel()
			d := startHostDeck(t)
			s := d.openFar("shell", "--name", "afar")
			var desk deskTerminal
			if way == "door" {
				door := d.openDoor()
				d.writeData("authorized_keys", door.publicKey)
				desk = d.runAtDesk(append(door.ssh, "-t", "localhost", "afar")...)
			} else {
				desk = d.runAtDesk(binary(), "attach")
				desk.awaitText("afar")
				desk.tmux("send-keys", "afar", "Enter")
			}
			desk.awaitText("~/project")
			d.far.Cut()
			desk.awaitText("Reconnecting. Dev box can't be reached")
			d.mend()
			desk.awaitText("~/project")
			desk.tmux("send-keys", "echo far-$((6*7))", "Enter")
			desk.awaitText("far-42")
			desk.awaitSameAs(s)
			desk.tmux("send-keys", "C-]")
			desk.awaitText("left with 0")
			if alternate := strings.TrimSpace(desk.tmux("display-message", "-p", "#{alternate_on}")); alternate != "0" {
				t.Error("the desk was left on the alternate screen")
			}
		})
	}
}
