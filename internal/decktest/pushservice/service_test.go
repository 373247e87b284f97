package pushservice

import (
	"net/http"
	"testing"

	webpush "github.com/SherClockHolmes/webpush-go"
)

func TestTakesOnlyWhatARealServiceAndBrowserWould(t *testing.T) {
	private, public, err := webpush.GenerateVAPIDKeys()
	if err != nil {
		t.Fatal(err)
	}
	otherPrivate, otherPublic, err := webpush.GenerateVAPIDKeys()
	if err != nil {
		t.Fatal(err)
	}
	type push struct {
		webpush.Options
		webpush.Subscription
	}
	for name, test := range map[string]struct {
		change func(*push)
		want   int
	}{
		"well formed":      {func(*push) {}, http.StatusCreated},
		"forged signature": {func(p *push) { p.VAPIDPrivateKey = otherPrivate }, http.StatusForbidden},
		"another key":      {func(p *push) { p.VAPIDPrivateKey, p.VAPIDPublicKey = otherPrivate, otherPublic }, http.StatusForbidden},
		"localhost sub":    {func(p *push) { p.Subscriber = "me@localhost" }, http.StatusForbidden},
		"doubled mailto":   {func(p *push) { p.Subscriber = "mailto:me@example.com" }, http.StatusForbidden},
		"bad topic":        {func(p *push) { p.Topic = "a/b" }, http.StatusBadRequest},
		"wrong secret":     {func(p *push) { p.Keys.Auth = "AAAAAAAAAAAAAAAAAAAAAA" }, http.StatusBadRequest},
		"too large":        {func(p *push) { p.RecordSize = 5000 }, http.StatusRequestEntityTooLarge},
		"unknown endpoint": {func(p *push) { p.Endpoint += "x" }, http.StatusNotFound},
	} {
		t.Run(name, func(t *testing.T) {
			service := New()
			subscription, err := service.Subscribe(Google, public)
			if err != nil {
				t.Fatal(err)
			}
			p := push{
				webpush.Options{HTTPClient: service.Client(), Subscriber: "https://example.com", VAPIDPrivateKey: private, VAPIDPublicKey: public},
				webpush.Subscription{Endpoint: subscription.Endpoint, Keys: webpush.Keys{Auth: subscription.Keys.Auth, P256dh: subscription.Keys.P256dh}},
			}
			test.change(&p)
			response, err := webpush.SendNotification([]byte(`{"title":"안녕"}`), &p.Subscription, &p.Options)
			if err != nil {
				t.Fatal(err)
			}
			defer response.Body.Close()
			got := service.Received("")
			if delivered := len(got) == 1 && got[0].Title == "안녕"; response.StatusCode != test.want || delivered != (test.want == http.StatusCreated) {
				t.Errorf("status %d, received %v, refused %v", response.StatusCode, got, service.Refused())
			}
		})
	}
}
