package tmux_test

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/uuid"

	"github.com/agentdeck/agentdeck/hosts"
	"github.com/agentdeck/agentdeck/internal/decktest"
	"github.com/agentdeck/agentdeck/internal/decktest/sshserver"
	"github.com/agentdeck/agentdeck/tmux"
)

// remoteRig is a shell in a tmux session on a real SSH server.
type remoteRig struct {
	*sshserver.Server
	t       *testing.T
	host    *hosts.Host
	client  *tmux.Client
	session *tmux.Session
}

func startRemoteRig(t *testing.T) *remoteRig {
	t.Helper()
	t.Parallel()
	r := &remoteRig{Server: sshserver.Start(t), t: t}
	r.must(r.WriteFile(".bashrc", "printf '\\033[1mwelcome'\n"))
	var err error
	r.host, err = hosts.Local([]string{"HOME=" + t.TempDir(), "PATH=" + os.Getenv("PATH")}).Remote(hosts.RemoteOptions{ID: "devbox", SSH: r.SSH()})
	r.must(err)
	t.Cleanup(r.host.Disconnect)
	r.must(r.host.Connect(t.Context()))
	r.client, err = tmux.New(t.Context(), r.host, tmux.Options{Socket: r.Env["AGENT_DECK_TMUX_SOCKET"]})
	r.must(err)
	r.session, err = r.client.Create(t.Context(), tmux.Spec{ID: uuid.NewString(), Dir: r.Home, Argv: []string{"/bin/sh"}})
	r.must(err)
	return r
}

func (r *remoteRig) must(err error) {
	r.t.Helper()
	if err != nil {
		r.t.Fatal(err)
	}
}

func (r *remoteRig) attach(cols, rows int) *tmux.Attachment {
	r.t.Helper()
	viewer, err := r.session.Attach(r.t.Context(), cols, rows)
	r.must(err)
	r.t.Cleanup(viewer.Close)
	return viewer
}

func (r *remoteRig) typeIn(viewer *tmux.Attachment, keys string) {
	r.t.Helper()
	_, err := viewer.Write([]byte(keys))
	r.must(err)
}

// awaitFormat surveys, as the daemon would, until a format has this value.
func (r *remoteRig) awaitFormat(format, want string) {
	r.t.Helper()
	decktest.Eventually(r.t, format+" to be "+want, func() bool {
		_, err := r.client.Survey(r.t.Context())
		r.must(err)
		return strings.TrimSpace(r.MustTmux(r.t, "display-message", "-p", "-t", "="+tmux.SessionName(r.session.ID())+":", format)) == want
	})
}

func TestRemoteViewersTypeResizeAndTakeTheSize(t *testing.T) {
	const size = "#{window_width}x#{window_height}"
	r := startRemoteRig(t)
	desk := r.attach(150, 40)
	r.awaitFormat(size, "150x40")
	r.must(desk.Resize(140, 35))
	r.awaitFormat(size, "140x35")
	phone := r.attach(45, 20)
	r.awaitFormat("#{session_attached} "+size, "2 140x35")
	r.must(phone.TakeSize(t.Context()))
	// ssh would take this line's start for its own order to hang up.
	r.typeIn(phone, "\r~.\recho 한글-$((6*7))\r")
	r.awaitFormat(size, "45x20")
	var drawn strings.Builder
	for chunk := range phone.Output() {
		if drawn.Write(chunk); strings.Contains(drawn.String(), "한글-42") {
			break
		}
	}
	if !strings.Contains(drawn.String(), "한글-42") || strings.Contains(drawn.String(), "welcome") {
		t.Errorf("the viewer got %q", drawn.String())
	}
}

func TestARemoteViewerThatWasMovedIsClosed(t *testing.T) {
	r := startRemoteRig(t)
	r.attach(80, 24)
	r.MustTmux(t, "new-session", "-d", "-s", "private", "sh")
	r.MustTmux(t, "switch-client", "-c", strings.TrimSpace(r.MustTmux(t, "list-clients", "-F", "#{client_name}")), "-t", "=private")
	r.awaitFormat("#{S:#{session_attached}}", "00")
}

func TestAStalledRemoteViewerHoldsUpNothingElse(t *testing.T) {
	r := startRemoteRig(t)
	r.typeIn(r.attach(200, 60), "od /dev/urandom\r")
	r.awaitFormat("#{session_attached}", "0")
	if r.Connections() != 1 {
		t.Errorf("the link was replaced: %d connections", r.Connections())
	}
}

func TestARemoteSessionOutlivesItsLinkAndIsNotTakenForGone(t *testing.T) {
	r := startRemoteRig(t)
	before, err := r.session.Capture(t.Context())
	r.must(err)
	viewer := r.attach(80, 24)
	r.Cut()
	for range viewer.Output() { //nolint:revive // it ends with the link
	}
	_, surveyErr := r.client.Survey(t.Context())
	_, attachErr := r.session.Attach(t.Context(), 80, 24)
	for _, err := range []error{surveyErr, attachErr, r.session.Kill(t.Context())} {
		if _, down := errors.AsType[*hosts.UnreachableError](err); !down {
			t.Errorf("got %v while the link was cut", err)
		}
	}
	r.Restore()
	r.must(r.host.Connect(t.Context()))
	r.typeIn(r.attach(80, 24), "echo $$ >pid; exec cat\r")
	r.awaitFormat("#{pane_current_command}", "cat")
	pid, _ := os.ReadFile(filepath.Join(r.Home, "pid"))
	if after, err := r.session.Capture(t.Context()); err != nil || after.PID != before.PID || !decktest.Running(strings.TrimSpace(string(pid))) {
		t.Errorf("the pid went from %d to %d, %v", before.PID, after.PID, err)
	}
	r.must(r.session.Kill(t.Context()))
	if decktest.Running(strings.TrimSpace(string(pid))) {
		t.Error("the program outlived its session")
	}
}
