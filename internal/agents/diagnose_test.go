package agents

import (
	"bytes"
	"encoding/binary"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"
)

func asUTF16(text string) string {
	encoded, _ := binary.Append(nil, binary.LittleEndian, utf16.Encode([]rune(text)))
	return string(encoded)
}

func inspectText(t *testing.T, agentID, content string) ([]said, error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "log")
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	messages, err := InspectLog(t.Context(), agentID, path, math.MaxInt)
	return saidIn(messages), err
}

func wantCause(t *testing.T, what, cause string, err error) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), cause) {
		t.Errorf("%s gave %v, which doesn't say %q", what, err, cause)
	}
}

func TestAFileThatIsNoLogSaysWhatItIs(t *testing.T) {
	tried := map[string]bool{}
	recordings(t, "logs/*.jsonl", func(agentID, path string) {
		if tried[agentID] || len(readJSON[[]said](t, strings.TrimSuffix(path, "l"))) == 0 {
			return
		}
		tried[agentID] = true
		log := strings.TrimSpace(string(read(t, path)))
		for _, form := range []struct{ cause, content string }{
			{"JSON array", "[" + strings.ReplaceAll(log, "\n", ",") + "]"},
			{"JSON array", "[\n" + strings.ReplaceAll(log, "\n", ",\n") + "\n]\n"},
			{"CR alone", strings.ReplaceAll(log+"\n", "\n", "\r")},
			{"UTF-16", asUTF16("\ufeff" + log)},
			{"UTF-16", asUTF16(log)},
			{"several lines", "{\n  \"type\": \"user\"\n}\n"},
			{"compressed", "\x1f\x8b\x08\x00"},
			{"no line of the file is a JSON object", "You: hello\nAgent: hi\n"},
		} {
			_, err := inspectText(t, agentID, form.content)
			wantCause(t, path, form.cause, err)
		}
		other := map[bool]string{true: "codex", false: "claude"}[agentID == "claude"]
		_, err := inspectText(t, other, log)
		wantCause(t, path+" as "+other, "try --agent", err)

		for _, silent := range []string{"", "\n", log[:20], `{"type":"unheard-of"}` + "\n"} {
			if messages, err := inspectText(t, agentID, silent); err != nil || len(messages) > 0 {
				t.Errorf("%s read %q as %q, %v", agentID, silent, messages, err)
			}
		}
	})
}

func TestAFileThatIsNoCaptureSaysWhatItIs(t *testing.T) {
	const screen = "Écraser ?\nOverwrite it? [y/N] \n"
	for cause, capture := range map[string]string{
		"CR alone":  strings.ReplaceAll(screen, "\n", "\r"),
		"UTF-16":    asUTF16(screen),
		"not UTF-8": strings.ReplaceAll(screen, "É", "\xc9"),
	} {
		_, err := InspectScreen("shell", bytes.NewReader([]byte(capture)))
		wantCause(t, "a capture", cause, err)
	}
}

func TestTheChatlogExportAsItIsSaved(t *testing.T) {
	const export = "{\"conversations\": [\n" +
		`{"sessionId": "a", "duplicate_of": false, "messages": [{"role": "user", "text": "café"}]},` + "\n" +
		`{"sessionId": 7, "messages": [{"role": "assistant", "text": "two"}]}]}`
	for _, content := range []string{export, string(asSaved([]byte(export))), strings.ReplaceAll(export, "\n", "\r")} {
		if got, err := inspectText(t, "chatlog", content); err != nil || !slices.Equal(got, []said{{"user", "café"}, {"assistant", "two"}}) {
			t.Errorf("%q gave %q, %v", content, got, err)
		}
	}
	for cause, content := range map[string]string{
		"UTF-16":                 asUTF16(export),
		"1 of the export is not": strings.ReplaceAll(export, "é", "\xe9"),
		"at conversation 2":      export[:len(export)-10],
		`"conversations" list`:   "[]",
	} {
		_, err := inspectText(t, "chatlog", content)
		wantCause(t, "an export", cause, err)
	}
}
