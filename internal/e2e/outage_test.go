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
	"github.com/agentdeck/agentdeck/internal/decktest"
	"github.com/agentdeck/agentdeck/internal/decktest/sshserver"
)

func TestACutLinkRecoversWithTheSameAgentAndEveryMessage(t *testing.T) {
	onBothAgents(t, func(t *testing.T, agent string) {
		d := startHostDeck(t)
		s := d.openFar(agent)
		s.converse("before")
		pid, viewer := s.view().PID, s.watch(100, 40)

		d.far.Cut()
		if outage := s.awaitState(api.StateReconnecting).Outage; !strings.HasPrefix(outage.Error, "Dev box can't be reached: the connection was closed") {
			t.Errorf("the outage is %+v", outage)
		}
		waiting := s.send("say: one")
		s.send("say: two")
		if listed := d.run("ls"); !strings.Contains(listed, "reconnecting, 2 queued") || s.delivery(waiting).State != api.DeliveryQueued {
			t.Errorf("ls gave %s", listed)
		}
		// Nothing prompts the daemon here: it tries again by itself.
		d.far.Restore()
		s.awaitState(api.StateIdle)
		s.awaitReply("two")
		viewer.awaitOutput("two")

		// This cut meets a message at whatever step of typing it has come to.
		racing := s.send("say: three")
		s.eventually("typing to begin", func() bool { return s.delivery(racing).State != api.DeliveryQueued })
		d.far.Cut()
		s.awaitState(api.StateReconnecting)
		d.mend()
		s.awaitReply("three")
		s.awaitDelivery(racing, api.DeliverySent)
		s.wantSaid(api.RoleUser, "say: before", "say: one", "say: two", "say: three")
		if panes := strings.TrimSpace(d.far.MustTmux(t, "list-panes", "-a", "-F", "#{pane_pid}")); panes != strconv.Itoa(pid) || s.view().PID != pid {
			t.Errorf("the host runs %q, want only %d", panes, pid)
		}
	})
}

func TestEndingsWaitForTheHostEvenAcrossARestart(t *testing.T) {
	t.Parallel()
	d := startHostDeck(t)
	deleted, stopped, ended := d.openFar("shell"), d.openFar("shell"), d.openFar("shell")
	pids := []string{strconv.Itoa(deleted.view().PID), strconv.Itoa(stopped.view().PID)}
	d.far.Cut()
	deleted.awaitState(api.StateReconnecting)
	deleted.send("touch typed")
	if said := d.run("rm", deleted.id); !strings.Contains(said, "will be deleted when it is back") {
		t.Errorf("rm said %q", said)
	}
	if view := runJSON[api.Session](d.deck, "stop", stopped.id); view.Outage == nil || view.Outage.Pending != api.PendingStop {
		t.Errorf("stop gave %+v", view)
	}
	d.refuses("Dev box can't be reached", "new", "shell", "--host", "devbox")
	ended.desk("exit 255", "Enter")

	// A broken file must not strand them.
	d.writeData("hosts.json", "[{")
	d.crashAndRestart()
	if view := deleted.view(); view.State != api.StateReconnecting || view.Outage.Pending != api.PendingDelete || !decktest.Running(pids[0]) {
		t.Errorf("after the restart it is %+v", view)
	}
	d.mend()
	d.eventually("the deletion", func() bool { return len(runJSON[[]api.Session](d.deck, "ls")) == 2 })
	if exit := stopped.awaitState(api.StateExited).Exit; exit.Reason != api.ExitStopped {
		t.Errorf("the stopped one has %+v", exit)
	}
	if exit := ended.awaitState(api.StateExited).Exit; exit.Reason != api.ExitEnded || *exit.Status != 255 {
		t.Errorf("the one that ended by itself has %+v", exit)
	}
	if decktest.Running(pids[0]) || decktest.Running(pids[1]) || deleted.exists("typed") {
		t.Error("an agent outlived its ending, or was typed into after it")
	}
}

func TestRemoteSessionsAreFoundAgainWithoutTheDatabase(t *testing.T) {
	t.Parallel()
	d := startHostDeck(t)
	s := d.openFar("shell", "--name", "far away")
	d.signal(syscall.SIGTERM)
	d.must(os.Remove(filepath.Join(d.dataDir, "deck.db")))
	d.start()
	d.eventually("it to be adopted", func() bool {
		found := runJSON[[]api.Session](d.deck, "ls")
		return len(found) == 1 && found[0].ID == s.id && found[0].Host == "devbox" && found[0].Name == "far away"
	})

	d.writeData("hosts.json", "[]")
	s.await("the missing entry to be named", func(view api.Session) bool {
		return view.Outage != nil && strings.Contains(view.Outage.Error, "not in hosts.json")
	})
	d.run("rm", s.id)
	if left := runJSON[[]api.Session](d.deck, "ls"); len(left) > 0 {
		t.Errorf("a session of a host that is no longer listed can't be deleted: %+v", left)
	}
}

func TestAHostThatHangsHoldsUpNothingElse(t *testing.T) {
	t.Parallel()
	d := startHostDeck(t)
	other := hostDeck{far: sshserver.Start(t)}
	second := other.hostEntry()
	second["id"] = "second"
	d.writeData("hosts.json", []entry{d.hostEntry(), second})
	hung, near := d.openFar("shell"), d.open("shell")
	far := d.create(api.NewSession{Agent: "shell", Host: "second"})
	far.awaitState(api.StateIdle)

	d.far.Hang()
	d.eventually("a call to be stuck", d.far.Holding)
	for _, s := range []*session{near, far} {
		s.send("echo still-$((6*7))")
		s.awaitScreen("still-42")
	}
	call[api.Choices](d.deck, http.MethodGet, "/choices", nil)
	// The order is the proof: all of that was done while the first call to the host was still waiting.
	for _, view := range runJSON[[]api.Session](d.deck, "ls") {
		if view.State == api.StateReconnecting {
			t.Errorf("the other sessions were served only after %s was given up on", view.Host)
		}
	}
	hung.awaitState(api.StateReconnecting)
	hung.send("echo back-$((6*7))")
	d.mend()
	hung.awaitState(api.StateIdle)
	hung.awaitScreen("back-42")
}
