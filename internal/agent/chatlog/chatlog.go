// Package chatlog reads the export of the "chatlog" extractor: one JSON file with conversations from several programs.
// It was written from a description of that file, and not tried against the real extractor.
package chatlog

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"path"
	"strings"
	"sync"
	"time"
	"unicode/utf8"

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
		h.indexed, h.index = now, listing(export, file)
	}
	return h.index
}

// listing returns the export's conversations. Damage is an entry of its own, so that History says why some are missing.
func listing(export string, file *hosts.File) []agent.Conversation {
	index, err := readIndex(export, file)
	if err == nil {
		return index
	}
	damage := agent.Log{{Path: export, Convert: func(transcript.Source) (transcript.Source, error) { return nil, err }}}
	return append(index, agent.Conversation{ID: "chatlog", Path: export, Copy: &agent.Copy{Agent: "chatlog", UpdatedAt: file.ModTime(), Log: damage}})
}

// readIndex goes through the file one conversation at a time. With an error, it returns those before the damage.
func readIndex(export string, file transcript.Source) (index []agent.Conversation, err error) {
	head, err := agent.ReadAll(file, 0, min(file.Size(), 64))
	if err == nil {
		err = agent.CheckEncoding(head)
	}
	if err != nil || len(head) == 0 {
		return nil, err
	}
	skipped := int64(len(head) - len(bytes.TrimPrefix(head, []byte("\ufeff"))))
	decoder := json.NewDecoder(io.NewSectionReader(file, skipped, file.Size()-skipped))
	if !seekList(decoder) {
		return nil, agent.FormError(`the export is not a JSON object with a "conversations" list`)
	}
	for number := 1; decoder.More(); number++ {
		var raw json.RawMessage
		if decoder.Decode(&raw) != nil {
			return index, agent.FormError(fmt.Sprintf("the export is cut short, or not valid JSON, at conversation %d", number))
		}
		if !utf8.Valid(raw) {
			err = agent.FormError(fmt.Sprintf("conversation %d of the export is not UTF-8", number))
		} else if conversation, ok := describe(export, raw, skipped+decoder.InputOffset()); ok {
			index = append(index, conversation)
		}
	}
	return index, err
}

// describe reads the entry that ends at this offset. It is not ok for one that has no id, or is marked as a duplicate.
func describe(export string, raw []byte, end int64) (_ agent.Conversation, ok bool) {
	f := agent.Fields(raw)
	id, start := strings.Clone(f["sessionId"].String()), end-int64(len(raw))
	if original := f["duplicate_of"]; id == "" || original.Type != gjson.False && original.String() != "" {
		return agent.Conversation{}, false
	}
	title, cwd := cmp.Or(f["question"].Str, f["conclusion"].Str), strings.Clone(f["cwd"].Str)
	title = strings.Clone(strings.ToValidUTF8(title[:min(len(title), 600)], ""))
	return agent.Conversation{
		ID: id, Path: export, Details: func(context.Context) (string, string) { return title, cwd },
		Copy: &agent.Copy{
			Agent:     strings.Clone(cmp.Or(f["source"].Str, "chatlog")),
			UpdatedAt: time.UnixMilli(cmp.Or(f["lastTimestamp"].Int(), f["firstTimestamp"].Int())),
			Log: agent.Log{{Path: export, Convert: func(file transcript.Source) (transcript.Source, error) {
				return messagesAt(file, id, start, end)
			}}},
		},
	}, true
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
	if f["sessionId"].String() != id {
		// The export has been written again since it was indexed.
		return nil, io.ErrUnexpectedEOF
	}
	var lines []byte
	for _, message := range f["messages"].Array() {
		lines = append(append(lines, message.Get("@ugly").Raw...), '\n')
	}
	return bytes.NewReader(lines), nil
}

// Open implements agent.Reader, as all of the export's conversations in a row. History reads each by its own Copy.
func (*Historian) Open(ctx context.Context, host *hosts.Host, export string) (log agent.Log, err error) {
	file, err := host.File(ctx, export)
	if err != nil {
		return nil, err
	}
	index, err := readIndex(export, file)
	for _, conversation := range index {
		log = append(log, conversation.Copy.Log...)
	}
	return log, err
}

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
