package notify

import (
	"strings"
	"testing"
	"time"

	"github.com/agentdeck/agentdeck/internal/api"
)

const (
	saidNeedsYou = "claude in shop needs you"
	saidFinished = "claude in shop finished"
	saidExited   = "claude in shop exited"
)

func TestWhichChangesPush(t *testing.T) {
	type step struct {
		session api.Session
		lasts   time.Duration
	}
	long := func(s api.Session) step { return step{s, time.Minute} }
	brief := func(s api.Session) step { return step{s, 200 * time.Millisecond} }
	muted := func(s api.Session) step { s.Muted = true; return long(s) }
	ended := func(reason api.ExitReason) step {
		return long(in(api.StateExited, func(s *api.Session) { s.Exit = &api.Exit{Reason: reason} }))
	}
	unknown := func(screen string) step {
		return long(in(api.StateWaiting, func(s *api.Session) { s.Prompt = &api.Prompt{Kind: api.PromptUnknown, Detail: screen} }))
	}
	idle, working, ask := in(api.StateIdle), in(api.StateWorking), asking("1", "rm a")
	queued := in(api.StateIdle, func(s *api.Session) { s.Queued = 1 })
	held := func(draft string) api.Session {
		return in(api.StateIdle, func(s *api.Session) { s.Queued, s.Draft = 1, draft })
	}
	replied := in(api.StateIdle, func(s *api.Session) { s.Preview = "new" })

	for name, test := range map[string]struct {
		steps []step
		want  []string
	}{
		"first sight of a prompt":    {[]step{long(ask), long(asking("2", "rm a"))}, nil},
		"first sight of an exit":     {[]step{ended(api.ExitEnded), ended(api.ExitEnded)}, nil},
		"a prompt":                   {[]step{long(working), long(ask)}, []string{saidNeedsYou}},
		"new id, rewrapped":          {[]step{long(working), long(ask), long(asking("2", "rm\n  a"))}, []string{saidNeedsYou}},
		"new words":                  {[]step{long(working), long(ask), long(asking("2", "rm b"))}, []string{saidNeedsYou, saidNeedsYou}},
		"a prompt that flickers":     {[]step{long(working), long(ask), brief(working), brief(idle), long(ask)}, []string{saidNeedsYou}},
		"the same words after work":  {[]step{long(working), long(ask), long(working), long(ask)}, []string{saidNeedsYou, saidNeedsYou}},
		"a prompt gone at once":      {[]step{long(working), brief(ask), long(working)}, nil},
		"an unknown screen ticking":  {[]step{long(working), unknown("1s"), unknown("2s")}, []string{saidNeedsYou}},
		"a refusal is no finish":     {[]step{long(working), long(ask), long(idle)}, []string{saidNeedsYou}},
		"a turn":                     {[]step{long(idle), long(working), long(idle), long(replied)}, []string{saidFinished}},
		"a turn from before restart": {[]step{brief(working), long(idle)}, []string{saidFinished}},
		"a quick turn with a reply":  {[]step{long(idle), brief(working), brief(idle), long(replied)}, []string{saidFinished}},
		"idle flickers":              {[]step{long(idle), long(working), brief(idle), brief(working), long(idle)}, []string{saidFinished}},
		"working flickers":           {[]step{long(idle), brief(working), long(idle), brief(working), long(idle)}, nil},
		"starting up":                {[]step{long(in(api.StateStarting)), long(idle)}, nil},
		"more is queued":             {[]step{long(working), long(queued), long(idle)}, nil},
		"a draft holds the queue":    {[]step{long(idle), long(held("a")), long(held("ab")), long(idle), long(held("a"))}, []string{saidNeedsYou, saidNeedsYou}},
		"a draft soon sent":          {[]step{long(idle), {held("a"), 5 * time.Second}, long(idle)}, nil},
		"an exit":                    {[]step{long(idle), ended(api.ExitEnded), ended(api.ExitEnded)}, []string{saidExited}},
		"an exit just after a turn":  {[]step{long(working), brief(idle), ended(api.ExitVanished)}, []string{saidExited}},
		"stopped by the owner":       {[]step{long(working), ended(api.ExitStopped)}, nil},
		"muted":                      {[]step{muted(working), muted(idle), muted(ask), long(ask), muted(in(api.StateExited))}, nil},
	} {
		t.Run(name, func(t *testing.T) {
			withRig(t, func(_ *testing.T, r *rig) {
				for _, step := range test.steps {
					r.Observe(step.session)
					pass(step.lasts)
				}
				r.expect(r.phone, test.want...)
			})
		})
	}
}

func TestAViewerHoldsBackPushesUntilTheyLeaveAPromptOpen(t *testing.T) {
	withRig(t, func(_ *testing.T, r *rig) {
		r.viewing.Store(true)
		for _, session := range []api.Session{in(api.StateWorking), in(api.StateIdle), asking("1", "a"), asking("2", "b")} {
			r.Observe(session)
			pass(time.Minute)
		}
		r.expect(r.phone)
		r.viewing.Store(false)
		pass(time.Minute)
		r.expect(r.phone, saidNeedsYou)
	})
}

func TestOnlyDetailsPutsSessionTextOnTheLockScreen(t *testing.T) {
	withRig(t, func(t *testing.T, r *rig) {
		tablet := r.subscribe("tablet", true)
		for _, session := range []api.Session{in(api.StateWorking), asking("1", "rm\n\x1b SECRET"), in(api.StateWorking), in(api.StateIdle), in(api.StateExited)} {
			r.Observe(session)
			pass(time.Minute)
		}
		r.expect(r.phone, saidNeedsYou, saidFinished, saidExited)
		for _, push := range r.service.Received(r.phone) {
			if strings.Contains(push.Title+push.Body+push.Tag+push.Topic, "SECRET") || push.Path != "/s/s1" || push.TTL == 0 {
				t.Errorf("plain push: %+v", push)
			}
		}
		got := r.service.Received(tablet)
		if len(got) != 3 || got[0].Title != "fix the SECRET bug needs you" || got[0].Body != "Run SECRET? rm SECRET" || got[0].Urgency != "high" || got[1].Body != "SECRET reply" {
			t.Errorf("detailed pushes: %+v", got)
		}
	})
}

func TestLongTextStillFitsOnePush(t *testing.T) {
	withRig(t, func(t *testing.T, r *rig) {
		tablet := r.subscribe("tablet", true)
		r.Observe(in(api.StateWorking))
		for _, letter := range []string{"한", "<", "😀", "\xff"} {
			session := asking(letter, strings.Repeat(letter, 9000))
			session.Name = session.Prompt.Detail
			r.Observe(session)
			pass(time.Minute)
		}
		got := r.service.Received(tablet)
		if len(got) != 4 {
			t.Fatalf("%d of 4 pushes arrived", len(got))
		}
		for _, push := range got {
			if push.Bytes > maxPayload || !strings.HasSuffix(push.Body, "…") || !strings.HasSuffix(push.Title, "needs you") {
				t.Errorf("%+v", push)
			}
		}
	})
}

func TestBadgeCountsWaitingSessions(t *testing.T) {
	withRig(t, func(t *testing.T, r *rig) {
		for _, id := range []string{"a", "b", "c"} {
			r.Observe(api.Session{ID: id, State: api.StateWaiting})
		}
		r.Observe(in(api.StateIdle))
		r.Forget("c")
		r.announce("Tunnel down")
		if got := r.service.Received(r.phone); len(got) != 1 || got[0].Badge != 2 {
			t.Errorf("%+v", got)
		}
	})
}
