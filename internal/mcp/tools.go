// Package mcp is the stdio MCP server by which an agent reaches the deck. It is a client of the daemon, and holds no state.
package mcp

import (
	"context"
	"slices"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/agentdeck/agentdeck/internal/client"
)

// tools lists every tool. Each feature has a file, and its function here.
func tools() []tool {
	return slices.Concat(mailTools(), taskTools(), roomTools())
}

// tool is one thing that an agent can call.
type tool struct {
	name string
	// unprompted lets the agent call it without asking the owner. It is not for a tool that starts or stops work.
	unprompted bool
	add        func(*sdk.Server, *client.Client)
}

// newTool makes a tool whose schemas come from In and Out, which are structs. A field's jsonschema tag describes it.
// An error's text goes to the agent.
func newTool[In, Out any](name, description string, call func(context.Context, *client.Client, In) (Out, error)) tool {
	return tool{name: name, add: func(server *sdk.Server, daemon *client.Client) {
		sdk.AddTool(server, &sdk.Tool{Name: name, Description: description},
			func(ctx context.Context, _ *sdk.CallToolRequest, in In) (*sdk.CallToolResult, Out, error) {
				out, err := call(ctx, daemon, in)
				return nil, out, err
			})
	}}
}

func (t tool) withoutPrompt() tool {
	t.unprompted = true
	return t
}

// Unprompted returns the names of the tools that need no approval.
func Unprompted() (names []string) {
	for _, t := range tools() {
		if t.unprompted {
			names = append(names, t.name)
		}
	}
	return names
}
