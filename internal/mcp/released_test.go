package mcp

import (
	"encoding/json"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"

	"github.com/agentdeck/agentdeck/internal/tools/released"
)

func fieldsOf(schema gjson.Result, path string) (names []string) {
	for name, field := range schema.Get("properties").ForEach {
		names = append(names, path+name.Str)
		names = append(names, fieldsOf(field, path+name.Str+".")...)
		names = append(names, fieldsOf(field.Get("items"), path+name.Str+"[].")...)
	}
	return names
}

func TestReleasedTools(t *testing.T) {
	server := sdk.NewServer(&sdk.Implementation{Name: "server"}, nil)
	for _, tool := range tools() {
		tool.add(server, nil)
	}
	near, far := sdk.NewInMemoryTransports()
	if _, err := server.Connect(t.Context(), far, nil); err != nil {
		t.Fatal(err)
	}
	session, err := sdk.NewClient(&sdk.Implementation{Name: "client"}, nil).Connect(t.Context(), near, nil)
	if err != nil {
		t.Fatal(err)
	}
	defer session.Close()
	var names []string
	for tool, err := range session.Tools(t.Context(), nil) {
		if err != nil {
			t.Fatal(err)
		}
		described, _ := json.Marshal(tool)
		names = append(names, tool.Name)
		names = append(names, fieldsOf(gjson.GetBytes(described, "inputSchema"), tool.Name+" takes ")...)
		names = append(names, fieldsOf(gjson.GetBytes(described, "outputSchema"), tool.Name+" gives ")...)
	}
	released.Check(t, "mcp", names)
}
