// Package model is a scripted stand-in for the Anthropic and OpenAI APIs.
// It lets the real Claude Code and Codex run with no account and no network.
package model

import (
	"cmp"
	"math/rand/v2"
	"strings"
	"time"
)

// reply is one response of the model. At most one of its tool fields is set.
type reply struct {
	delay time.Duration
	text  string
	fail  bool
	limit bool

	run      string
	addFile  string
	question *question
	// write is a file in the working folder, and content its one line.
	write, content string
	// tool is one of Agent Deck's MCP tools, and arguments its JSON.
	tool, arguments string
	// subagent is the message for one of Claude's background agents.
	subagent string
	// quotesResult adds the last tool's result to text.
	quotesResult bool
}

type question struct {
	text    string
	options []string
	many    bool
}

// Help lists what the script understands.
const Help = `say: TEXT          answers TEXT
run: COMMAND       asks to run COMMAND (also "run thrice:", and "run later:" after a random wait)
edit the file      asks to write a file
write: FILE TEXT   writes a new file of one line in the working folder (Claude asks first)
mcp: TOOL JSON     calls one of Agent Deck's MCP tools, and quotes its result
subagent: MESSAGE  ends the turn with a subagent still at work on MESSAGE (Claude)
ask me one         asks a question (Claude; Codex in Plan mode)
ask me many        asks a multi-select question (Claude)
show markdown      answers with a list, a table and code
be slow            works until interrupted, for a minute at most
fail hard          fails with an API error
hit the limit      says that the allowance is used up for an hour (Codex)

In text that Agent Deck has labelled, the last line that ends in one of these counts.`

const markdown = "## Token refresh\n\nAll **41 tests** pass. I changed two things:\n\n" +
	"1. `refresh` now retries once after a 401.\n2. The expiry check uses the server's clock.\n\n" +
	"```go\nfunc (c *Client) refresh(ctx context.Context) error {\n\tif time.Until(c.expiry) > time.Minute {\n" +
	"\t\treturn nil // still fresh, so there is no need to ask the server again\n\t}\n\treturn c.exchange(ctx, \"refresh_token\")\n}\n```\n\n" +
	"| File | Added | Removed |\n|---|--:|--:|\n| `auth/client.go` | 18 | 4 |\n| `auth/client_test.go` | 52 | 0 |\n\n" +
	"See [RFC 6749](https://www.rfc-editor.org/rfc/rfc6749#section-6) for the flow."

// respond returns the reply to the owner's latest message, after these tool results.
func respond(message string, results []string) reply {
	replies := script(instruction(strings.TrimSpace(message)))
	next := replies[min(len(results), len(replies)-1)]
	if next.quotesResult {
		next.text += results[len(results)-1]
	}
	return next
}

func script(message string) []reply {
	commandOver := reply{text: "The command step is over."}
	verb, argument, _ := strings.Cut(message, ": ")
	switch verb {
	case "say":
		return []reply{{text: argument}}
	case "run":
		return []reply{{text: "This needs your approval.", run: argument}, commandOver}
	case "run thrice":
		return []reply{{run: argument}, {run: argument}, {run: argument}, commandOver}
	case "run later":
		return []reply{{delay: rand.N(400 * time.Millisecond), run: argument}, commandOver} //nolint:gosec // only jitter
	case "write":
		file, content, _ := strings.Cut(argument, " ")
		return []reply{{write: file, content: content}, {text: "Wrote " + file + "."}}
	case "mcp":
		tool, arguments, _ := strings.Cut(argument, " ")
		return []reply{{tool: tool, arguments: cmp.Or(arguments, "{}")}, {text: "The tool said: ", quotesResult: true}}
	case "subagent":
		return []reply{{subagent: argument}, {text: "A subagent is on it."}}
	case "edit the file":
		return []reply{{addFile: "greeting.txt"}, {text: "The edit step is over."}}
	case "ask me one":
		return []reply{
			{question: &question{text: "Which database should we use?", options: []string{"PostgreSQL", "SQLite", "Redis"}}},
			{text: "Thanks for choosing."},
		}
	case "ask me many":
		return []reply{
			{question: &question{text: "Which checks should run?", options: []string{"Lint", "Unit tests", "E2E"}, many: true}},
			{text: "Checks recorded."},
		}
	case "show markdown":
		return []reply{{text: markdown}}
	case "be slow":
		return []reply{{delay: time.Minute, text: "Slow answer finished."}}
	case "hit the limit":
		return []reply{{limit: true}}
	case "fail hard":
		return []reply{{fail: true}}
	}
	return []reply{{text: "You said: " + message}}
}

// titleFor names a conversation after the first words of its first message.
func titleFor(message string) string {
	words := strings.Fields(message)
	return strings.Join(words[:min(len(words), 5)], " ")
}
