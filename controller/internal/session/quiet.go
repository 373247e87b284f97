package session

import (
	"context"
	"time"
)

const quietFor, quietPatience = 120 * time.Millisecond, 2 * time.Second

// awaitQuiet holds back the submit key from a CLI that would take it as part of the paste,
// and reports whether the input box is then still the place for it.
func (s *Session) awaitQuiet(ctx context.Context, d *delivery) (ready bool, err error) {
	if !s.info.SubmitsWhenQuiet {
		return true, nil
	}
	seen, _, err := s.lookUntil(ctx, quietPatience, func(now sight) bool { return now.at.Sub(now.changedAt) >= quietFor })
	return err == nil && s.accepts(seen.reading) && s.holds(seen.reading, d), err
}
