package notify

import (
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/agentdeck/agentdeck/internal/api"
)

func TestOnlyKnownPushServicesAreAccepted(t *testing.T) {
	for endpoint, want := range map[string]string{ //nolint:gosec // addresses to refuse, with no real credential
		"https://web.push.apple.com/a":                            "https://web.push.apple.com/a",
		"https://FCM.googleapis.com:443/fcm/send/a:b":             "https://fcm.googleapis.com/fcm/send/a:b",
		"https://android.googleapis.com/a":                        "https://android.googleapis.com/a",
		"https://updates.push.services.mozilla.com/a":             "https://updates.push.services.mozilla.com/a",
		"https://wns2.notify.windows.com/w/?token=a%2b":           "https://wns2.notify.windows.com/w/?token=a%2b",
		"http://web.push.apple.com/a":                             "",
		"https://web.push.apple.com:8443/a":                       "",
		"https://web.push.apple.com.example.test/a":               "",
		"https://web.push.apple.com@example.test/a":               "",
		"https://me@web.push.apple.com/a":                         "",
		"https://example.test/.push.apple.com":                    "",
		"https://notpush.apple.com/a":                             "",
		"https://storage.googleapis.com/a":                        "",
		"https://127.0.0.1/a":                                     "",
		"https:web.push.apple.com":                                "",
		"":                                                        "",
		"https://web.push.apple.com/" + strings.Repeat("a", 3000): "",
	} {
		if got, err := cleanEndpoint(endpoint); got != want || (err == nil) != (want != "") {
			t.Errorf("%.60q gave %q, %v", endpoint, got, err)
		}
	}
}

func TestBadSubscriptionsAreRefused(t *testing.T) {
	withRig(t, func(t *testing.T, r *rig) {
		for name, spoil := range map[string]func(*api.PushSubscription){
			"host":          func(s *api.PushSubscription) { s.Endpoint = "https://example.test/a" },
			"no keys":       func(s *api.PushSubscription) { s.Keys = api.PushKeys{} },
			"short secret":  func(s *api.PushSubscription) { s.Keys.Auth = "AAAA" },
			"off the curve": func(s *api.PushSubscription) { s.Keys.P256dh = "B" + strings.Repeat("A", 86) },
		} {
			subscription, err := r.service.Subscribe("", "")
			must(t, err)
			spoil(&subscription)
			if refusal, ok := errors.AsType[*api.Error](r.Subscribe("x", subscription)); !ok || refusal.Code != api.CodeBadRequest {
				t.Errorf("%s: got %v", name, refusal)
			}
		}
	})
}

func TestKeyAndSubscriptionsSurviveARestartAndAreNotShared(t *testing.T) {
	var keys []string
	for range 2 {
		withRig(t, func(_ *testing.T, r *rig) {
			r.restart()
			r.announce("hello") // The service takes only the key that the phone subscribed with.
			r.expect(r.phone, "hello")
			keys = append(keys, r.PublicKey())
		})
	}
	if keys[0] == keys[1] {
		t.Error("two installs have the same key")
	}
}

func TestUnsubscribingLasts(t *testing.T) {
	withRig(t, func(t *testing.T, r *rig) {
		lost, tablet := r.subscribe("lost", false), r.subscribe("phone", false)
		check := func(title string, err error) {
			must(t, err)
			r.announce(title)
			r.restart()
			r.announce(title)
		}
		check("1", r.endLogin("lost"))
		check("2", r.Unsubscribe(tablet))
		check("3", r.UnsubscribeAll())
		r.expect(lost)
		r.expect(tablet, "1", "1")
		r.expect(r.phone, "1", "1", "2", "2")
	})
}

func TestSubscribingAgainMovesADeviceToTheNewLogin(t *testing.T) {
	withRig(t, func(t *testing.T, r *rig) {
		subscription, err := r.service.Subscribe("", "")
		must(t, err)
		must(t, r.Subscribe("old", subscription))
		must(t, r.Subscribe("new", subscription))
		must(t, r.endLogin("old"))
		r.announce("1")
		must(t, r.endLogin("new"))
		r.announce("2")
		r.expect(subscription.Endpoint, "1")
	})
}

func TestOneDeviceTooManyReplacesTheStalest(t *testing.T) {
	withRig(t, func(t *testing.T, r *rig) {
		for range maxSubscriptions {
			pass(time.Second)
			r.subscribe("other", false)
		}
		r.restart()
		r.announce("hello")
		r.expect(r.phone)
		if got := len(r.service.Received("")); got != maxSubscriptions {
			t.Errorf("%d devices", got)
		}
	})
}
