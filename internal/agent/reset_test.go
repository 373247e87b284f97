package agent

import (
	"testing"
	"time"
)

func TestResetTime(t *testing.T) {
	said := time.Date(2026, 12, 30, 22, 30, 20, 0, time.UTC)
	local := time.Date(2027, 1, 2, 20, 20, 0, 0, time.Local).UTC().Format(time.RFC3339)
	for text, want := range map[string]string{
		"resets 11pm (Europe/London)":                "2026-12-30T23:00:00Z",
		"Resets 12:59am (UTC)":                       "2026-12-31T00:59:00Z",
		"resets 10:30pm (UTC)":                       "2026-12-30T22:30:00Z",
		"resets 9am (Asia/Seoul)":                    "2026-12-31T00:00:00Z",
		"Resets Dec 31, 12pm (America/Los_Angeles)":  "2026-12-31T20:00:00Z",
		"3% used · resets Jan 5 at 4:39pm (Etc/UTC)": "2027-01-05T16:39:00Z",
		"or try again at Jan 2nd, 2027 8:20 PM.":     local,
		"Claude AI usage limit reached|1800000000":   "2027-01-15T08:00:00Z",
		"resets 3pm (Nowhere/Land)":                  "",
		"resets 15pm":                                "",
		"or try again later.":                        "",
	} {
		var got string
		if at := ResetTime(text, said); !at.IsZero() {
			got = at.Format(time.RFC3339)
		}
		if got != want {
			t.Errorf("%q gave %q, want %q", text, got, want)
		}
	}
}
