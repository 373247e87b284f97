package codex

import (
	"bytes"
	"context"
	"io"
	"path"
	"regexp"
	"slices"
	"time"

	"github.com/tidwall/gjson"

	"github.com/agentdeck/agentdeck/hosts"
	"github.com/agentdeck/agentdeck/internal/agent"
	"github.com/agentdeck/agentdeck/transcript"
)

// A thread's file is sessions/YYYY/MM/DD/rollout-<local time>-<thread id>.jsonl.
// A rewind moves the thread to a new file, whose name ends in _<rollout id> as well.
var (
	threadID    = regexp.MustCompile(`^[0-9a-f-]{24,36}$`)
	rolloutPath = regexp.MustCompile(`^(.*)/(?:sessions/\d+/\d+/\d+|archived_sessions)/[^/]+$`)
)

// Locate implements agent.Logger.
func (Adapter) Locate(ctx context.Context, host *hosts.Host, search agent.Search) string {
	if !threadID.MatchString(search.Conversation) {
		return ""
	}
	folders := []string{"sessions/*/*/*", "archived_sessions"}
	if search.Repeated {
		// A new file can only be today's, in whichever time zone.
		folders = nil
		for offset := -1; offset <= 1; offset++ {
			folders = append(folders, time.Now().AddDate(0, 0, offset).Format("sessions/2006/01/02"))
		}
	}
	var files []string
	for _, folder := range folders {
		found, _ := host.Glob(ctx, codexHome(host), folder+"/rollout-????-??-??T??-??-??-"+search.Conversation+"*.jsonl*")
		files = append(files, slices.DeleteFunc(found, func(file string) bool { thread, _ := splitName(file); return thread == "" })...)
	}
	if search.Found != "" {
		files = append(files, search.Found)
	}
	if len(files) == 0 {
		return ""
	}
	return slices.MaxFunc(files, compareRollouts)
}

// Open implements agent.Logger. A fork or a rewind copies nothing: it points at the start of another file.
func (Adapter) Open(ctx context.Context, host *hosts.Host, file string) (agent.Log, error) {
	meta, err := readMeta(ctx, host, file)
	if err != nil {
		return nil, err
	}
	if isSubagent(meta) {
		return nil, nil
	}
	log := agent.Log{part(file, 0)}
	for {
		size := meta.Get("history_base.end_byte_offset").Int()
		if size <= 0 {
			return log, nil
		}
		base := findBase(ctx, host, log[0].Path, meta)
		if base == "" || slices.ContainsFunc(log, func(known agent.LogPart) bool { return known.Path == base }) {
			return log, nil
		}
		if meta, err = readMeta(ctx, host, base); err != nil {
			return nil, err
		}
		log = slices.Insert(log, 0, part(base, size))
	}
}

func isSubagent(meta gjson.Result) bool {
	return meta.Get("source.subagent").Exists() || slices.Contains([]string{"subagent", "guardian_review"}, meta.Get("thread_source").Str)
}

// readMeta returns the payload of a file's first line. That line says whose the file is, so it must be finished.
func readMeta(ctx context.Context, host *hosts.Host, file string) (gjson.Result, error) {
	const maxMeta = 1 << 20
	head, err := readHead(ctx, host, file, maxMeta)
	line, _, finished := bytes.Cut(head, []byte("\n"))
	if err == nil && !finished && len(head) < maxMeta && !gjson.ValidBytes(line) {
		err = io.ErrUnexpectedEOF
	}
	return gjson.GetBytes(line, "payload"), err
}

// findBase returns the file that this one continues, or "" if it has gone.
func findBase(ctx context.Context, host *hosts.Host, file string, meta gjson.Result) string {
	// Despite its name, this is the last id in the other file's name.
	id := meta.Get("history_base.thread_id").Str
	if !threadID.MatchString(id) {
		return ""
	}
	if match := rolloutPath.FindStringSubmatch(file); match != nil {
		for _, folder := range []string{"sessions/*/*/*", "archived_sessions"} {
			if found, _ := host.Glob(ctx, match[1], folder+"/rollout-*"+id+".jsonl*"); len(found) > 0 {
				return found[0]
			}
		}
		return ""
	}
	// Files that were copied out and renamed are known by their thread, and by the record that ends at the offset.
	threads := []string{id, meta.Get("id").Str, meta.Get("forked_from_id").Str}
	siblings, _ := host.Glob(ctx, path.Dir(file), "*.jsonl")
	for _, sibling := range siblings {
		other, err := readMeta(ctx, host, sibling)
		if err == nil && sibling != file && slices.Contains(threads, other.Get("id").Str) && endsAt(ctx, host, sibling, meta.Get("history_base")) {
			return sibling
		}
	}
	return ""
}

func endsAt(ctx context.Context, host *hosts.Host, file string, base gjson.Result) bool {
	size := base.Get("end_byte_offset").Int()
	source, err := agent.Log{{Path: file, Size: size}}.Source(ctx, host)
	if err != nil {
		return false
	}
	if end, err := transcript.End(source); err != nil || end != size {
		return false
	}
	ordinal := func(line []byte) transcript.Record[int64] {
		return transcript.Record[int64]{Message: new(gjson.GetBytes(line, "ordinal").Int())}
	}
	page, err := transcript.Before(source, ordinal, size, 1)
	return err == nil && len(page.Entries) == 1 && page.Entries[0].Message == base.Get("end_ordinal_exclusive").Int()-1
}
