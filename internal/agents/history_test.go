package agents

import (
	"math"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/agentdeck/agentdeck/hosts"
	"github.com/agentdeck/agentdeck/internal/agent"
	"github.com/agentdeck/agentdeck/internal/api"
	"github.com/agentdeck/agentdeck/internal/config"
	"github.com/agentdeck/agentdeck/internal/decktest/seeded"
	"github.com/agentdeck/agentdeck/transcript"
)

func TestEveryAgentWithAChatHasHistoryAndRecordings(t *testing.T) {
	for _, adapter := range All(config.Settings{}, "") {
		if _, chat := adapter.(agent.Logger); !chat {
			continue
		}
		id := adapter.Info().ID
		if _, ok := adapter.(agent.Historian); !ok {
			t.Errorf("%s lists no conversations", id)
		}
		if logs, _ := filepath.Glob(filepath.Join("..", "agent", id, "testdata", "logs", "*.jsonl")); len(logs) == 0 {
			t.Errorf("%s has no recorded log", id)
		}
	}
}

// A log that is converted before it is decoded must not depend on when it was looked at, either.
func TestAnySplitOfAConvertedLogGivesTheSameMessages(t *testing.T) {
	seeded.Checks(t, 30)
	host, converted := hosts.Local(nil), 0
	recordings(t, "logs/*.jsonl", func(agentID, path string) {
		reader, content := loggerOf(t, agentID), read(t, path)
		if log, _ := reader.Open(t.Context(), host, path); len(log) != 1 || log[0].Convert == nil {
			return
		}
		converted++
		want, growing := readJSON[[]said](t, path[:len(path)-1]), filepath.Join(t.TempDir(), "log")
		rapid.Check(t, func(t *rapid.T) {
			sizes := rapid.SliceOfN(rapid.IntRange(0, len(content)), 0, 10).Draw(t, "sizes")
			slices.Sort(sizes)
			log, _ := reader.Open(t.Context(), host, growing)
			var page transcript.Page[api.Message]
			for _, size := range append(sizes, len(content)) {
				if err := os.WriteFile(growing, content[:size], 0o600); err != nil {
					t.Fatal(err)
				}
				source, err := log.Source(t.Context(), host)
				if err == nil {
					page, err = transcript.Before(source, agent.Decoder(reader), math.MaxInt64, math.MaxInt)
				}
				if err != nil {
					t.Fatal(err)
				}
			}
			if got := saidIn(agent.Messages(page)); !slices.Equal(got, want) {
				t.Fatalf("%s:\n got %q\nwant %q", path, got, want)
			}
		})
	})
	if converted == 0 {
		t.Error("no recording is converted")
	}
}
