package notify

import (
	"context"
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"net/http"
	"net/url"
	"strconv"
	"time"

	webpush "github.com/SherClockHolmes/webpush-go"
)

const (
	// contact is the VAPID subject. Apple refuses one at localhost, and the owner's own address is none of its business.
	contact = "https://github.com/agentdeck/agentdeck"
	// keepFor is how long the service holds a push for a phone that is offline.
	keepFor     = 12 * time.Hour
	sendTimeout = 20 * time.Second
)

// deliver makes one attempt. It reports whether to try again, and how long the service asked to be left alone.
func (n *Notifier) deliver(ctx context.Context, news *notice, to subscription, badge int) (again bool, asked time.Duration) {
	log := n.log.With("service", hostOf(to.Endpoint))
	payload, err := news.payload(to.Details, badge)
	if err != nil {
		log.Warn("push not sent", "error", err)
		return false, 0
	}
	status, asked, err := n.post(ctx, news, to, payload)
	switch {
	case err != nil:
		if ctx.Err() == nil {
			log.Warn("push service unreachable; will retry", "error", withoutURL(err))
		}
		return true, 0
	case status == http.StatusTooManyRequests || status >= http.StatusInternalServerError:
		log.Warn("push service busy; will retry", "status", status)
		return true, asked
	case status == http.StatusNotFound || status == http.StatusGone:
		log.Info("push subscription has ended")
		if err := n.Unsubscribe(to.Endpoint); err != nil {
			log.Warn("push subscription not removed", "error", err)
		}
	case status >= http.StatusMultipleChoices:
		log.Warn("push refused", "status", status)
	}
	return false, 0
}

func (n *Notifier) post(ctx context.Context, news *notice, to subscription, payload []byte) (status int, asked time.Duration, err error) {
	ctx, cancel := context.WithTimeout(ctx, sendTimeout)
	defer cancel()
	urgency := webpush.UrgencyNormal
	if news.urgent {
		urgency = webpush.UrgencyHigh
	}
	// The library writes into payload's spare capacity, so a payload is never shared between attempts.
	response, err := webpush.SendNotificationWithContext(ctx, payload,
		&webpush.Subscription{Endpoint: to.Endpoint, Keys: webpush.Keys{Auth: to.Keys.Auth, P256dh: to.Keys.P256dh}},
		&webpush.Options{
			HTTPClient:      &n.client,
			Subscriber:      contact,
			Topic:           topic(news.plain.Tag),
			TTL:             int(keepFor.Seconds()),
			Urgency:         urgency,
			VAPIDPublicKey:  n.key.Public,
			VAPIDPrivateKey: n.key.Private,
		})
	if err != nil {
		return 0, 0, err
	}
	defer response.Body.Close()
	return response.StatusCode, retryAfter(response.Header.Get("Retry-After")), nil
}

// topic lets the service replace an undelivered push. It travels in clear, and holds 32 base64url characters.
func topic(tag string) string {
	if tag == "" {
		return ""
	}
	sum := sha256.Sum256([]byte(tag))
	return base64.RawURLEncoding.EncodeToString(sum[:24])
}

func retryAfter(header string) time.Duration {
	if seconds, err := strconv.ParseInt(header, 10, 32); err == nil {
		return time.Duration(seconds) * time.Second
	}
	if date, err := http.ParseTime(header); err == nil {
		return time.Until(date)
	}
	return 0
}

func hostOf(endpoint string) string {
	if address, err := url.Parse(endpoint); err == nil {
		return address.Host
	}
	return ""
}

// withoutURL keeps the endpoint, which identifies a device, out of the log.
func withoutURL(err error) error {
	if failure, ok := errors.AsType[*url.Error](err); ok {
		return failure.Err
	}
	return err
}
