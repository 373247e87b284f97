package transcript

import (
	"bytes"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/agentdeck/agentdeck/internal/decktest/seeded"
)

// decode reads "say ID", "hide ID", "ask ID", "to ID TARGET", "undo TURNS" and "restart ID".
func decode(line []byte) (record Record[string]) {
	words := append(strings.Fields(string(line[:min(len(line), 40)])), "", "", "")
	switch words[0] {
	case "say":
		return Record[string]{ID: words[1], Message: &words[1]}
	case "ask":
		return Record[string]{ID: words[1], Message: &words[1], OpensTurn: true}
	case "to":
		return Record[string]{ID: words[1], Message: &words[1], Rewind: Rewind{To: words[2]}}
	case "restart":
		return Record[string]{ID: words[1], Message: &words[1], Rewind: Rewind{All: true}}
	case "hide":
		record.ID = words[1]
	case "undo":
		record.Rewind.Turns, _ = strconv.Atoi(words[1])
	}
	return record
}

func texts(page Page[string]) (all []string) {
	for _, entry := range page.Entries {
		all = append(all, entry.Message)
	}
	return all
}

func TestRewinds(t *testing.T) {
	for log, want := range map[string]string{
		"":                                   "",
		"say a,say b,say unfinished":         "a b",
		"say a,hide h,say b,to c h,":         "a c",
		"say a,say b,to c a,say d,to e b,":   "a b e",
		"say a,say b,to c missing,":          "a b c",
		"say a,restart b,say c,":             "b c",
		"ask a,say b,ask c,say d,undo 1,":    "a b",
		"ask a,ask b,ask c,undo 1,undo 1,":   "a",
		"ask a,ask b,undo 1,ask c,undo 9,":   "",
		"\ufeffsay a\r,,nonsense,  say b  ,": "a b",
	} {
		page, err := Before(strings.NewReader(strings.ReplaceAll(log, ",", "\n")), decode, math.MaxInt64, 100)
		if got := strings.Join(texts(page), " "); err != nil || got != want || page.More {
			t.Errorf("%q gave %q, %v; want %q", log, got, err, want)
		}
	}
}

// drawLog returns a log whose lines can straddle blocks, and the messages that survive its rewinds.
func drawLog(t *rapid.T) (log []byte, want []string) {
	for i := range rapid.IntRange(0, 40).Draw(t, "lines") {
		id := strconv.Itoa(i)
		line := "say " + id
		switch kind := rapid.IntRange(0, 9).Draw(t, "kind"); {
		case kind < 2:
			line, id = "hide "+id, ""
		case kind == 2 && len(want) > 0:
			want = want[:rapid.IntRange(1, len(want)).Draw(t, "kept")]
			line = fmt.Sprint("to ", id, " ", want[len(want)-1])
		}
		if id != "" {
			want = append(want, id)
		}
		padding := rapid.SampledFrom([]int{0, 0, 0, 100, blockSize - 7, 2*blockSize + 1}).Draw(t, "padding")
		log = append(log, line+" "+strings.Repeat("x", padding)+"\n"...)
	}
	return log, want
}

func TestPagesJoinToTheWholeConversation(t *testing.T) {
	seeded.Checks(t, 60)
	rapid.Check(t, func(t *rapid.T) {
		log, want := drawLog(t)
		cut := rapid.IntRange(0, len(log)).Draw(t, "cut")
		source := Concat(bytes.NewReader(log[:cut]), bytes.NewReader(nil), bytes.NewReader(log[cut:]))
		var got []string
		for page := (Page[string]{From: math.MaxInt64, More: true}); page.More; {
			var err error
			if page, err = Before(source, decode, page.From, rapid.IntRange(1, 5).Draw(t, "limit")); err != nil {
				t.Fatal(err)
			}
			if got = slices.Concat(texts(page), got); len(page.Entries) == 0 && len(got) > 0 {
				t.Fatal("More promised an earlier message")
			}
		}
		var lines int
		end, err := Scan(source, 0, func([]byte) { lines++ })
		if !slices.Equal(got, want) || err != nil || end != int64(len(log)) || lines != bytes.Count(log, []byte("\n")) {
			t.Fatalf("got %q, want %q; scanned %d lines to %d, %v", got, want, lines, end, err)
		}
	})
}

func TestSinceSaysWhereARewindStarts(t *testing.T) {
	const held = "say a\nsay b\n"
	page, err := Since(strings.NewReader(held+"to c a\nsay unfin"), decode, int64(len(held)), 10)
	if want := []Entry[string]{{At: 12, Message: "c"}}; err != nil || page.From != 6 || !slices.Equal(page.Entries, want) {
		t.Errorf("got %+v, %v", page, err)
	}
}

// repeated is a huge log that takes no memory, and counts what is read from it.
type repeated struct {
	line       string
	size, read int64
}

func (r *repeated) Size() int64 { return r.size }

func (r *repeated) ReadAt(p []byte, offset int64) (int, error) {
	for i := range p {
		p[i] = r.line[(offset+int64(i))%int64(len(r.line))]
	}
	r.read += int64(len(p))
	return len(p), nil
}

func TestTheTailOfAHugeLogReadsOnlyItsEnd(t *testing.T) {
	source := &repeated{line: "say hello\n", size: 10 << 30}
	if page, err := Before(source, decode, source.size, 50); err != nil || len(page.Entries) != 50 || !page.More || source.read > 2*blockSize {
		t.Errorf("%d messages from %d bytes, %v", len(page.Entries), source.read, err)
	}
}

func TestALineTooLongToHoldIsSkipped(t *testing.T) {
	source := Concat(strings.NewReader("say a\nsay "), &repeated{line: "x", size: maxLine}, strings.NewReader("\nsay b\n"))
	if page, err := Before(source, decode, math.MaxInt64, 50); err != nil || !slices.Equal(texts(page), []string{"a", "b"}) {
		t.Errorf("got %q, %v", texts(page), err)
	}
}

func TestAFileThatShrinksIsAnError(t *testing.T) {
	if _, err := Before(io.NewSectionReader(strings.NewReader("say a\n"), 0, 100), decode, 100, 50); err == nil {
		t.Error("no error")
	}
}
