package e2e

import (
	"context"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/agentdeck/agentdeck/internal/api"
)

var raceRounds = flag.Int("rounds", 10, "messages for each agent in the AmongApprovals tests")

func TestSendingAmongApprovals(t *testing.T) {
	onBothAgents(t, func(t *testing.T, agent string) { sendAmongApprovals(t, startDeck(t).open(agent)) })
}

// The queue waits while Codex works, which hides the race. Here its title always says Ready, as a late one would.
func TestSendingAmongApprovalsToACodexThatSeemsIdle(t *testing.T) {
	t.Parallel()
	d := newDeck(t)
	d.must(d.WriteFile("wrapper", "#!/bin/sh\nexec codex \"$@\" -c 'tui.terminal_title=[\"project\",\"session-id\"]'\n"))
	d.Env["AGENT_DECK_CODEX_BIN"], d.Project = filepath.Join(d.Home, "wrapper"), filepath.Join(d.Home, "Ready")
	d.must(os.Mkdir(d.Project, 0o700))
	d.start()
	sendAmongApprovals(t, d.open("codex"))
}

// Every message makes the model ask for approval after a random wait, while further messages are being typed.
// The sleeps are the random moments under test, not waits.
func sendAmongApprovals(t *testing.T, s *session) {
	ctx, stop := context.WithCancel(t.Context())
	var denier sync.WaitGroup
	defer denier.Wait()
	defer stop()
	var denied int
	denier.Go(func() {
		for jitter := rand.New(rand.NewPCG(1, 1)); ctx.Err() == nil; time.Sleep(time.Duration(jitter.IntN(150)) * time.Millisecond) {
			view, err := s.api.Session(ctx, s.id)
			if err != nil || view.Prompt == nil {
				continue
			}
			no := slices.IndexFunc(view.Prompt.Options, func(option api.Option) bool { return option.Deny })
			if _, err := s.api.Answer(ctx, s.id, api.Answer{Prompt: view.Prompt.ID, Options: []int{no}}); err == nil {
				denied++
			}
		}
	})
	var want []string
	jitter := rand.New(rand.NewPCG(2, 2))
	for i := range *raceRounds {
		want = append(want, fmt.Sprint("run later: touch approved-", i))
		id := s.send(want[i])
		// Keep the queue short, so that the moment of typing is as random as the moment of asking.
		s.eventually("the message to leave the queue", func() bool { return s.delivery(id).State != api.DeliveryQueued })
		time.Sleep(time.Duration(jitter.IntN(500)) * time.Millisecond)
	}
	s.eventually("every message to be logged", func() bool { return len(s.chat().Queue) == 0 })
	s.awaitState(api.StateIdle)
	stop()
	denier.Wait()
	s.wantSaid(api.RoleUser, want...)
	if approved, _ := filepath.Glob(filepath.Join(s.Project, "approved-*")); len(approved) > 0 || denied == 0 {
		t.Errorf("%d prompts were denied, and these ran: %q", denied, approved)
	}
	t.Logf("%d messages, %d approvals denied", len(want), denied)
}
