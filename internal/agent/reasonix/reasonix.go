// Package reasonix adapts Reasonix. It was written from a description of the logs, and not tried against the real CLI.
package reasonix

import (
	"bytes"
	"context"
	"path"
	"strings"
	"sync"

	"github.com/tidwall/gjson"

	"github.com/agentdeck/agentdeck/hosts"
	"github.com/agentdeck/agentdeck/internal/agent"
	"github.com/agentdeck/agentdeck/internal/api"
	"github.com/agentdeck/agentdeck/transcript"
)

// Adapter runs "reasonix" from PATH.
type Adapter struct{ agent.Common }

// Info implements agent.Adapter.
func (Adapter) Info() agent.Info {
	info := agent.CommonInfo("reasonix", "Reasonix")
	info.Picker, info.ResumesByPicker = true, true
	return info
}

// Launch implements agent.Adapter. It can't name a conversation, so the chat is empty until a message shows which was picked.
func (Adapter) Launch(_ context.Context, _ *hosts.Host, request agent.LaunchRequest) agent.Launch {
	if request.Pick || request.Conversation != "" {
		return agent.Launch{Argv: []string{request.Program, "--resume"}}
	}
	return agent.Launch{Argv: []string{request.Program}}
}

const logSuffix = ".events.jsonl"

// Conversations implements agent.Historian.
func (Adapter) Conversations(ctx context.Context, host *hosts.Host) (found []agent.Conversation) {
	files, _ := host.Glob(ctx, path.Join(host.Home(), ".reasonix", "sessions"), "*"+logSuffix)
	for _, file := range files {
		found = append(found, agent.Conversation{ID: strings.TrimSuffix(path.Base(file), logSuffix), Path: file})
	}
	return found
}

// Recognise implements agent.Recogniser.
func (a Adapter) Recognise(ctx context.Context, host *hosts.Host, sent agent.Sent) []string {
	return agent.RecogniseAmong(ctx, host, a, sent)
}

// Locate implements agent.Logger.
func (a Adapter) Locate(ctx context.Context, host *hosts.Host, search agent.Search) string {
	return agent.LocateAmong(ctx, host, a, search)
}

// Open implements agent.Reader.
func (Adapter) Open(_ context.Context, _ *hosts.Host, file string) (agent.Log, error) {
	return agent.Log{{Path: file, Convert: (&snapshots{}).latest}}, nil
}

// snapshots reads a log in which each line is the whole conversation again.
type snapshots struct {
	mu sync.Mutex
	// messages is a line for each message, as of when the log had this size.
	messages []byte
	size     int64
}

func (s *snapshots) latest(log transcript.Source) (transcript.Source, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if log.Size() != s.size {
		// The last line counts even without its newline, if it is whole.
		ended := transcript.Concat(log, strings.NewReader("\n"))
		page, err := transcript.Before(ended, splitSnapshot, ended.Size(), 1)
		if err != nil {
			return nil, err
		}
		s.messages, s.size = nil, log.Size()
		if len(page.Entries) > 0 {
			s.messages = page.Entries[0].Message
		}
	}
	return bytes.NewReader(s.messages), nil
}

func splitSnapshot(line []byte) transcript.Record[[]byte] {
	f := agent.Fields(line)
	if f["type"].Str != "replace" || !f["messages"].IsArray() {
		return transcript.Record[[]byte]{}
	}
	var lines []byte
	f["messages"].ForEach(func(_, message gjson.Result) bool {
		// Only what is shown is kept, so that a tool's output growing or being pruned moves no message.
		if role := message.Get("role").Str; role == "user" || role == "assistant" {
			lines = append(append(lines, message.Get("{role,content}").Raw...), '\n')
		}
		return true
	})
	return transcript.Record[[]byte]{Message: &lines, Rewind: transcript.Rewind{All: true}}
}

// Decode implements agent.Reader, for one message of a snapshot.
func (Adapter) Decode(line []byte) (record agent.Record) {
	switch f := agent.Fields(line); f["role"].Str {
	case "user":
		record.Show(api.RoleUser, agent.AsSent(f["content"].Str))
	case "assistant":
		record.Show(api.RoleAssistant, strings.TrimSpace(f["content"].Str))
	}
	return record
}
