package agent

import (
	"regexp"
	"strconv"
	"strings"
	"time"
)

var (
	// resetClock is "resets 11pm (Europe/London)", "Resets Jan 29 at 2:59pm" or "try again at Dec 31st, 2026 8:20 PM".
	resetClock = regexp.MustCompile(`(?i)(?:resets?|try again)(?: at| on)? +` +
		`(?:([a-z]{3})[a-z]* (\d{1,2})(?:st|nd|rd|th)?,? (?:(\d{4}),? )?(?:at )?)?(\d{1,2})(?::([0-5]\d))?[ \x{202f}]?([ap])m\b(?: *\(([\w/+-]+)\))?`)
	resetEpoch = regexp.MustCompile(`\|(\d{10})$`)
)

// ResetTime returns when a limit resets, from a CLI's words about it at that time. It is zero if they don't say.
// A time with no zone is in this computer's.
func ResetTime(text string, said time.Time) time.Time {
	if match := resetEpoch.FindStringSubmatch(text); match != nil {
		return time.Unix(int64(number(match[1])), 0).UTC()
	}
	match := resetClock.FindStringSubmatch(text)
	if match == nil || said.IsZero() || number(match[4]) > 12 {
		return time.Time{}
	}
	zone := time.Local
	if match[7] != "" {
		var err error
		if zone, err = time.LoadLocation(match[7]); err != nil {
			return time.Time{}
		}
	}
	hour, minute := number(match[4])%12, number(match[5])
	if strings.EqualFold(match[6], "p") {
		hour += 12
	}
	year, month, day := said.In(zone).Date()
	at := func(year int, month time.Month, day int) time.Time {
		return time.Date(year, month, day, hour, minute, 0, 0, zone).UTC()
	}
	if match[1] == "" {
		// The seconds were cut off, so a reset within this minute is today's.
		if at(year, month, day).Before(said.Add(-time.Minute)) {
			day++
		}
		return at(year, month, day)
	}
	date, err := time.Parse("Jan 2", match[1]+" "+match[2])
	switch {
	case err != nil:
		return time.Time{}
	case match[3] != "":
		year = number(match[3])
	case at(year, date.Month(), date.Day()).Before(said.AddDate(0, -6, 0)):
		year++
	}
	return at(year, date.Month(), date.Day())
}

func number(digits string) int {
	n, _ := strconv.Atoi(digits)
	return n
}
