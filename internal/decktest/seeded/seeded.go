// Package seeded makes property tests repeatable.
package seeded

import (
	"flag"
	"strconv"
	"testing"
)

// Checks has rapid run that many cases from a fixed seed, unless -rapid.seed names another.
func Checks(t testing.TB, count int) {
	t.Helper()
	if flag.Lookup("rapid.seed").Value.String() != "0" {
		return
	}
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": strconv.Itoa(count), "rapid.nofailfile": "true"} {
		before := flag.Lookup(name).Value.String()
		if err := flag.Set(name, value); err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { _ = flag.Set(name, before) })
	}
}
