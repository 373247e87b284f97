package model

import (
	"encoding/json"
	"path"
	"regexp"
	"strings"
)

var (
	workingDirectory = regexp.MustCompile(`orking directory: ([^\\]+)`)
	quotedSession    = regexp.MustCompile(`(?s)<session>(.*)</session>`)
)

func serveAnthropic(x exchange) {
	var message string
	var results []string
	for _, entry := range x.body.Get(`messages.#(role=="user")#`).Array() {
		content := entry.Get("content")
		if result := content.Get(`#(type=="tool_result")`); result.Exists() {
			results = append(results, allWords(result.Get("content")))
		}
		if words := ownWords(content); words != "" {
			message, results = words, nil
		}
		if strings.Contains(allWords(content), "<task-notification>") {
			message, results = "say: The subagent has reported.", nil
		}
	}
	switch {
	case strings.Contains(x.body.Get("output_config").Raw, `"title"`):
		if match := quotedSession.FindStringSubmatch(message); match != nil {
			message = match[1]
		}
		streamAnthropic(x, reply{text: encode(object{"title": titleFor(message)})})
	case strings.Contains(message, "Respond with TEXT ONLY"):
		streamAnthropic(x, reply{text: "<summary>The owner tried a few things.</summary>"})
	case len(x.body.Get("tools").Array()) == 0, strings.Contains(message, "SUGGESTION MODE"):
		streamAnthropic(x, reply{text: "ok"})
	default:
		if next, ok := x.turn(message, results); ok {
			streamAnthropic(x, next)
		}
	}
}

func streamAnthropic(x exchange, next reply) {
	x.event("message_start", object{"message": object{
		"id": newID("msg"), "type": "message", "role": "assistant", "model": x.body.Get("model").Str,
		"content": []any{}, "usage": object{"input_tokens": 100, "output_tokens": 1},
	}})
	index, stopReason := 0, "end_turn"
	block := func(start, delta object) {
		x.event("content_block_start", object{"index": index, "content_block": start})
		x.event("content_block_delta", object{"index": index, "delta": delta})
		x.event("content_block_stop", object{"index": index})
		index++
	}
	if next.text != "" {
		block(object{"type": "text", "text": ""}, object{"type": "text_delta", "text": next.text})
	}
	if name, input := claudeTool(x, next); name != "" {
		stopReason = "tool_use"
		block(object{"type": "tool_use", "id": newID("toolu"), "name": name, "input": object{}},
			object{"type": "input_json_delta", "partial_json": encode(input)})
	}
	x.event("message_delta", object{"delta": object{"stop_reason": stopReason}, "usage": object{"output_tokens": 20}})
	x.event("message_stop", object{})
}

func claudeTool(x exchange, next reply) (name string, input any) {
	var folder string
	if match := workingDirectory.FindStringSubmatch(x.body.Raw); match != nil {
		folder = match[1]
	}
	switch {
	case next.run != "":
		return "Bash", object{"command": next.run, "description": "Run the requested command"}
	case next.addFile != "":
		return "Write", object{"file_path": path.Join(folder, next.addFile), "content": "hello\nworld\n"}
	case next.write != "":
		return "Write", object{"file_path": path.Join(folder, next.write), "content": next.content + "\n"}
	case next.subagent != "":
		return "Agent", object{"description": "Help out", "prompt": next.subagent, "run_in_background": true}
	case next.tool != "":
		return "mcp__agentdeck__" + next.tool, json.RawMessage(next.arguments)
	case next.question != nil:
		return "AskUserQuestion", object{"questions": []object{{
			"question": next.question.text, "header": "Choice", "multiSelect": next.question.many, "options": next.question.rows(),
		}}}
	}
	return "", nil
}
