// Package released keeps the lists of what other programs may rely on, one text file for each kind of name.
package released

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
)

// recordVariable makes Check add new names to its list. scripts/generate sets it.
const recordVariable = "RECORD_RELEASED"

// Check fails if a listed name is no longer among the present ones, or if a present one has not been listed.
func Check(t *testing.T, kind string, present []string) {
	t.Helper()
	_, source, _, _ := runtime.Caller(0)
	path := filepath.Join(filepath.Dir(source), kind+".txt")
	text, err := os.ReadFile(path) //nolint:gosec // beside this file
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		t.Fatal(err)
	}
	listed := strings.FieldsFunc(string(text), func(r rune) bool { return r == '\n' })
	for _, name := range listed {
		if !slices.Contains(present, name) {
			t.Errorf("%s has been released, and is gone or has changed", name)
		}
	}
	all := slices.Compact(slices.Sorted(slices.Values(slices.Concat(listed, present))))
	switch {
	case len(present) == 0:
		t.Errorf("no %s were found", kind)
	case len(all) == len(listed):
	case os.Getenv(recordVariable) == "":
		t.Errorf("%s.txt lacks %d new names; run scripts/generate", kind, len(all)-len(listed))
	default:
		if err := os.WriteFile(path, []byte(strings.Join(all, "\n")+"\n"), 0o600); err != nil { //nolint:gosec // beside this file
			t.Fatal(err)
		}
	}
}
