// Package chatlog reads the export of the "chatlog" extractor: one JSON file with conversations from several programs.
// It was written from a description of that file, and not tried against the real extractor.
package chatlog

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"io"
	"path"
	"strings"
	"sync"
	"time"

	"github.com/tidwall/gjson"

	"github.com/agentdeck/agentdeck/hosts"
	"github.com/agentdeck/agentdeck/internal/agent"
	"github.com/agentdeck/agentdeck/internal/api"
	"github.com/agentdeck/agentdeck/transcript"
)

const exportPath = "skills/chatlog/conversations-data.json"

// Historian implements agent.Historian. It remembers only where each conversation is in the file.
type Historian struct {
	refresher

	mu      sync.Mutex
	indexed version
	index   []agent.Conversation
}

type version struct {
	path           string
	size, modified int64
}

// New returns a Historian. If refreshURL is not empty, Run posts to it when the export is found to be stale.
func New(refreshURL string) *Historian {
	return &Historian{refresher: refresher{url: refreshURL, wanted: make(chan struct{}, 1)}}
}

// Info implements agent.Historian.
func (*Historian) Info() agent.Info { return agent.Info{ID: "chatlog", Name: "chatlog"} }

// Conversations implements agent.Historian.
func (h *Historian) Conversations(ctx context.Context, host *hosts.Host) []agent.Conversation {
	export := path.Join(host.Home(), exportPath)
	file, err := host.File(ctx, export)
	if err != nil {
		return nil
	}
	h.noteAge(time.Since(file.ModTime()))
	h.mu.Lock()
	defer h.mu.Unlock()
	if now := (version{export, file.Size(), file.ModTime().UnixNano()}); now != h.indexed {
		h.indexed, h.index = now, readIndex(export, file)
	}
	return h.index
}

// readIndex goes through the file one conversation at a time, and keeps those before any damage.
func readIndex(export string, file transcript.Source) (index []agent.Conversation) {
	decoder := json.NewDecoder(io.NewSectionReader(file, 0, file.Size()))
	if !seekList(decoder) {
		return nil
	}
	for decoder.More() {
		var raw json.RawMessage
		if decoder.Decode(&raw) != nil {
			break
		}
		f, end := agent.Fields(raw), decoder.InputOffset()
		id, start := strings.Clone(f["sessionId"].Str), end-int64(len(raw))
		if id == "" || f["duplicate_of"].String() != "" {
			continue
		}
		title, cwd := cmp.Or(f["question"].Str, f["conclusion"].Str), strings.Clone(f["cwd"].Str)
		title = strings.Clone(strings.ToValidUTF8(title[:min(len(title), 600)], ""))
		index = append(index, agent.Conversation{
			ID: id, Path: export, Details: func(context.Context) (string, string) { return title, cwd },
			Copy: &agent.Copy{
				Agent:     strings.Clone(cmp.Or(f["source"].Str, "chatlog")),
				UpdatedAt: time.UnixMilli(cmp.Or(f["lastTimestamp"].Int(), f["firstTimestamp"].Int())),
				Log: agent.Log{{Path: export, Convert: func(file transcript.Source) (transcript.Source, error) {
					return messagesAt(file, id, start, end)
				}}},
			},
		})
	}
	return index
}

// seekList moves the decoder into the "conversations" array.
func seekList(decoder *json.Decoder) bool {
	if token, err := decoder.Token(); err != nil || token != json.Delim('{') {
		return false
	}
	for decoder.More() {
		if key, err := decoder.Token(); err != nil || key == "conversations" {
			token, _ := decoder.Token()
			return token == json.Delim('[')
		}
		if decoder.Decode(&json.RawMessage{}) != nil {
			return false
		}
	}
	return false
}

func messagesAt(file transcript.Source, id string, start, end int64) (transcript.Source, error) {
	raw, err := agent.ReadAll(file, start, end)
	if err != nil {
		return nil, err
	}
	f := agent.Fields(raw)
	if f["sessionId"].Str != id {
		// The export has been written again since it was indexed.
		return nil, io.ErrUnexpectedEOF
	}
	var lines []byte
	for _, message := range f["messages"].Array() {
		lines = append(append(lines, message.Get("@ugly").Raw...), '\n')
	}
	return bytes.NewReader(lines), nil
}

// Open implements agent.Reader. The file as a whole is no conversation: each entry of the list carries its own log.
func (*Historian) Open(context.Context, *hosts.Host, string) (agent.Log, error) { return nil, nil }

// Decode implements agent.Reader, for one message of a conversation.
func (*Historian) Decode(line []byte) (record agent.Record) {
	f := agent.Fields(line)
	if f["timestamp"].Type == gjson.Number {
		record.Time = time.UnixMilli(f["timestamp"].Int()).UTC()
	}
	if role := api.Role(f["role"].Str); role == api.RoleUser || role == api.RoleAssistant {
		record.Show(api.Role(strings.Clone(string(role))), strings.TrimSpace(f["text"].Str))
	}
	return record
}
