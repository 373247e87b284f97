package main

type teamCommands struct {
	MCP mcpCommand `cmd:"" name:"mcp" group:"Teamwork:" help:"Serve the deck's tools to an agent, over MCP on stdio."`
}
