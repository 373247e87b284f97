package audit

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

const someID = "0b0f6f0e-5a3c-4d7e-9a51-0c8e2f1b7d44"

func write(t *testing.T, log *Log, entry Entry) {
	t.Helper()
	if err := log.Record(entry); err != nil {
		t.Fatal(err)
	}
}

func read(t *testing.T, log *Log) (lines []line) {
	t.Helper()
	text, err := os.ReadFile(log.path)
	if err != nil {
		t.Fatal(err)
	}
	for raw := range strings.Lines(string(text)) {
		var parsed line
		if err := json.Unmarshal([]byte(raw), &parsed); err != nil {
			t.Fatal(err)
		}
		parsed.Time = time.Time{}
		lines = append(lines, parsed)
	}
	return lines
}

func TestOnlyIDsAndNamesAreWritten(t *testing.T) {
	log := New(t.TempDir())
	write(t, log, Entry{Event: MessageSent, Via: ViaRemote, Login: someID, Session: someID})
	write(t, log, Entry{Event: 200, Via: 200, Login: "hunter2", Caller: someID + "\n", Session: "ls -l"})
	got := read(t, log)
	if want := (line{Event: "message_sent", Via: "remote", Login: someID, Session: someID}); got[0] != want {
		t.Errorf("got %+v, want %+v", got[0], want)
	}
	if want := (line{Event: invalid, Via: invalid, Login: invalid, Caller: invalid, Session: invalid}); got[1] != want {
		t.Errorf("got %+v, want %+v", got[1], want)
	}
}

func TestEveryEventHasItsOwnName(t *testing.T) {
	seen := map[string]bool{"": true, invalid: true}
	for event := Event(1); event < eventEnd; event++ {
		if seen[event.String()] {
			t.Errorf("event %d is named %q", event, event)
		}
		seen[event.String()] = true
	}
}

func TestRotationBoundsPrivateFiles(t *testing.T) {
	dir := t.TempDir()
	log := New(dir)
	log.maxBytes = 500
	for range 100 {
		write(t, log, Entry{Event: MessageSent, Session: someID})
	}
	write(t, log, Entry{Event: AuthReset})
	if lines := read(t, log); lines[len(lines)-1].Event != "auth_reset" {
		t.Errorf("the newest file ends in %+v", lines[len(lines)-1])
	}
	paths, _ := filepath.Glob(filepath.Join(dir, "*"))
	if len(paths) != olderFiles+1 {
		t.Fatalf("got %v", paths)
	}
	for _, path := range paths {
		if info, err := os.Stat(path); err != nil || info.Mode().Perm() != 0o600 || info.Size() > 2*log.maxBytes {
			t.Errorf("%s: %+v, %v", path, info, err)
		}
	}
}

func TestAFloodIsCounted(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		log := New(t.TempDir())
		for range 1000 {
			write(t, log, Entry{Event: LoginThrottled, Via: ViaRemote})
		}
		time.Sleep(floodGap)
		write(t, log, Entry{Event: LoginThrottled, Via: ViaRemote})
		if got := read(t, log); len(got) != 2 || got[1].Skipped != 999 {
			t.Errorf("got %+v", got)
		}
	})
}
