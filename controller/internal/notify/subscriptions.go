package notify

import (
	"fmt"
	"time"

	webpush "github.com/SherClockHolmes/webpush-go"
	"go.etcd.io/bbolt"

	"github.com/agentdeck/agentdeck/internal/api"
	"github.com/agentdeck/agentdeck/internal/store"
)

const (
	keys          store.Table[vapidKey]     = "push-key"
	subscriptions store.Table[subscription] = "push-subscriptions"

	keyName = "vapid"
	// maxSubscriptions bounds the devices. One more replaces the one that has gone longest without subscribing again.
	maxSubscriptions = 20
)

type vapidKey struct {
	Public  string `json:"public"`
	Private string `json:"private"`
}

type subscription struct {
	api.PushSubscription
	Login     string    `json:"login"`
	RenewedAt time.Time `json:"renewedAt"`
}

func (n *Notifier) load(tx *bbolt.Tx) error {
	key, found, err := keys.Get(tx, keyName)
	if err == nil && !found {
		if key.Private, key.Public, err = webpush.GenerateVAPIDKeys(); err == nil {
			err = keys.Put(tx, keyName, key)
		}
	}
	if err != nil {
		return err
	}
	n.key = key
	return subscriptions.Each(tx, "", func(endpoint string, s subscription) error {
		if _, err := cleanEndpoint(s.Endpoint); err != nil {
			return subscriptions.Delete(tx, endpoint)
		}
		n.devices[endpoint] = &device{subscription: s}
		return nil
	})
}

// Subscribe adds a device, or updates the one with that endpoint and moves it to this login.
// An unknown push service or bad keys give an *api.Error.
func (n *Notifier) Subscribe(loginID string, request api.PushSubscription) (err error) {
	if request.Endpoint, err = cleanEndpoint(request.Endpoint); err != nil {
		return err
	}
	if request.Keys, err = cleanKeys(request.Keys); err != nil {
		return err
	}
	n.changing.Lock()
	defer n.changing.Unlock()
	if stalest := n.displacedBy(request.Endpoint); stalest != "" {
		if err := n.dropChanging(func(s subscription) bool { return s.Endpoint == stalest }); err != nil {
			return err
		}
	}
	s := subscription{PushSubscription: request, Login: loginID, RenewedAt: time.Now()}
	if err := n.db.Update(func(tx *bbolt.Tx) error { return subscriptions.Put(tx, s.Endpoint, s) }); err != nil {
		return fmt.Errorf("store push subscription: %w", err)
	}
	n.mu.Lock()
	defer n.mu.Unlock()
	if n.devices[s.Endpoint] == nil {
		n.devices[s.Endpoint] = &device{}
	}
	n.devices[s.Endpoint].subscription = s
	return nil
}

// displacedBy returns the endpoint that must go to make room for this one, if any.
func (n *Notifier) displacedBy(endpoint string) string {
	n.mu.Lock()
	defer n.mu.Unlock()
	if n.devices[endpoint] != nil || len(n.devices) < maxSubscriptions {
		return ""
	}
	var stalest *device
	for _, d := range n.devices {
		if stalest == nil || d.RenewedAt.Before(stalest.RenewedAt) {
			stalest = d
		}
	}
	return stalest.Endpoint
}

// Unsubscribe removes a device. An unknown endpoint is not an error.
func (n *Notifier) Unsubscribe(endpoint string) error {
	endpoint, _ = cleanEndpoint(endpoint)
	return n.drop(func(s subscription) bool { return s.Endpoint == endpoint })
}

// UnsubscribeLogins removes the devices of the logins that the owner ended.
// Don't call it for a login that merely expired: a push is what brings the owner back.
func (n *Notifier) UnsubscribeLogins(match func(loginID string) bool) error {
	return n.drop(func(s subscription) bool { return match(s.Login) })
}

// UnsubscribeAll removes every device. The VAPID key stays.
func (n *Notifier) UnsubscribeAll() error {
	return n.drop(func(subscription) bool { return true })
}

func (n *Notifier) drop(match func(subscription) bool) error {
	n.changing.Lock()
	defer n.changing.Unlock()
	return n.dropChanging(match)
}

// dropChanging silences the devices before it writes, so that a failing disk doesn't keep a lost phone informed.
func (n *Notifier) dropChanging(match func(subscription) bool) error {
	n.mu.Lock()
	for endpoint, d := range n.devices {
		if match(d.subscription) {
			d.queue = nil
			if d.stop != nil {
				d.stop()
			}
			delete(n.devices, endpoint)
		}
	}
	n.mu.Unlock()
	err := n.db.Update(func(tx *bbolt.Tx) error {
		return subscriptions.Each(tx, "", func(endpoint string, s subscription) error {
			if match(s) {
				return subscriptions.Delete(tx, endpoint)
			}
			return nil
		})
	})
	if err != nil {
		return fmt.Errorf("remove push subscription: %w", err)
	}
	return nil
}
