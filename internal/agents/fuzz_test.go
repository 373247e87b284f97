package agents

import (
	"bytes"
	"math"
	"slices"
	"testing"
	"unicode/utf8"

	"github.com/agentdeck/agentdeck/internal/agent"
	"github.com/agentdeck/agentdeck/internal/api"
	"github.com/agentdeck/agentdeck/transcript"
)

// Whatever a log holds, every decoder gives text, and paging back through it gives what reading it whole does.
func FuzzLogs(f *testing.F) {
	var readers []agent.Reader
	seen := map[string]bool{}
	recordings(f, "logs/*.jsonl", func(agentID, path string) {
		if !seen[agentID] {
			seen[agentID], readers = true, append(readers, loggerOf(f, agentID))
		}
		// Short seeds, since the fuzzer makes little headway through long ones.
		for lines := range slices.Chunk(slices.Collect(bytes.Lines(read(f, path))), 4) {
			if seed := bytes.Join(lines, nil); len(seed) < 4<<10 {
				f.Add(seed)
			}
		}
	})
	f.Fuzz(func(t *testing.T, content []byte) {
		for _, reader := range readers {
			whole := wholeLog(t, reader, content)
			for _, message := range whole {
				if message.Text == "" || !utf8.ValidString(message.Text) {
					t.Errorf("a message is %+v", message)
				}
			}
			paged := []api.Message{}
			for before, more := int64(math.MaxInt64), true; more; {
				page, err := transcript.Before(bytes.NewReader(content), agent.Decoder(reader), before, 1)
				if err != nil {
					t.Fatal(err)
				}
				paged, before, more = append(agent.Messages(page), paged...), page.From, page.More
			}
			if !slices.Equal(paged, whole) {
				t.Errorf("paged %+v\nwhole %+v", paged, whole)
			}
		}
	})
}
