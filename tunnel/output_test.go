package tunnel

import (
	"net/url"
	"reflect"
	"strings"
	"testing"
	"unicode"
)

type reading struct {
	meaning meaning
	cause   cause
	url     string
}

func samples() map[string]reading {
	const address = "https://abcd1234-7718.asse.devtunnels.ms"
	const closed = "Connection to host tunnel relay closed. "
	return map[string]reading{
		"Connect via browser: " + address:                                           {url: address},
		"Connect via browser: \x1b[34m" + address + "\x1b[0m\r":                     {url: address},
		"Connect via browser: https://abcd1234.asse.devtunnels.ms:7718, " + address: {url: address},
		"Hosting port 7718 at " + address + "/":                                     {url: address},

		"Inspect network activity: https://abcd1234-7718-inspect.asse.devtunnels.ms": {},
		"Connect via browser: https://abcd1234-17718.asse.devtunnels.ms":             {},
		"Connect via browser: " + address + ".example.test":                          {},
		"Connect via browser: " + address + "@example.test":                          {},

		"Ready to accept connections for tunnel: fun-book-w7cfrxs": {meaning: ready},
		"Connection to host tunnel relay restored.":                {meaning: linkRestored},
		closed + "Connection lost.. Reconnecting.":                 {meaning: linkLost},
		"ClientSSH: Connection lost. Not authorized":               {meaning: noise},
		"   at Microsoft.DevTunnels.TunnelNotFound()":              {meaning: noise},

		"Tunnel service error: Request not permitted. Unauthorized tunnel creation access: Anonymous does not have 'create' access scope for The default tunnel domain.": {fatal, unauthorized, ""},

		"Login required.":                                       {fatal, unauthorized, ""},
		"GitHub login required.":                                {fatal, unauthorized, ""},
		"LOGIN TOKEN EXPIRED.":                                  {fatal, unauthorized, ""},
		"Tunnel service response status code: Unauthorized":     {fatal, unauthorized, ""},
		"Tunnel not found: mine":                                {fatal, gone, ""},
		"Tunnel not found in asse: mine":                        {fatal, gone, ""},
		"Tunnel service error: Conflict with existing entity.":  {fatal, conflict, ""},
		closed + "Another host for the tunnel has connected.":   {fatal, displaced, ""},
		closed + "Another ho\nst for the tunnel has connected.": {fatal, displaced, ""},

		"Error connecting host tunnel session: Not authorizedUnauthorized. Refreshed tunnel access token is not valid.": {fatal, transient, ""},
		"Error connecting host tunnel session: Rate limit exceeded (429). Too many requests in a given amount of time.": {fatal, rateLimited, ""},
	}
}

func parseAll(pieces ...string) (lines []line) {
	w := lineWriter{parser: parser{port: 7718}, emit: func(l line) { lines = append(lines, l) }}
	for _, piece := range pieces {
		_, _ = w.Write([]byte(piece))
	}
	w.flush()
	return lines
}

func TestWhatEachLineMeans(t *testing.T) {
	for text, want := range samples() {
		lines := parseAll(text)
		last := lines[len(lines)-1]
		got := reading{meaning: last.meaning, url: last.url}
		if last.failure != nil {
			got.cause = last.failure.cause
		}
		if got != want {
			t.Errorf("%q: got %+v, want %+v", text, got, want)
		}
	}
}

func FuzzOutput(f *testing.F) {
	for text := range samples() {
		f.Add(text+"\n"+text, uint(len(text)/2))
	}
	f.Add(strings.Repeat("x ", maxLineBytes)+"\nLogin required.", uint(maxLineBytes+1))
	f.Fuzz(func(t *testing.T, output string, cut uint) {
		cut %= uint(len(output)) + 1
		lines := parseAll(output)
		if split := parseAll(output[:cut], output[cut:]); !reflect.DeepEqual(lines, split) {
			t.Errorf("whole %+v, split %+v", lines, split)
		}
		for _, l := range lines {
			if (l.meaning == fatal) != (l.failure != nil) {
				t.Errorf("%+v", l)
			}
			if len([]rune(l.text)) > maxQuotedRunes || strings.ContainsFunc(l.text, unicode.IsControl) || tokenLike.MatchString(l.text) {
				t.Errorf("unsafe to show: %q", l.text)
			}
			if l.url == "" {
				continue
			}
			address, err := url.Parse(l.url)
			if err != nil || l.url != "https://"+address.Hostname() || !strings.HasSuffix(l.url, ".devtunnels.ms") || !strings.Contains(l.url, "-7718.") {
				t.Errorf("not a tunnel's origin: %q", l.url)
			}
		}
	})
}
