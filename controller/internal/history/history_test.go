package history

import (
	"context"
	"errors"
	"fmt"
	"math"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"

	"github.com/agentdeck/agentdeck/internal/api"
	"github.com/agentdeck/agentdeck/internal/config"
)

func pack(plain string) string { return string(zstd.EncodeTo(nil, []byte(plain))) }

func (h *home) texts(history *History, id string) (texts []string) {
	h.t.Helper()
	reading, err := history.Open(h.t.Context(), id)
	h.must(err)
	chat, err := reading.Before(math.MaxInt64, math.MaxInt, true)
	h.must(err)
	for _, message := range chat.Messages {
		texts = append(texts, message.Text)
	}
	return texts
}

func TestEverySourceIsListedNewestFirst(t *testing.T) {
	h := newHome(t)
	project := filepath.Dir(h.write("my app.v2/README.md", ""))
	h.write(claudePath(1), claudeLog("/a", "in the usual folder"))
	h.write("moved/projects/-work/"+id(2)+".jsonl", claudeLog("/b", "prompt")+
		`{"type":"custom-title","customTitle":"Named by the owner"}`+"\n"+`{"type":"ai-title","aiTitle":"Named later"}`+"\n")
	h.write(".homes/work/"+claudePath(3), claudeLog("/c", "in another\nhome"))
	h.write("profile/"+claudePath(4), claudeLog("/d", "in a profile's home"))
	h.write(".codex/archived_sessions/"+codexName(5), codexMeta("/e", "")+codexPrompt("archived"))
	h.write(".codex/sessions/2026/01/01/"+codexName(6)+".zst", pack(codexMeta("/f", "")+codexPrompt("prompt")))
	h.write(".codex/session_index.jsonl", `{"id":"`+id(6)+`","thread_name":"Compressed"}`)
	h.write(".pi/agent/sessions/--x--/2026_"+id(7)+".jsonl", h.recording("pi", "abort-error-branch"))
	h.write(".kimi-code/sessions/wd/session_"+id(8)+"/agents/main/wire.jsonl", h.recording("kimi", "made-up"))
	h.write(".kimi-code/sessions/wd/session_"+id(8)+"/state.json", `{"title":"New Session","workDir":"/g"}`)
	h.write(".workbuddy/projects/"+strings.ReplaceAll(project[1:], "/", "-")+"/"+id(9)+".jsonl", h.recording("codebuddy", "made-up"))
	h.write(".reasonix/sessions/r1.events.jsonl", h.recording("reasonix", "made-up"))
	h.write(".qclaw/agents/main/sessions/"+id(10)+".jsonl", h.recording("qclaw", "made-up"))

	// None of these is a conversation of the owner's.
	h.write(".claude/projects/-work/agent-a1.jsonl", claudeLog("/a", "subagent"))
	h.write(".claude/projects/-work/"+id(1)+"/subagents/agent-a2.jsonl", claudeLog("/a", "subagent"))
	h.write(claudePath(11), h.recording("claude", "subagent-sidechain"))
	h.write(".codex/sessions/2026/01/01/"+codexName(12), h.recording("codex", "guardian"))
	h.write(".codex/sessions/2026/01/01/"+codexName(13)+".zst", pack(h.recording("codex", "subagent")))
	h.write(".kimi-code/sessions/wd/session_"+id(8)+"/agents/helper/wire.jsonl", h.recording("kimi", "made-up"))
	h.write(".qclaw/agents/main/sessions/"+id(10)+".trajectory.jsonl", h.recording("qclaw", "made-up"))

	history := h.history(config.Settings{}, "CLAUDE_CONFIG_DIR="+filepath.Join(h.dir, "moved"))
	history.options.Homes = func() []string { return []string{filepath.Join(h.dir, "profile")} }
	want := []string{
		"qclaw /home/user/notes Plan my week", "reasonix  Count the files", "codebuddy " + project + " Import cleanup", "kimi /g 修复登录测试",
		"pi /home/user/project My title", "codex /f Compressed", "codex /e archived", "claude /d in a profile's home",
		"claude /c in another home", "claude /b Named by the owner", "claude /a in the usual folder",
	}
	for _, limit := range []int{1, 4, PageSize} {
		var got []string
		for _, row := range h.all(history, "", limit) {
			got = append(got, row.Agent+" "+row.Cwd+" "+row.Title)
		}
		if !slices.Equal(got, want) {
			t.Errorf("in pages of %d:\n got %q\nwant %q", limit, got, want)
		}
	}
}

func TestARewoundThreadIsOneRowEvenOnACompressedBase(t *testing.T) {
	h := newHome(t)
	kept := codexMeta("/a", "") + codexPrompt("kept")
	h.write(".codex/sessions/2026/01/01/"+codexName(1)+".zst", pack(kept+codexPrompt("dropped")))
	base := fmt.Sprintf(`,"history_base":{"thread_id":%q,"end_byte_offset":%d}`, id(1), len(kept))
	h.write(".codex/sessions/2026/01/02/"+strings.Replace(codexName(1), ".jsonl", "_"+id(2)+".jsonl", 1), codexMeta("/a", base)+codexPrompt("instead"))
	history := h.history(config.Settings{})
	if rows, texts := h.all(history, "", PageSize), h.texts(history, id(1)); len(rows) != 1 || !slices.Equal(texts, []string{"kept", "instead"}) {
		t.Errorf("got %+v saying %q", rows, texts)
	}
}

func TestABadLogAffectsOnlyItsOwnRow(t *testing.T) {
	h := newHome(t)
	whole := claudeLog("/a", "cut short", "the answer")
	h.write(claudePath(1), claudeLog("/a", "sound"))
	h.write(claudePath(2), "")
	h.write(claudePath(3), whole[:len(whole)-9])
	h.write(claudePath(4), "\x00\xff not a log\n")
	h.write(claudePath(5)+"/a folder", "")
	h.write(".codex/archived_sessions/"+codexName(6), `{"type":"session_me`)
	h.write(".codex/archived_sessions/"+codexName(7)+".zst", "not compressed")
	h.write(claudePath(8), `{"type":"attachment","data":"`+strings.Repeat("x", 13<<20)+"\"}\n"+claudeLog("/a", "after a huge line"))
	h.must(os.Symlink("nowhere", filepath.Join(h.dir, claudePath(9))))
	h.write("skills/chatlog/conversations-data.json", `{"conversations":[{"sessionId":"far","question":"far off","lastTimestamp":9e15,"messages":[{"role":"user","text":"x"}]},{"sess`)

	history := h.history(config.Settings{})
	rows := h.all(history, "", PageSize)
	want := []string{"far off", "Unreadable conversation", "after a huge line", "Unreadable conversation", "Unreadable conversation", "cut short", "sound"}
	if !slices.Equal(titles(rows), want) || !rows[0].UpdatedAt.IsZero() {
		t.Fatalf("got %+v", rows)
	}
	_, err := history.Open(t.Context(), id(7))
	if err == nil || err.Error() != rows[3].Problem || strings.Contains(err.Error(), h.dir) {
		t.Errorf("opening the row %+v gave %v", rows[3], err)
	}
	if found := titles(h.all(history, "sound", PageSize)); !slices.Equal(found, []string{"sound"}) {
		t.Errorf("a search found %q", found)
	}
}

func TestSearch(t *testing.T) {
	h := newHome(t)
	h.write(claudePath(1), claudeLog("/src/billing", "Invoice totals", "It was ROUNDING in \"cents\" & 환불."))
	h.write(claudePath(2), claudeLog("/src/\u1112\u1161\u11ab", "Other work", strings.Repeat("word ", 50)+"an invoice для Ёлки"))
	h.write(claudePath(3), claudeLog("/src/docs", "Tools")+`{"type":"user","message":{"content":[{"type":"tool_result","content":"invoice"}]}}`+"\n"+
		`{"type":"assistant","message":{"content":"\ud658\ubd88"}}`+"\n")
	history := h.history(config.Settings{})
	for query, want := range map[string][]string{
		"INVOICE":          {"Invoice totals", "Other work"},
		"totals billing":   {"Invoice totals"},
		id(3)[20:]:         {"Tools"},
		"한":                {"Other work"},
		`rounding "cents"`: {"Invoice totals"},
		"&":                {"Invoice totals"},
		"환불":               {"Tools", "Invoice totals"},
		"ёлки":             {"Other work"},
		"message":          nil,
	} {
		if got := titles(h.all(history, query, 1)); !slices.Equal(got, want) {
			t.Errorf("%q found %q, want %q", query, got, want)
		}
	}
	if excerpt := h.all(history, "invoice", 1)[1].Excerpt; !strings.HasPrefix(excerpt, "…") || !strings.HasSuffix(excerpt, "word an invoice для Ёлки") {
		t.Errorf("the excerpt is %q", excerpt)
	}
}

func TestSearchGivesResultsBeforeItEndsAndCanBeCancelled(t *testing.T) {
	h := newHome(t)
	older := h.write(claudePath(1), claudeLog("/a", "older", "a needle"))
	h.write(claudePath(2), claudeLog("/a", "newer", "a needle"))
	history := h.history(config.Settings{})
	page, err := history.List(t.Context(), "needle", "", 1)
	for err == nil && len(page.Conversations) == 0 {
		page, err = history.List(t.Context(), "needle", page.Next, 1)
	}
	if h.must(err); !slices.Equal(titles(page.Conversations), []string{"newer"}) || page.Next == "" {
		t.Fatalf("the first results are %+v", page)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := history.List(ctx, "needle", page.Next, 1); !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled search gave %v", err)
	}
	// Nothing was read ahead: what the older log says by now is what is found.
	h.must(os.WriteFile(older, []byte(claudeLog("/a", "older", "a new needle")), 0o600))
	if page, err = history.List(t.Context(), "needle", page.Next, 1); err != nil || page.Conversations[0].Excerpt != "a new needle" {
		t.Errorf("the rest is %+v, %v", page, err)
	}
}

func TestReadingFollowsAndExports(t *testing.T) {
	h := newHome(t)
	var said []string
	for i := range 120 {
		said = append(said, fmt.Sprint("message ", i))
	}
	h.write(claudePath(1), claudeLog("/a", said...))
	history := h.history(config.Settings{})
	reading, err := history.Open(t.Context(), id(1))
	h.must(err)
	tail, err := reading.Before(math.MaxInt64, 2, false)
	if err != nil || tail.Messages[1].Text != "message 119" || !tail.Earlier {
		t.Fatalf("the tail is %+v, %v", tail, err)
	}
	var markdown strings.Builder
	h.must(reading.WriteMarkdown(t.Context(), &markdown))
	want := "# message 0\n\n- Agent: Claude Code\n- Conversation: `" + id(1) + "`\n- Folder: `/a`\n"
	for i, text := range said {
		want += "\n## " + []string{"You", "Claude Code"}[i%2] + "\n\n" + text + "\n"
	}
	if markdown.String() != want {
		t.Errorf("the export is\n%s", markdown.String())
	}

	h.write(claudePath(1), claudeLog("/a", append(said, "one more")...))
	reading, err = history.Open(t.Context(), id(1))
	h.must(err)
	if update, err := reading.Since(tail.Log, tail.Cursor, PageSize); err != nil || update.Reset || len(update.Messages) != 1 {
		t.Errorf("the update is %+v, %v", update, err)
	}
	_, err = history.Open(t.Context(), "../-work/"+id(1))
	if refusal, ok := errors.AsType[*api.Error](err); !ok || refusal.Code != api.CodeNotFound {
		t.Errorf("a path as an id gave %v", err)
	}
}

func TestChatlogAddsOnlyWhatIsNotThereAndAsksForARefresh(t *testing.T) {
	h := newHome(t)
	h.write(".codex/archived_sessions/"+codexName(1), codexMeta("/a", "")+codexPrompt("the original"))
	h.write("skills/chatlog/conversations-data.json", `{"generated": {"by": ["x"]}, "conversations": [
		{"source": "codex", "sessionId": "`+id(1)+`", "question": "the copy", "lastTimestamp": 1890000000000, "messages": [{"role": "user", "text": "x"}]},
		{"source": "cc-connect", "sessionId": "b", "duplicate_of": "c", "question": "twice", "messages": [{"role": "user", "text": "x"}]},
		{"source": "cc-connect", "sessionId": "c", "duplicate_of": null, "conclusion": "only here", "lastTimestamp": 1700000000000, "messages": [
			{"role": "user",
			 "text": "a question"}, {"role": "assistant", "text": "an answer"}]}]}`)
	asked := make(chan string, 1)
	extractor := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { asked <- r.Method }))
	defer extractor.Close()
	history := h.history(config.Settings{ChatlogRefreshURL: extractor.URL})
	go func() { _ = history.Run(t.Context()) }()

	if got := titles(h.all(history, "", PageSize)); !slices.Equal(got, []string{"the original", "only here"}) {
		t.Errorf("got %q", got)
	}
	if got := h.texts(history, "c"); !slices.Equal(got, []string{"a question", "an answer"}) {
		t.Errorf("it says %q", got)
	}
	if _, _, err := history.Continue(t.Context(), "c"); err == nil || !strings.Contains(err.Error(), "only be read") {
		t.Errorf("continuing a copy gave %v", err)
	}
	if method := <-asked; method != http.MethodPost {
		t.Errorf("the extractor got a %s", method)
	}
}

func TestADamagedExportKeepsItsStartAndSaysWhatIsWrong(t *testing.T) {
	h := newHome(t)
	h.write("skills/chatlog/conversations-data.json", "\ufeff"+`{"conversations": [
		{"sessionId": "a", "question": "whole", "lastTimestamp": 1700000000000, "messages": [{"role": "user", "text": "x"}]},
		{"sessionId": "b", "quest`)
	rows := h.all(h.history(config.Settings{}), "", PageSize)
	if len(rows) != 2 || !strings.Contains(rows[0].Problem, "cut short, or not valid JSON, at conversation 2") || rows[1].Title != "whole" {
		t.Errorf("got %+v", rows)
	}
}
