package e2e

import (
	"bytes"
	"encoding/json"
	"errors"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/agentdeck/agentdeck/internal/api"
	"github.com/agentdeck/agentdeck/internal/client"
	"github.com/agentdeck/agentdeck/internal/decktest"
)

// deck is a scratch machine and its daemon.
type deck struct {
	*decktest.Machine
	t       testing.TB
	program string
	dataDir string
	api     *client.Client
	daemon  *exec.Cmd
	ended   chan struct{}
	// logPath collects the output of every run of the daemon.
	logPath string
}

// newDeck makes a machine whose daemon has not been started, so that Env can still be changed.
func newDeck(t testing.TB) *deck {
	t.Helper()
	m := decktest.Start(t)
	// The race detector otherwise holds up every command's exit for a second.
	m.Env["GORACE"] = "atexit_sleep_ms=0"
	d := &deck{Machine: m, t: t, program: binary(), dataDir: filepath.Join(m.Home, ".agent-deck"), logPath: filepath.Join(t.TempDir(), "daemon.log")}
	d.api = client.New(d.dataDir, "")
	t.Cleanup(func() {
		if t.Failed() {
			d.dump()
		}
		d.signal(syscall.SIGTERM)
		if log := d.log(); strings.Contains(log, "DATA RACE") || strings.Contains(log, "panic") {
			t.Errorf("the daemon's log:\n%s", log)
		}
	})
	return d
}

func startDeck(t testing.TB) *deck {
	t.Helper()
	d := newDeck(t)
	d.start()
	return d
}

// launch starts the daemon, and doesn't wait for it to serve.
func (d *deck) launch() {
	d.t.Helper()
	log, err := os.OpenFile(d.logPath, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	d.must(err)
	defer log.Close()
	daemon, ended := d.Command(d.program), make(chan struct{})
	daemon.Stdout, daemon.Stderr = log, log
	d.must(daemon.Start())
	d.daemon, d.ended = daemon, ended
	go func() {
		_ = daemon.Wait()
		close(ended)
	}()
}

func (d *deck) start() {
	d.t.Helper()
	d.launch()
	d.eventually("the daemon to serve", func() bool {
		select {
		case <-d.ended:
			d.t.Fatalf("the daemon exited:\n%s", d.log())
		default:
		}
		_, err := d.api.Status(d.t.Context())
		return err == nil
	})
}

// signal ends the daemon, if it runs, and waits for that.
func (d *deck) signal(signal syscall.Signal) {
	if d.daemon != nil {
		_ = d.daemon.Process.Signal(signal)
		<-d.ended
		d.daemon = nil
	}
}

func (d *deck) crashAndRestart() {
	d.t.Helper()
	d.signal(syscall.SIGKILL)
	d.start()
}

func (d *deck) log() string {
	log, _ := os.ReadFile(d.logPath)
	return string(log)
}

func (d *deck) dump() {
	d.t.Logf("the daemon's log:\n%s", d.log())
	if d.daemon == nil {
		return
	}
	out, _ := d.try("ls", "--json")
	var sessions []api.Session
	_ = json.Unmarshal([]byte(out), &sessions)
	for _, s := range sessions {
		screen, _ := d.try("screen", s.ID)
		view, _ := json.Marshal(s)
		d.t.Logf("%s\n%s", view, strings.Join(strings.FieldsFunc(screen, func(r rune) bool { return r == '\n' }), "\n"))
	}
}

func (d *deck) must(err error) {
	d.t.Helper()
	if err != nil {
		d.t.Fatal(err)
	}
}

func (d *deck) eventually(what string, condition func() bool) {
	d.t.Helper()
	decktest.Eventually(d.t, what, condition)
}

// try runs the CLI and returns its output, or its error output as an error.
func (d *deck) try(args ...string) (string, error) {
	program := d.program
	// Starting under the race detector costs many times what a short command does.
	if program == raceBinary {
		program = plainBinary
	}
	cmd := d.Command(program, args...)
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		return string(out), errors.New(stderr.String())
	}
	return string(out), nil
}

func (d *deck) run(args ...string) string {
	d.t.Helper()
	out, err := d.try(args...)
	if err != nil {
		d.t.Fatalf("agentdeck %q: %v", args, err)
	}
	return out
}

// refuses expects the CLI to fail with one line that has these words.
func (d *deck) refuses(words string, args ...string) {
	d.t.Helper()
	out, err := d.try(args...)
	if err == nil || !strings.Contains(err.Error(), words) || strings.Count(err.Error(), "\n") != 1 {
		d.t.Errorf("agentdeck %q gave %q and %v, want one line with %q", args, out, err, words)
	}
}

// runJSON runs the CLI with --json and decodes its one value.
func runJSON[T any](d *deck, args ...string) (value T) {
	d.t.Helper()
	d.must(json.Unmarshal([]byte(d.run(append([]string{"--json"}, args...)...)), &value))
	return value
}

// call makes an API call that must succeed.
func call[T any](d *deck, method, path string, body any) T {
	d.t.Helper()
	reply, err := client.Call[T](d.t.Context(), d.api, method, path, body)
	d.must(err)
	return reply
}

func wantCode(t testing.TB, err error, code api.Code) {
	t.Helper()
	if refusal, ok := errors.AsType[*api.Error](err); !ok || refusal.Code != code {
		t.Errorf("got %v, want %s", err, code)
	}
}

// exists reports whether the project has this file.
func (d *deck) exists(name string) bool {
	_, err := os.Stat(filepath.Join(d.Project, name))
	return err == nil
}

// open starts an agent in the project and waits until it takes messages.
func (d *deck) open(agent string) *session {
	d.t.Helper()
	s := d.create(api.NewSession{Agent: agent, Cwd: d.Project})
	s.awaitState(api.StateIdle)
	return s
}

func (d *deck) create(request api.NewSession) *session {
	d.t.Helper()
	view := call[api.Session](d, http.MethodPost, "/sessions", request)
	return &session{deck: d, id: view.ID, path: client.SessionPath(view.ID), pane: "=" + view.Tmux + ":"}
}

// onBothAgents runs a test for Claude Code and for Codex, each with a deck of its own.
func onBothAgents(t *testing.T, test func(t *testing.T, agent string)) {
	t.Parallel()
	for _, agent := range []string{"claude", "codex"} {
		t.Run(agent, func(t *testing.T) {
			t.Parallel()
			test(t, agent)
		})
	}
}
