package history

import (
	"encoding/json"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/agentdeck/agentdeck/controller/internal/session"
	"github.com/agentdeck/agentdeck/hosts"
	"github.com/agentdeck/agentdeck/internal/agents"
	"github.com/agentdeck/agentdeck/internal/api"
	"github.com/agentdeck/agentdeck/internal/config"
)

// home is a scratch home folder, in which each file written is a minute newer than the last.
type home struct {
	t       testing.TB
	dir     string
	written int
}

func newHome(t testing.TB) *home {
	t.Helper()
	dir, err := filepath.EvalSymlinks(t.TempDir())
	h := &home{t: t, dir: dir}
	h.must(err)
	return h
}

func (h *home) must(err error) {
	h.t.Helper()
	if err != nil {
		h.t.Fatal(err)
	}
}

func (h *home) write(name, content string) string {
	h.t.Helper()
	path := filepath.Join(h.dir, name)
	h.written++
	at := time.Date(2026, 1, 1, 0, h.written, 0, 0, time.UTC)
	h.must(os.MkdirAll(filepath.Dir(path), 0o700))
	h.must(os.WriteFile(path, []byte(content), 0o600))
	h.must(os.Chtimes(path, at, at))
	return path
}

func (h *home) recording(agent, name string) string {
	h.t.Helper()
	content, err := os.ReadFile(filepath.Join("../../../internal/agent", agent, "testdata/logs", name+".jsonl"))
	h.must(err)
	return string(content)
}

func (h *home) history(settings config.Settings, env ...string) *History {
	return New(Options{
		Host: hosts.Local(append(env, "HOME="+h.dir)), Historians: agents.Historians(settings),
		Sessions: &session.Manager{}, Log: slog.New(slog.DiscardHandler),
	})
}

// all returns every page of a list or a search.
func (h *home) all(history *History, query string, limit int) (rows []api.Conversation) {
	h.t.Helper()
	for after := ""; ; {
		page, err := history.List(h.t.Context(), query, after, limit)
		h.must(err)
		if rows, after = append(rows, page.Conversations...), page.Next; after == "" {
			return rows
		}
	}
}

func titles(rows []api.Conversation) (all []string) {
	for _, row := range rows {
		all = append(all, row.Title)
	}
	return all
}

func id(n int) string { return fmt.Sprintf("00000000-0000-4000-8000-%012d", n) }

func claudePath(n int) string { return ".claude/projects/-work/" + id(n) + ".jsonl" }

func codexName(n int) string { return "rollout-2026-01-01T00-00-00-" + id(n) + ".jsonl" }

func quote(text string) string {
	quoted, _ := json.Marshal(text)
	return string(quoted)
}

// claudeLog alternates between the user and the assistant.
func claudeLog(cwd string, texts ...string) (log string) {
	for i, text := range texts {
		log += fmt.Sprintf(`{"type":%q,"cwd":%s,"message":{"content":%s}}`+"\n", []string{"user", "assistant"}[i%2], quote(cwd), quote(text))
	}
	return log
}

func codexMeta(cwd, more string) string {
	return `{"type":"session_meta","payload":{"cwd":` + quote(cwd) + more + "}}\n"
}

func codexPrompt(text string) string {
	return `{"type":"event_msg","payload":{"type":"item_completed","item":{"type":"UserMessage","content":[{"type":"text","text":` + quote(text) + "}]}}}\n"
}
