package config

import "testing"

func TestExternalOriginIsOnlyAnHTTPSOrigin(t *testing.T) {
	for address, want := range map[string]string{
		"https://Deck.Example.test/":     "https://deck.example.test",
		"https://deck.example.test:443":  "https://deck.example.test",
		"https://deck.example.test:8443": "https://deck.example.test:8443",
		"http://deck.example.test":       "",
		"deck.example.test":              "",
		"https://deck.example.test/deck": "",
		"https://deck.example.test?a=b":  "",
		"https://me@deck.example.test":   "",
		"https://:8443":                  "",
		"":                               "",
	} {
		if got := ExternalOrigin(Settings{PublicURL: address}); got != want {
			t.Errorf("%q gave %q, want %q", address, got, want)
		}
	}
}
