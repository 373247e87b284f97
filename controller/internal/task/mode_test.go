package task

import (
	"strings"
	"testing"

	"github.com/agentdeck/agentdeck/internal/api"
)

func TestTheModeIsPickedByTheFirstRuleThatFits(t *testing.T) {
	const think, plan, fast, work = "think thinker", "plan worker", "work fast", "work worker"
	for text, want := range map[string]string{
		"Why is the build slow?":                   think,
		"빌드가 왜 느린가요？":                              think,
		"Review the design of the cache":           think,
		"Refactor auth, plan only":                 think,
		"Look at auth but don’t change anything":   think,
		"Can you fix the typo?":                    fast,
		"Review the README and fix its typos":      fast,
		"Why is it slow? Fix it":                   fast,
		"Add planets to the list":                  fast,
		"Migrate the store to SQLite":              plan,
		strings.Repeat("Add one more test. ", 10):  work,
		strings.Repeat("Add one more test. ", 100): plan,
	} {
		if mode, role, reason := pickMode(api.NewTask{Text: text}); string(mode)+" "+string(role) != want {
			t.Errorf("%.50q is %s by %s, because %s; want %s", text, mode, role, reason, want)
		}
	}
}
