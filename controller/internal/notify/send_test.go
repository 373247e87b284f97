package notify

import (
	"net/http"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/agentdeck/agentdeck/internal/api"
	"github.com/agentdeck/agentdeck/internal/decktest/pushservice"
)

func TestWhatEachRefusalLeadsTo(t *testing.T) {
	for status, want := range map[int][]string{
		http.StatusNotFound:              nil,
		http.StatusGone:                  nil,
		http.StatusForbidden:             {"2"},
		http.StatusRequestEntityTooLarge: {"2"},
		http.StatusTemporaryRedirect:     {"2"},
		http.StatusTooManyRequests:       {"1", "2"},
		http.StatusServiceUnavailable:    {"1", "2"},
	} {
		t.Run(strconv.Itoa(status), func(t *testing.T) {
			withRig(t, func(t *testing.T, r *rig) {
				elsewhere, err := r.service.Subscribe("", "")
				must(t, err)
				r.service.Fail(r.phone, pushservice.Fault{Status: status, Location: elsewhere.Endpoint})
				r.announce("1")
				r.service.Fail(r.phone, pushservice.Fault{})
				pass(time.Minute)
				r.restart()
				r.announce("2")
				r.expect(r.phone, want...)
				if r.service.Attempts(elsewhere.Endpoint) > 0 {
					t.Error("a redirect was followed")
				}
			})
		})
	}
}

func TestRetriesBackOffAndEnd(t *testing.T) {
	withRig(t, func(t *testing.T, r *rig) {
		r.service.Fail(r.phone, pushservice.Fault{Status: http.StatusTooManyRequests, RetryAfter: "120"})
		r.announce("1")
		pass(119 * time.Second)
		r.announce("2")
		if got := r.service.Attempts(r.phone); got != 1 {
			t.Errorf("%d attempts within Retry-After", got)
		}
		pass(24 * time.Hour)
		if got := r.service.Attempts(r.phone); got < 5 || got > 15 {
			t.Errorf("%d attempts in a day", got)
		}
	})
}

func TestAHungServiceDelaysNoOtherAndItsQueueIsBounded(t *testing.T) {
	withRig(t, func(t *testing.T, r *rig) {
		slow := r.subscribe("slow", false)
		r.service.Fail(slow, pushservice.Fault{Hang: true})
		var titles []string
		for i := range maxQueued + 10 {
			titles = append(titles, strconv.Itoa(i))
			r.announce(titles[i])
		}
		r.expect(r.phone, titles...)
		r.service.Fail(slow, pushservice.Fault{})
		pass(time.Minute)
		r.expect(slow, titles[10:]...)
		if log := r.logged.String(); !strings.Contains(log, "unreachable") || strings.Contains(log, "/send/") {
			t.Errorf("the log should have the failure and not the endpoint: %s", log)
		}
	})
}

func TestADelayedPushIsDroppedOnceItIsUntrue(t *testing.T) {
	for name, test := range map[string]struct {
		meanwhile func(*rig)
		want      []string
	}{
		"still open":  {func(*rig) {}, []string{saidNeedsYou}},
		"replaced":    {func(r *rig) { r.Observe(asking("2", "b")) }, []string{saidNeedsYou}},
		"answered":    {func(r *rig) { r.Observe(in(api.StateWorking)) }, nil},
		"deleted":     {func(r *rig) { r.Forget("s1") }, nil},
		"login ended": {func(r *rig) { must(r.t, r.endLogin("phone")) }, nil},
	} {
		t.Run(name, func(t *testing.T) {
			withRig(t, func(_ *testing.T, r *rig) {
				r.service.Fail(r.phone, pushservice.Fault{Status: http.StatusTooManyRequests})
				r.Observe(in(api.StateWorking))
				r.Observe(asking("1", "a"))
				pass(time.Second)
				test.meanwhile(r)
				r.service.Fail(r.phone, pushservice.Fault{})
				pass(time.Minute)
				r.expect(r.phone, test.want...)
			})
		})
	}
}
