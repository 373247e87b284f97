package decktest

import (
	"testing"
	"time"
)

// patience is far longer than anything takes, so that only a real failure reaches it.
const patience = 60 * time.Second

// Start makes a machine that is closed when the test ends.
func Start(t testing.TB) *Machine {
	t.Helper()
	m, err := NewMachine()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := m.Close(); err != nil {
			t.Error(err)
		}
	})
	return m
}

// MustTmux runs a tmux command on the machine's server and returns its output.
func (m *Machine) MustTmux(t testing.TB, args ...string) string {
	t.Helper()
	out, err := m.Tmux(args...).CombinedOutput()
	if err != nil {
		t.Fatalf("tmux %q: %v: %s", args, err, out)
	}
	return string(out)
}

// Eventually waits until the condition holds, and fails the test if it never does.
func Eventually(t testing.TB, what string, condition func() bool) {
	t.Helper()
	if !poll(condition) {
		t.Fatalf("gave up waiting for %s", what)
	}
}

func poll(condition func() bool) bool {
	for deadline := time.Now().Add(patience); time.Now().Before(deadline); time.Sleep(20 * time.Millisecond) {
		if condition() {
			return true
		}
	}
	return false
}
