package main

type teamCommands struct {
	Task  taskCommands `cmd:"" group:"Teamwork:" help:"Delegate jobs to agents."`
	Inbox inboxCommand `cmd:"" group:"Teamwork:" help:"Print the start of each unread result of your tasks, and mark them as read."`
	MCP   mcpCommand   `cmd:"" name:"mcp" group:"Teamwork:" help:"Serve the deck's tools to an agent, over MCP on stdio."`
}
