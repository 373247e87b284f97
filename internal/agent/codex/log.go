package codex

import (
	"regexp"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/agentdeck/agentdeck/internal/agent"
	"github.com/agentdeck/agentdeck/internal/api"
)

// Decode implements agent.Logger. Only events are shown: response items repeat them, and add things that nobody said.
func (Adapter) Decode(line []byte) agent.Record {
	f := agent.Fields(line)
	record := agent.Record{Time: f["timestamp"].Time()}
	payload := f["payload"]
	kind := payload.Get("type").Str
	if f["type"].Str != "event_msg" {
		record.ToolEnded = strings.HasSuffix(kind, "_call_output")
		return record
	}
	switch kind {
	case "item_completed":
		decodeItem(payload.Get("item"), &record)
	case "turn_aborted":
		record.Turn = agent.TurnAborted
	case "task_complete":
		record.Turn = agent.TurnDone
		record.Show(api.RoleError, errorText(payload.Get("error.message").Str))
		if payload.Get("error.codex_error_info").Str == "usage_limit_exceeded" {
			record.Limit = &api.Limit{ResetsAt: agent.ResetTime(payload.Get("error.message").Str, record.Time)}
		}
	// The rest are from versions before 0.149.
	case "user_message":
		record.OpensTurn = true
		record.Show(api.RoleUser, payload.Get("message").Str)
	case "agent_message":
		record.Show(api.RoleAssistant, payload.Get("message").Str)
	case "thread_rolled_back":
		record.Rewind.Turns = int(payload.Get("num_turns").Int())
	}
	return record
}

var questionReply = regexp.MustCompile(`(?s)^\s*<send_user_message_question_reply>(.*)</send_user_message_question_reply>\s*$`)

func decodeItem(item gjson.Result, record *agent.Record) {
	switch item.Get("type").Str {
	case "UserMessage":
		text := agent.JoinText(item.Get("content"))
		if match := questionReply.FindStringSubmatch(text); match != nil {
			var answers []string
			for _, answer := range gjson.Get(match[1], "#.answer").Array() {
				answers = append(answers, answer.String())
			}
			text = strings.Join(answers, "\n")
		}
		record.OpensTurn, record.JoinsTurn = true, true
		if !record.ShowMail(text) {
			record.Show(api.RoleUser, text)
		}
	case "AgentMessage":
		record.Show(api.RoleAssistant, agent.JoinText(item.Get("content")))
	case "Plan":
		record.Show(api.RoleAssistant, item.Get("text").Str)
	case "CommandExecution", "FileChange", "McpToolCall":
		// One script can run several of these, each with its own approval, before its single output is logged.
		record.ToolEnded = true
	}
}

// errorText unwraps an error that is the API's own JSON.
func errorText(message string) string {
	if inner := gjson.Get(message, "error.message").Str; inner != "" && gjson.Valid(message) {
		return inner
	}
	return message
}
