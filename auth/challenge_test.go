package auth

import (
	"slices"
	"testing"
	"testing/synctest"
	"time"
)

func TestAChallengeIsForOneOriginRunAndUse(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const origin = "https://deck.example"
		c := newChallenges()
		spent, kept := c.issue(origin), c.issue(origin)
		c.spend(spent)
		if !c.usable(kept, origin) {
			t.Fatal("a new challenge is not usable")
		}
		if c.usable(spent, origin) || c.usable(kept, "https://other.example") || c.usable(nil, origin) || newChallenges().usable(kept, origin) {
			t.Error("a challenge was usable twice, elsewhere, when empty or after a restart")
		}
		for i := range kept {
			changed := slices.Clone(kept)
			changed[i] ^= 1
			if c.usable(changed, origin) {
				t.Errorf("byte %d is not signed", i)
			}
		}
		time.Sleep(challengeLife)
		c.spend(c.issue(origin))
		if c.usable(kept, origin) || len(c.spent) != 1 {
			t.Errorf("after expiry, usable is %v and %d are remembered", c.usable(kept, origin), len(c.spent))
		}
	})
}
