package session

import (
	"slices"
	"testing"
	"time"

	"github.com/agentdeck/agentdeck/hosts"
)

func TestAHostIsTriedFromFiveToSixtySecondsApart(t *testing.T) {
	var seconds []float64
	for wait := time.Duration(0); len(seconds) < 6; {
		wait = nextRetry(wait, &hosts.UnreachableError{})
		seconds = append(seconds, wait.Seconds())
	}
	if !slices.Equal(seconds, []float64{5, 10, 20, 40, 60, 60}) {
		t.Errorf("the waits are %v", seconds)
	}
	if wait := nextRetry(0, &hosts.UnreachableError{Refused: true}); wait != time.Minute {
		t.Errorf("a refused login is tried again after %v", wait)
	}
}
