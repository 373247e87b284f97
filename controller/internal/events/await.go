package events

import (
	"context"
	"slices"
	"time"
)

// Await takes changes until one is of this topic, or the alarm rings. A nil alarm never does.
func (s *Subscription) Await(ctx context.Context, topic Topic, alarm <-chan time.Time) error {
	for {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-alarm:
			return nil
		case <-s.Ready():
			if slices.Contains(s.Take(), topic) {
				return nil
			}
		}
	}
}
