package claude

import (
	"context"
	"path"
	"regexp"
	"strings"

	"github.com/google/uuid"
	"github.com/tidwall/gjson"

	"github.com/agentdeck/agentdeck/hosts"
	"github.com/agentdeck/agentdeck/internal/agent"
	"github.com/agentdeck/agentdeck/internal/api"
	"github.com/agentdeck/agentdeck/transcript"
)

// Locate implements agent.Logger. It goes by the conversation's id alone, since two folders can share a log folder.
func (Adapter) Locate(ctx context.Context, host *hosts.Host, search agent.Search) string {
	if uuid.Validate(search.Conversation) != nil {
		return ""
	}
	if _, err := host.File(ctx, search.Found); err == nil {
		return search.Found
	}
	var largest string
	var size int64 = -1
	paths, _ := host.Glob(ctx, path.Join(configDir(host), "projects"), "*/"+search.Conversation+".jsonl")
	for _, candidate := range paths {
		if file, err := host.File(ctx, candidate); err == nil && file.Size() > size {
			largest, size = candidate, file.Size()
		}
	}
	return largest
}

// Open implements agent.Logger. A fork copies what it continues, so a conversation is always one file.
func (Adapter) Open(_ context.Context, _ *hosts.Host, file string) (agent.Log, error) {
	return agent.Log{{Path: file}}, nil
}

var (
	// notSaid starts a user record that is the CLI's own: a slash or "!" command, its output, or an interruption.
	notSaid        = regexp.MustCompile(`^\s*(<(command-(name|message)|local-command-\w+|bash-(input|stdout|stderr))>|\[Request interrupted by user)`)
	injected       = regexp.MustCompile(`^\s*<(system-reminder|task-notification)>`)
	limitReached   = regexp.MustCompile(`(?i)^(you.ve (hit|reached) your [^·]*limit|you.re out of [^·]*usage|[\w -]*(usage|hour|weekly|session) limit reached)`)
	pasteWrapper   = regexp.MustCompile(`<pasted_content id="[^"]*">\n?|\n?</pasted_content id="[^"]*">`)
	peerWrapper    = regexp.MustCompile(`(?s)^[^\n]* sent a message[^\n]*:\n(.*)\n\nThis came from `)
	channelWrapper = regexp.MustCompile(`(?s)<channel [^>]*>(.*)</channel>`)
)

type fields = map[string]gjson.Result

// Decode implements agent.Logger. Only the kinds of record named here are ever shown.
func (Adapter) Decode(line []byte) agent.Record {
	f := agent.Fields(line)
	if f["isSidechain"].Bool() {
		return agent.Record{}
	}
	record := agent.Record{Time: f["timestamp"].Time(), Cwd: f["cwd"].Str}
	record.ID = f["uuid"].Str
	switch f["type"].Str {
	case "user":
		decodeUser(f, &record)
	case "assistant":
		decodeAssistant(f, &record)
	case "attachment":
		// A message taken in the middle of a turn never becomes a user record.
		if queued := f["attachment"]; queued.Get("type").Str == "queued_command" {
			showSaid(&record, queued.Get("origin.kind").Str, agent.JoinText(queued.Get("prompt")))
			record.JoinsTurn = true
		}
	case "ai-title":
		record.Title = f["aiTitle"].Str
	case "custom-title":
		record.Title, record.Renamed = f["customTitle"].Str, true
	case "queue-operation":
		if f["operation"].Str == "enqueue" {
			record.Enqueued = unwrapPastes(agent.JoinText(f["content"]))
		}
	case "system":
		switch f["subtype"].Str {
		case "local_command":
			record.Rewind.To = f["parentUuid"].Str
		case "turn_duration":
			if record.Turn = agent.TurnDone; f["pendingBackgroundAgentCount"].Int() > 0 {
				record.Turn = agent.TurnPaused
			}
		case "compact_boundary":
			record.Rewind.To = f["logicalParentUuid"].Str
		}
	}
	return record
}

func decodeUser(f fields, record *agent.Record) {
	content := f["message"].Get("content")
	if content.Get(`#(type=="tool_result").type`).Exists() {
		record.ToolEnded = true
		return
	}
	text, origin := agent.JoinText(content), f["origin"].Get("kind").Str
	if f["isCompactSummary"].Bool() || f["isMeta"].Bool() && origin == "" && !notSaid.MatchString(text) {
		return
	}
	// A rewind writes nothing itself: the next input just names an earlier parent. Tool results do that too, harmlessly.
	parent := f["parentUuid"]
	record.Rewind = transcript.Rewind{To: parent.Str, All: parent.Exists() && parent.Type == gjson.Null}
	if origin == "" && strings.HasPrefix(text, "[Request interrupted by user") {
		record.Turn = agent.TurnAborted
	}
	if origin == "human" && f["isMeta"].Bool() {
		return
	}
	if text == "" && content.Get(`#(type=="image").type`).Exists() {
		text = "[Image]"
	}
	showSaid(record, origin, text)
}

func showSaid(record *agent.Record, origin, text string) {
	switch {
	case origin == "peer":
		if match := peerWrapper.FindStringSubmatch(text); match != nil {
			text = match[1]
		}
		if !record.ShowMail(text) {
			record.Show(api.RolePeer, strings.TrimSpace(text))
		}
	case origin == "channel":
		if match := channelWrapper.FindStringSubmatch(text); match != nil {
			record.ShowMail(match[1])
		}
	case origin == "human" && !strings.HasPrefix(text, "<command-"),
		// Older versions record no origin.
		origin == "" && !notSaid.MatchString(text) && !injected.MatchString(text):
		record.Show(api.RoleUser, unwrapPastes(text))
	}
}

func unwrapPastes(text string) string {
	return strings.TrimSpace(pasteWrapper.ReplaceAllString(text, ""))
}

func decodeAssistant(f fields, record *agent.Record) {
	text := strings.TrimSpace(agent.JoinText(f["message"].Get("content")))
	switch {
	case f["isApiErrorMessage"].Bool():
		record.Show(api.RoleError, text)
		if limitReached.MatchString(text) {
			record.Limit = &api.Limit{ResetsAt: agent.ResetTime(text, record.Time)}
		}
	case f["message"].Get("model").Str != "<synthetic>":
		record.Show(api.RoleAssistant, text)
	}
}
