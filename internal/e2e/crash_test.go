package e2e

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/agentdeck/agentdeck/internal/api"
	"github.com/agentdeck/agentdeck/internal/client"
)

var (
	kills     = flag.Int("kills", 8, "how often TestKillsAtRandomMoments kills the daemon")
	crashSeed = flag.Uint64("crash-seed", 1, "the seed of its moments")
)

// busyOwner keeps messages, answers and renames in flight to one session, and repeats what a kill cut off, as the app does.
type busyOwner struct {
	*session
	agent    string
	pid      int
	accepted []api.NewMessage
	name     string
	answers  int
}

// The sleeps are the random moments under test, not waits.
func TestKillsAtRandomMoments(t *testing.T) {
	t.Parallel()
	d := startDeck(t)
	sending, stopSending := context.WithCancel(t.Context())
	answering, stopAnswering := context.WithCancel(t.Context())
	var senders, answerers sync.WaitGroup
	defer func() { stopSending(); stopAnswering(); senders.Wait(); answerers.Wait() }()
	var owners []*busyOwner
	for _, agent := range []string{"claude", "codex", "shell"} {
		o := &busyOwner{session: d.open(agent), agent: agent}
		o.pid, owners = o.view().PID, append(owners, o)
	}
	for _, o := range owners {
		senders.Go(func() { o.keepSending(sending) })
		senders.Go(func() { o.keepRenaming(sending) })
		answerers.Go(func() { o.keepAnswering(answering) })
	}

	random := rand.New(rand.NewPCG(*crashSeed, 0))
	for range *kills {
		time.Sleep(time.Duration(random.IntN(1500)) * time.Millisecond)
		d.signal(syscall.SIGKILL)
		if random.IntN(4) == 0 {
			d.launch()
			time.Sleep(time.Duration(random.IntN(80)) * time.Millisecond)
			d.signal(syscall.SIGKILL)
		}
		d.start()
		// A message that a kill cut short holds its queue for a while, and the next kills would find nothing in flight.
		for _, o := range owners {
			o.awaitInherited()
		}
	}

	stopSending()
	senders.Wait()
	for _, o := range owners {
		o.awaitInherited(api.DeliveryQueued, api.DeliverySent)
		o.awaitState(api.StateIdle)
	}
	stopAnswering()
	answerers.Wait()
	for _, o := range owners {
		o.check()
	}
	if refused, _ := filepath.Glob(filepath.Join(d.Project, "refuse-*")); len(refused) > 0 {
		t.Errorf("these were refused, and ran: %q", refused)
	}
}

// persist repeats a call until the daemon replies, or the test has ended.
func (o *busyOwner) persist(method, path string, body any) (err error) {
	for ctx := o.t.Context(); ctx.Err() == nil && !o.t.Failed(); time.Sleep(10 * time.Millisecond) {
		if _, err = client.Call[any](ctx, o.api, method, o.path+path, body); err == nil || errors.As(err, new(*api.Error)) {
			break
		}
	}
	return err
}

func (o *busyOwner) keepSending(ctx context.Context) {
	for ; ctx.Err() == nil; time.Sleep(30 * time.Millisecond) {
		if view, err := o.api.Session(ctx, o.id); err != nil || view.Queued > 0 {
			continue
		}
		id := fmt.Sprint(o.agent, "-", len(o.accepted))
		text := []string{"say: " + id, "run: touch refuse-" + id, "say: " + id, "run: touch allow-" + id}[len(o.accepted)%4]
		if o.agent == "shell" {
			text = "echo " + id + " >> lines"
		}
		message := api.NewMessage{ID: id, Text: text}
		if err := o.persist(http.MethodPost, "/messages", message); err != nil {
			o.t.Errorf("%s was refused: %v", id, err)
			return
		}
		o.accepted = append(o.accepted, message)
	}
}

func (o *busyOwner) keepRenaming(ctx context.Context) {
	for n := 0; ctx.Err() == nil; n++ {
		if view, err := o.api.Session(ctx, o.id); err == nil && n > 0 && view.Name != o.name {
			o.t.Errorf("the name %q was accepted, and is now %q", o.name, view.Name)
		}
		o.name = fmt.Sprint(o.agent, " ", n)
		if err := o.persist(http.MethodPatch, "", api.SessionChange{Name: &o.name}); err != nil {
			o.t.Errorf("a rename was refused: %v", err)
			return
		}
		time.Sleep(200 * time.Millisecond)
	}
}

func (o *busyOwner) keepAnswering(ctx context.Context) {
	for ; ctx.Err() == nil; time.Sleep(30 * time.Millisecond) {
		view, err := o.api.Session(ctx, o.id)
		if err != nil || view.Prompt == nil {
			continue
		}
		option := slices.IndexFunc(view.Prompt.Options, func(option api.Option) bool { return option.Deny })
		if strings.Contains(view.Prompt.Detail, "allow-") {
			option = 0
		}
		if _, err := o.api.Answer(ctx, o.id, api.Answer{Prompt: view.Prompt.ID, Options: []int{option}}); err == nil {
			o.answers++
		}
	}
}

// awaitInherited waits for the messages that are being typed now, and those in the other states given, to move on.
func (o *busyOwner) awaitInherited(states ...api.DeliveryState) {
	pending := func(d api.Delivery) bool { return d.State == api.DeliveryTyping || slices.Contains(states, d.State) }
	for _, inherited := range slices.DeleteFunc(o.chat().Queue, func(d api.Delivery) bool { return !pending(d) }) {
		o.eventually(inherited.ID+" to be settled", func() bool {
			return !slices.ContainsFunc(o.chat().Queue, func(d api.Delivery) bool { return d.ID == inherited.ID && pending(d) })
		})
	}
}

func (o *busyOwner) check() {
	if view := o.view(); view.PID != o.pid || view.Name != o.name || o.format("#{@agent_deck_name}") != o.name {
		o.t.Errorf("%s had pid %d and the name %q, and is now %+v", o.agent, o.pid, o.name, view)
	}
	arrived := o.said(api.RoleUser)
	if o.agent == "shell" {
		lines, err := os.ReadFile(filepath.Join(o.Project, "lines"))
		o.must(err)
		for id := range strings.FieldsSeq(string(lines)) {
			arrived = append(arrived, "echo "+id+" >> lines")
		}
	}
	var want []string
	outcomes := map[string]int{}
	for _, message := range o.accepted {
		state, came := o.delivery(message.ID).State, slices.Contains(arrived, message.Text)
		if state == api.DeliverySent || state == api.DeliveryTyped || state == api.DeliveryUnconfirmed && came {
			want = append(want, message.Text)
		} else if state != api.DeliveryUnconfirmed && state != api.DeliveryFailed {
			o.t.Errorf("%s is still %s", message.ID, state)
		}
		outcomes[fmt.Sprint(state, " and arrived=", came)]++
	}
	if !slices.Equal(arrived, want) || len(want) == 0 {
		o.t.Errorf("%s got\n%q, want\n%q", o.agent, arrived, want)
	}
	for _, outcome := range slices.Sorted(maps.Keys(outcomes)) {
		o.t.Logf("%s: %d of %d messages %s", o.agent, outcomes[outcome], len(o.accepted), outcome)
	}
	o.t.Logf("%s: %d answers, last name %q", o.agent, o.answers, o.name)
}
