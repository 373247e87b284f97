package codex

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"os"
	"path"
	"strings"
	"sync"
	"syscall"

	"github.com/tidwall/gjson"

	"github.com/agentdeck/agentdeck/hosts"
	"github.com/agentdeck/agentdeck/internal/agent"
)

func codexHome(host *hosts.Host) string {
	return cmp.Or(host.Getenv("CODEX_HOME"), path.Join(host.Home(), ".codex"))
}

// Conversations implements agent.Historian. A thread that was rewound has several files, and is the latest.
func (Adapter) Conversations(ctx context.Context, host *hosts.Host) (found []agent.Conversation) {
	latest := map[string]string{}
	for _, folder := range []string{"sessions/*/*/*", "archived_sessions"} {
		files, _ := host.Glob(ctx, codexHome(host), folder+"/rollout-*")
		for _, file := range files {
			if id, _ := splitName(file); id != "" && (latest[id] == "" || compareRollouts(file, latest[id]) > 0) {
				latest[id] = file
			}
		}
	}
	var names map[string]string
	var once sync.Once
	for id, file := range latest {
		found = append(found, agent.Conversation{ID: id, Path: file, Details: func(ctx context.Context) (title, cwd string) {
			once.Do(func() { names = threadNames(context.WithoutCancel(ctx), host) })
			meta, _ := readMeta(ctx, host, file) // Open has reported any failure
			return names[id], meta.Get("cwd").Str
		}})
	}
	return found
}

// splitName returns the ids in a rollout's name: its thread's, and after a rewind its own. Both are empty for another file.
func splitName(file string) (thread, rollout string) {
	const start, idLength = len("rollout-2006-01-02T15-04-05-"), 36
	name, ok := strings.CutSuffix(strings.TrimSuffix(path.Base(file), compressedSuffix), ".jsonl")
	if !ok || len(name) < start+idLength {
		return "", ""
	}
	if thread, rollout, _ = strings.Cut(name[start:], "_"); len(thread) != idLength || thread[0] == '-' {
		return "", ""
	}
	return thread, rollout
}

// compareRollouts orders one thread's files. Rollout ids sort by time, where the local time in a name can go backwards.
// While a file is being packed or unpacked both forms exist, and the plain one is the whole.
func compareRollouts(a, b string) int {
	_, first := splitName(a)
	_, second := splitName(b)
	return cmp.Or(cmp.Compare(first, second), cmp.Compare(path.Ext(b), path.Ext(a)))
}

func threadNames(ctx context.Context, host *hosts.Host) map[string]string {
	names := map[string]string{}
	index, _ := host.ReadHead(ctx, path.Join(codexHome(host), "session_index.jsonl"), 16<<20) // there may be none
	for line := range bytes.Lines(index) {
		names[gjson.GetBytes(line, "id").Str] = gjson.GetBytes(line, "thread_name").Str
	}
	return names
}

// Occupied implements agent.Occupier. The lock file outlives its process, so only the lock itself tells.
// On another host it can't be tried, and Codex's own "open in another app" screen is the guard.
func (Adapter) Occupied(ctx context.Context, host *hosts.Host, conversation string) bool {
	if host.ID() != hosts.Local(nil).ID() || !threadID.MatchString(conversation) {
		return false
	}
	locks, _ := host.Glob(ctx, path.Join(codexHome(host), "thread-writer-locks"), conversation+"*.lock")
	if len(locks) == 0 {
		return false
	}
	lock, err := os.Open(locks[0])
	if err != nil {
		return false
	}
	defer lock.Close()
	return errors.Is(syscall.Flock(int(lock.Fd()), syscall.LOCK_SH|syscall.LOCK_NB), syscall.EWOULDBLOCK) //nolint:gosec // a descriptor fits
}
