package room

import (
	"log/slog"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/agentdeck/agentdeck/hosts"
	"github.com/agentdeck/agentdeck/internal/api"
)

func TestRecallGivesHitsOrNothing(t *testing.T) {
	for _, c := range []struct {
		script, want string
		timeout      time.Duration
	}{
		{`printf '[{"id":1,"claim":"%s"},{"claim":" "},{"claim":"a\\nb","source":"c"}]' "$*"`, "- --json --topk 4 help $(id)\n- a b (c)", time.Minute},
		{`echo '[{"claim":"x"}]'; exit 1`, "", time.Minute},
		{"echo not JSON", "", time.Minute},
		{"yes", "", time.Minute},
		{"sleep 600 & sleep 600", "", 100 * time.Millisecond},
	} {
		home := t.TempDir()
		m := Manager{
			Recall: Recall{Script: filepath.Join(home, "recall"), Timeout: c.timeout},
			Host:   hosts.Local([]string{"HOME=" + home, "PATH=/usr/bin:/bin"}), Log: slog.New(slog.DiscardHandler),
		}
		if err := os.WriteFile(m.Recall.Script, []byte("#!/bin/sh\n"+c.script), 0o700); err != nil {
			t.Fatal(err)
		}
		if got := m.recall(t.Context(), &message{RoomMessage: api.RoomMessage{Text: "@a Recall: --help\n$(id)"}}); got != c.want {
			t.Errorf("%s gave %q, want %q", c.script, got, c.want)
		}
	}
}
