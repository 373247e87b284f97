package agents

import (
	"bytes"
	"encoding/json"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/agentdeck/agentdeck/internal/agent"
	"github.com/agentdeck/agentdeck/internal/api"
	"github.com/agentdeck/agentdeck/internal/config"
	"github.com/agentdeck/agentdeck/internal/decktest/seeded"
	"github.com/agentdeck/agentdeck/transcript"
)

// Each adapter's testdata holds captures in screens/, described in screens.json, and logs/NAME.jsonl with its
// messages in logs/NAME.json. The expected values are model-labelled. A file named made-up was written from a description.

// recordings calls visit with each file that matches the pattern, and the id of the adapter whose folder it is in.
func recordings(t testing.TB, pattern string, visit func(agentID, path string)) {
	t.Helper()
	paths, err := filepath.Glob(filepath.Join("..", "agent", "*", "testdata", pattern))
	if err != nil || len(paths) == 0 {
		t.Fatalf("no recordings match %s: %v", pattern, err)
	}
	for _, path := range paths {
		visit(strings.Split(path, string(filepath.Separator))[2], path)
	}
}

func read(t testing.TB, path string) []byte {
	t.Helper()
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return content
}

func readJSON[T any](t testing.TB, path string) (value T) {
	t.Helper()
	if err := json.Unmarshal(read(t, path), &value); err != nil {
		t.Fatal(err)
	}
	return value
}

type screenLabel struct {
	State    api.State
	Kind     api.PromptKind
	Question string
	Options  []string
	Selected *int
	Checked  []int
	FreeText *int
	// Detail need only be part of the prompt's.
	Detail string
}

func labelOf(inspection api.Inspection, detail string) screenLabel {
	label := screenLabel{State: inspection.State}
	prompt := inspection.Prompt
	if prompt == nil {
		return label
	}
	label.Kind, label.Question, label.Selected, label.Detail = prompt.Kind, prompt.Question, prompt.Selected, prompt.Detail
	if strings.Contains(prompt.Detail, detail) {
		label.Detail = detail
	}
	for i, option := range prompt.Options {
		label.Options = append(label.Options, option.Label)
		if option.Checked {
			label.Checked = append(label.Checked, i)
		}
		if option.FreeText {
			label.FreeText = new(i)
		}
	}
	return label
}

// asSaved returns a file as an editor on another system might have saved it.
func asSaved(content []byte) []byte {
	return slices.Concat([]byte("\ufeff"), bytes.ReplaceAll(bytes.TrimRight(content, "\n"), []byte("\n"), []byte("\r\n")))
}

func TestScreens(t *testing.T) {
	recordings(t, "screens/*", func(agentID, path string) {
		name := strings.TrimSuffix(filepath.Base(path), filepath.Ext(path))
		want, ok := readJSON[map[string]screenLabel](t, filepath.Dir(path)+".json")[name]
		if !ok {
			t.Errorf("%s has no expected value", path)
		}
		for _, capture := range [][]byte{read(t, path), asSaved(read(t, path)), bytes.ReplaceAll(read(t, path), []byte(" "), []byte("\u00a0"))} {
			inspection, err := InspectScreen(agentID, bytes.NewReader(capture))
			if got := labelOf(inspection, want.Detail); err != nil || !reflect.DeepEqual(got, want) {
				t.Errorf("%s: %v\n got %+v\nwant %+v", path, err, got, want)
			}
		}
	})
}

type said struct {
	Role api.Role
	Text string
}

func saidIn(messages []api.Message) []said {
	all := []said{}
	for _, message := range messages {
		all = append(all, said{message.Role, message.Text})
	}
	return all
}

func TestLogs(t *testing.T) {
	recordings(t, "logs/*.jsonl", func(agentID, path string) {
		want := readJSON[[]said](t, strings.TrimSuffix(path, "l"))
		for _, limit := range []int{math.MaxInt, 3} {
			messages, err := InspectLog(t.Context(), agentID, path, limit)
			if got, want := saidIn(messages), want[max(0, len(want)-limit):]; err != nil || !slices.Equal(got, want) {
				t.Errorf("%s: %v\n got %q\nwant %q", path, err, got, want)
			}
		}
	})
}

func loggerOf(t testing.TB, agentID string) agent.Reader {
	t.Helper()
	reader, err := findReader(agentID)
	if err != nil {
		t.Fatal(err)
	}
	return reader
}

func wholeLog(t rapid.TB, logger agent.Reader, content []byte) []api.Message {
	page, err := transcript.Before(bytes.NewReader(content), agent.Decoder(logger), math.MaxInt64, math.MaxInt)
	if err != nil {
		t.Fatal(err)
	}
	return agent.Messages(page)
}

func TestAnySplitOfALogGivesTheSameMessages(t *testing.T) {
	seeded.Checks(t, 5)
	recordings(t, "logs/*.jsonl", func(agentID, path string) {
		logger, content := loggerOf(t, agentID), read(t, path)
		want := wholeLog(t, logger, content)
		rapid.Check(t, func(t *rapid.T) {
			sizes := append(rapid.SliceOfN(rapid.IntRange(0, len(content)), 0, 30).Draw(t, "sizes"), len(content))
			slices.Sort(sizes)
			held, cursor := []api.Message{}, int64(0)
			for _, size := range sizes {
				written := bytes.NewReader(content[:size])
				page, err := transcript.Since(written, agent.Decoder(logger), cursor, math.MaxInt)
				if err != nil {
					t.Fatal(err)
				}
				held = append(slices.DeleteFunc(held, func(m api.Message) bool { return m.At >= page.From }), agent.Messages(page)...)
				cursor, _ = transcript.End(written)
			}
			if !slices.Equal(held, want) {
				t.Fatalf("%s:\n got %v\nwant %v", path, held, want)
			}
		})
	})
}

func TestDamageCostsOnlyItsOwnLines(t *testing.T) {
	huge := `{"type":"unheard-of","data":"` + strings.Repeat("x", 13<<20) + `"}` + "\n"
	hugeTried := map[string]bool{}
	recordings(t, "logs/*.jsonl", func(agentID, path string) {
		logger, content := loggerOf(t, agentID), read(t, path)
		var damaged []byte
		for line := range bytes.Lines(content) {
			damaged = append(damaged, slices.Concat(line, line[:len(line)*2/3], []byte("\n\n[1]\n\x00\xff{\nnull\n"))...)
		}
		if !hugeTried[agentID] {
			hugeTried[agentID], damaged = true, append(damaged, huge...)
		}
		damaged = append(asSaved(damaged), "\r\n"+`{"type":"user","message":{"content":"half writ`...)
		if got, want := saidIn(wholeLog(t, logger, damaged)), saidIn(wholeLog(t, logger, content)); !slices.Equal(got, want) {
			t.Errorf("%s:\n got %q\nwant %q", path, got, want)
		}
	})
}

// checkAnyScreen holds every adapter to what is true of any reading.
func checkAnyScreen(t rapid.TB, capture string) {
	screen := agent.ParseScreen(capture)
	for _, adapter := range All(config.Settings{}, "") {
		reading := adapter.Read(screen)
		if (reading.Dialog != nil) != (reading.State == api.StateWaiting) {
			t.Errorf("%s is %s with the dialog %v", adapter.Info().ID, reading.State, reading.Dialog)
		}
		if reading.Dialog == nil {
			continue
		}
		if prompt := reading.Dialog.Prompt(); reading.Dialog.Words() == "" || prompt.Selected != nil && *prompt.Selected >= len(prompt.Options) {
			t.Errorf("%s gave %+v", adapter.Info().ID, prompt)
		}
	}
}

func FuzzScreens(f *testing.F) {
	recordings(f, "screens/*-45.*", func(_, path string) { f.Add(string(read(f, path))) })
	f.Fuzz(func(t *testing.T, capture string) { checkAnyScreen(t, capture) })
}

// An agent can be captured at any point of a redraw, with parts of two screens, and rows cut short.
func TestHalfDrawnScreens(t *testing.T) {
	var screens [][]string
	recordings(t, "screens/*", func(_, path string) { screens = append(screens, strings.Split(string(read(t, path)), "\n")) })
	seeded.Checks(t, 1000)
	rapid.Check(t, func(t *rapid.T) {
		var rows []string
		for range rapid.IntRange(1, 3).Draw(t, "parts") {
			screen := rapid.SampledFrom(screens).Draw(t, "screen")
			end := len(screen) - rapid.IntRange(0, len(screen)).Draw(t, "dropped")
			rows = append(rows, screen[end-rapid.IntRange(0, end).Draw(t, "kept"):end]...)
		}
		for i, row := range rows {
			if runes := []rune(row); rapid.IntRange(0, 9).Draw(t, "cut") == 9 {
				rows[i] = string(runes[:rapid.IntRange(0, len(runes)).Draw(t, "length")])
			}
		}
		checkAnyScreen(t, strings.Join(rows, "\n"))
	})
}
