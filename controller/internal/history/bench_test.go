package history

import (
	"fmt"
	"runtime"
	"strings"
	"testing"

	"github.com/agentdeck/agentdeck/internal/config"
)

// BenchmarkHistory writes 5,000 logs that total 2 GB, in a temporary folder that is removed afterwards.
func BenchmarkHistory(b *testing.B) {
	const logs, logBytes = 5000, 400_000
	h := newHome(b)
	output := quote(strings.Repeat("ok  \texample.com/some/package\t0.123s\n", 220))
	claudeTurn := claudeLog("/work", "Run the tests again", "They pass.") +
		`{"type":"user","message":{"content":[{"type":"tool_result","content":` + output + "}]}}\n"
	codexTurn := codexPrompt("Run the tests again") + `{"type":"response_item","payload":{"type":"function_call_output","output":` + output + "}}\n"
	instructions := `,"base_instructions":` + quote(strings.Repeat("Be helpful. ", 1600))
	var paths []string
	for n := range logs {
		name := fmt.Sprintf(".claude/projects/-work-%d/%s.jsonl", n%100, id(n))
		start, turn := claudeLog("/work", fmt.Sprint("Task ", n)), claudeTurn
		if n%5 >= 3 {
			name = fmt.Sprintf(".codex/sessions/2026/%02d/%02d/%s", n/500+1, n/20%25+1, codexName(n))
			start, turn = codexMeta("/work", instructions)+codexPrompt(fmt.Sprint("Task ", n)), codexTurn
		}
		paths = append(paths, h.write(name, start+strings.Repeat(turn, (logBytes-len(start))/len(turn)+1)))
	}
	firstPage := func(b *testing.B, history *History) {
		if page, err := history.List(b.Context(), "", "", PageSize); err != nil || len(page.Conversations) != PageSize {
			b.Fatalf("got %d rows and %v", len(page.Conversations), err)
		}
	}
	reportHeap := func(b *testing.B, history *History) {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		b.ReportMetric(float64(stats.HeapAlloc)/1e6, "MB-held")
		b.ReportMetric(float64(stats.HeapSys)/1e6, "MB-peak")
		runtime.KeepAlive(history)
	}

	b.Run("FirstPageCold", func(b *testing.B) {
		for b.Loop() {
			b.StopTimer()
			evict(b, paths)
			b.StartTimer()
			firstPage(b, h.history(config.Settings{}))
		}
	})
	history := h.history(config.Settings{})
	b.Run("FirstPageWarm", func(b *testing.B) {
		firstPage(b, history)
		// scripts/bench loops once, and one call this short is mostly noise.
		const calls = 50
		for b.Loop() {
			for range calls {
				firstPage(b, history)
			}
		}
		b.ReportMetric(float64(b.Elapsed())/float64(b.N*calls), "ns/op")
		reportHeap(b, history)
	})
	b.Run("SearchEverything", func(b *testing.B) {
		for b.Loop() {
			if found := h.all(history, "nowhere", PageSize); len(found) > 0 {
				b.Fatalf("found %+v", found)
			}
		}
		reportHeap(b, history)
	})
}
