package model

import (
	"encoding/json"
	"fmt"
	"strings"
)

func serveOpenAI(x exchange) {
	var message string
	var results []string
	for _, item := range x.body.Get("input").Array() {
		if strings.HasSuffix(item.Get("type").Str, "_output") {
			results = append(results, allWords(item.Get("output")))
		}
		if words := ownWords(item.Get("content")); words != "" && item.Get("role").Str == "user" {
			message, results = words, nil
		}
	}
	if strings.Contains(x.body.Get("text.format").Raw, `"title"`) {
		// The instructions come first, and the conversation's first message last.
		streamOpenAI(x, reply{text: encode(object{"title": titleFor(message[strings.LastIndex(message, "\n")+1:])})})
	} else if next, ok := x.turn(message, results); ok {
		streamOpenAI(x, next)
	}
}

func streamOpenAI(x exchange, next reply) {
	id := newID("resp")
	x.event("response.created", object{"response": object{"id": id}})
	call := codexTool(next)
	if next.text != "" {
		phase := "final_answer"
		if call != nil {
			phase = "commentary"
		}
		x.event("response.output_item.done", object{"item": object{
			"type": "message", "id": newID("msg"), "role": "assistant", "phase": phase,
			"content": []object{{"type": "output_text", "text": next.text}},
		}})
	}
	if call != nil {
		call["id"], call["call_id"] = newID("fc"), newID("call")
		x.event("response.output_item.done", object{"item": call})
	}
	x.event("response.completed", object{"response": object{"id": id}})
}

func codexTool(next reply) object {
	// The default models reach the shell and patches through one JavaScript tool.
	viaExec := func(tool string, argument any) object {
		return object{"type": "custom_tool_call", "name": "exec", "input": fmt.Sprintf("text(await tools.%s(%s));", tool, encode(argument))}
	}
	switch {
	case next.run != "":
		return viaExec("exec_command", object{
			"cmd": next.run, "sandbox_permissions": "require_escalated", "justification": "May I run this outside the sandbox?",
		})
	case next.addFile != "":
		// Only an edit outside the workspace needs approval.
		return viaExec("apply_patch", "*** Begin Patch\n*** Add File: ../"+next.addFile+"\n+hello\n+world\n*** End Patch\n")
	case next.write != "":
		return viaExec("apply_patch", "*** Begin Patch\n*** Add File: "+next.write+"\n+"+next.content+"\n*** End Patch\n")
	case next.tool != "":
		return viaExec("mcp__agentdeck__"+next.tool, json.RawMessage(next.arguments))
	case next.question != nil:
		return object{"type": "function_call", "name": "request_user_input", "arguments": encode(object{"questions": []object{{
			"id": "choice", "header": "Choice", "question": next.question.text, "options": next.question.rows(),
		}}})}
	}
	return nil
}
