package config

import "fmt"

// TeamSettings are those of messages between sessions, and of tasks.
type TeamSettings struct {
	Messaging      bool   `env:"AGENT_DECK_MESSAGING" help:"Give new Claude Code and Codex sessions tools to message each other and to delegate tasks."`
	ClaudeDelivery string `env:"AGENT_DECK_CLAUDE_DELIVERY" default:"inbox" placeholder:"WAY" help:"How messages reach Claude Code: inbox (the default), or channel."`

	RoleThinker string `env:"AGENT_DECK_ROLE_THINKER" default:"claude,codex" placeholder:"NAMES" help:"Agents or presets that think and plan. The first that can be started is used."`
	RoleWorker  string `env:"AGENT_DECK_ROLE_WORKER" default:"codex,claude" placeholder:"NAMES" help:"The same for a task's work."`
	RoleFast    string `env:"AGENT_DECK_ROLE_FAST" placeholder:"NAMES" help:"The same for small jobs. The default is the worker's."`
	RoleHeavy   string `env:"AGENT_DECK_ROLE_HEAVY" default:"claude,codex" placeholder:"NAMES" help:"The same for hard jobs."`
}

// ByChannel reports whether Claude Code is to get its mail as channel notifications.
func (s TeamSettings) ByChannel() (bool, error) {
	if way := s.ClaudeDelivery; way != "" && way != "inbox" && way != "channel" {
		return false, fmt.Errorf("AGENT_DECK_CLAUDE_DELIVERY is %q; set it to inbox or channel", way)
	}
	return s.ClaudeDelivery == "channel", nil
}
