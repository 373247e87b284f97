package e2e

import (
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/agentdeck/agentdeck/internal/api"
	"github.com/agentdeck/agentdeck/internal/client"
)

// reboot ends the daemon and then tmux, as a shutdown does, and starts the daemon again.
func (d *deck) reboot() {
	d.t.Helper()
	d.signal(syscall.SIGTERM)
	d.MustTmux(d.t, "kill-server")
	d.start()
}

func TestResumeAllAfterReboot(t *testing.T) {
	t.Parallel()
	for _, agent := range []string{"claude", "codex", "pi"} {
		t.Run(agent, func(t *testing.T) {
			t.Parallel()
			d := startDeck(t)
			sessions := map[string]*session{"apples": d.open(agent), "pears": d.open(agent)}
			for word, s := range sessions {
				s.converse(word)
			}
			stopped := d.open("shell")
			d.run("stop", stopped.id)

			d.reboot()
			for word, s := range sessions {
				if exit := s.awaitState(api.StateExited).Exit; !exit.Interrupted {
					t.Errorf("the exit is %+v", exit)
				}
				if screen := s.screen(); !strings.Contains(screen, "say: "+word) {
					t.Errorf("the last screen is %q", screen)
				}
				s.wantSaid(api.RoleAssistant, word)
				d.refuses("agentdeck resume", "send", s.id, "hello")
			}

			if outcomes := runJSON[[]api.Resumed](d, "resume", "--all"); len(outcomes) != 2 || stopped.view().Exit == nil {
				t.Fatalf("resumed %+v", outcomes)
			}
			for word, other := range map[string]string{"apples": "pears", "pears": "apples"} {
				s := sessions[word]
				s.converse("more " + word)
				s.wantSaid(api.RoleAssistant, word, "more "+word)
				if turn := d.Model.LastTurn(); !strings.Contains(turn, "say: "+word) || strings.Contains(turn, "say: "+other) {
					t.Errorf("the model was not given the conversation about %s alone", word)
				}
			}
		})
	}
}

func TestTmuxIsKilledUnderTheDaemon(t *testing.T) {
	onBothAgents(t, func(t *testing.T, agent string) {
		s := startDeck(t).open(agent)
		s.converse("before")
		s.send("run: touch approved")
		prompt := s.awaitPrompt("touch approved")
		waiting := s.send("say: waited")

		server, err := strconv.Atoi(s.format("#{pid}"))
		s.must(err)
		s.must(syscall.Kill(server, syscall.SIGKILL))
		if view := s.awaitState(api.StateExited); !view.Exit.Interrupted || view.Prompt != nil {
			t.Errorf("the session is %+v", view)
		}
		if s.answer(api.Answer{Prompt: prompt.ID, Options: []int{0}}) == nil {
			t.Error("a prompt of the dead agent took an answer")
		}
		s.awaitDelivery(waiting, api.DeliveryFailed)

		s.run("resume", "--all")
		s.converse("after")
		s.wantSaid(api.RoleUser, "say: before", "run: touch approved", "say: after")
		if s.exists("approved") {
			t.Error("the command ran with no approval")
		}
	})
}

func TestResumeBeforeAnythingWasSaid(t *testing.T) {
	onBothAgents(t, func(t *testing.T, agent string) {
		s := startDeck(t).open(agent)
		s.run("stop", s.id)
		s.run("resume", s.id)
		s.converse("at last")
	})
}

func TestResumeGivesAFreshToken(t *testing.T) {
	t.Parallel()
	s := startDeck(t).open("shell")
	caller := func() *client.Client {
		_, token, _ := strings.Cut(s.MustTmux(t, "show-environment", "-t", s.pane, "AGENT_DECK_TOKEN"), "=")
		return client.New(s.dataDir, strings.TrimSpace(token))
	}
	before := caller()
	s.send("exit 3")
	s.awaitState(api.StateExited)
	_, err := before.Resume(t.Context(), s.id)
	wantCode(t, err, api.CodeForbidden)

	pid := runJSON[api.Session](s.deck, "resume", s.id).PID
	if again := runJSON[api.Session](s.deck, "resume", s.id); pid == 0 || again.PID != pid {
		t.Errorf("resuming twice gave the processes %d and %d", pid, again.PID)
	}
	_, err = before.Sessions(t.Context())
	wantCode(t, err, api.CodeForbidden)
	_, err = caller().Sessions(t.Context())
	s.must(err)
}

func TestArchiveRestoreAndAFolderThatHasGone(t *testing.T) {
	t.Parallel()
	d := startDeck(t)
	folder := filepath.Join(d.Home, "brief")
	d.must(os.Mkdir(folder, 0o700))
	kept, homeless := d.open("shell"), d.create(api.NewSession{Agent: "shell", Cwd: folder})
	archived := d.open("shell")
	archived.send("echo last $((6*7))")
	archived.awaitScreen("last 42")
	d.run("archive", archived.id)
	d.must(os.Remove(folder))

	d.reboot()
	for _, outcome := range call[[]api.Resumed](d, http.MethodPost, "/resume", nil) {
		if failed := strings.Contains(outcome.Problem, "doesn't exist"); failed != (outcome.Session.ID == homeless.id) {
			t.Errorf("got %+v", outcome)
		}
	}
	kept.awaitState(api.StateIdle)
	if view := archived.view(); !view.Archived || view.State != api.StateExited || !strings.Contains(archived.screen(), "last 42") {
		t.Errorf("the archived session is %+v", view)
	}
	if view := runJSON[api.Session](d, "archive", "--restore", archived.id); view.Archived || view.State != api.StateExited {
		t.Errorf("the restored session is %+v", view)
	}
	d.run("archive", archived.id)
	if view := runJSON[api.Session](d, "resume", archived.id); view.Archived || view.Exit != nil {
		t.Errorf("the resumed session is %+v", view)
	}
}
