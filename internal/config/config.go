// Package config holds the daemon's settings, and the environment that agents get.
package config

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// Settings are flags and variables alike. The tags are read by the command line's parser.
// The controller package exports the type, so it has no exported methods.
type Settings struct {
	// DataDir is a flag of every command, so the command line fills it in.
	DataDir string `kong:"-"`

	Port       int `env:"AGENT_DECK_PORT" default:"7717" help:"Loopback port for a browser on this computer."`
	RemotePort int `env:"AGENT_DECK_REMOTE_PORT" default:"7718" help:"Loopback port that a tunnel points at."`
	SSHPort    int `name:"ssh-port" env:"AGENT_DECK_SSH_PORT" placeholder:"PORT" help:"Loopback port of the SSH door to the sessions' terminals. It is off by default."`

	MaxSessions int `env:"AGENT_DECK_MAX_SESSIONS" placeholder:"N" help:"The most sessions that may run at once. By default there is no limit."`

	LoginIdle time.Duration `env:"AGENT_DECK_LOGIN_IDLE" default:"30m" help:"A login ends after this long without use."`
	LoginMax  time.Duration `env:"AGENT_DECK_LOGIN_MAX" default:"12h" help:"A login ends after this long in any case."`

	TunnelProvider   string `env:"AGENT_DECK_TUNNEL_PROVIDER" default:"devtunnel" placeholder:"NAME" help:"How a phone reaches the deck: devtunnel (the default), external for a proxy of your own, or off."`
	DevtunnelID      string `env:"AGENT_DECK_DEVTUNNEL_ID" placeholder:"ID" help:"An existing Dev Tunnel to use. By default one is created and remembered."`
	DevtunnelPrivate bool   `env:"AGENT_DECK_DEVTUNNEL_PRIVATE" help:"Let only your own GitHub account through the relay."`
	DevtunnelBin     string `env:"AGENT_DECK_DEVTUNNEL_BIN" default:"devtunnel" placeholder:"PATH" help:"The devtunnel program."`
	PublicURL        string `env:"AGENT_DECK_PUBLIC_URL" placeholder:"URL" help:"The https address of an external tunnel."`
	KeepAwake        bool   `env:"AGENT_DECK_KEEP_AWAKE" help:"Keep a Mac from idle sleep while an agent is working."`

	TmuxSocket string `env:"AGENT_DECK_TMUX_SOCKET" default:"agentdeck" placeholder:"NAME" help:"The tmux server to use, as for tmux -L. \"default\" shares your own."`
	TmuxBin    string `env:"AGENT_DECK_TMUX_BIN" default:"tmux" placeholder:"PATH" help:"The tmux program."`
	ClaudeBin  string `env:"AGENT_DECK_CLAUDE_BIN" default:"claude" placeholder:"PATH" help:"The Claude Code program."`
	CodexBin   string `env:"AGENT_DECK_CODEX_BIN" default:"codex" placeholder:"PATH" help:"The Codex program."`

	UsageTmuxSocket   string `env:"AGENT_DECK_USAGE_TMUX_SOCKET" default:"agentdeck-usage" placeholder:"NAME" help:"The tmux server for the throwaway session that reads an agent's usage panel."`
	ChatlogRefreshURL string `env:"AGENT_DECK_CHATLOG_REFRESH_URL" name:"chatlog-refresh-url" placeholder:"URL" help:"Where to POST when History finds the chatlog export more than 10 minutes old."`

	Messaging      bool   `env:"AGENT_DECK_MESSAGING" help:"Give new Claude Code and Codex sessions tools to message each other and to delegate tasks."`
	ClaudeDelivery string `env:"AGENT_DECK_CLAUDE_DELIVERY" default:"inbox" placeholder:"WAY" help:"How messages reach Claude Code: inbox (the default), or channel."`

	RoleThinker string `env:"AGENT_DECK_ROLE_THINKER" default:"claude,codex" placeholder:"NAMES" help:"Agents or presets that think and plan. The first that can be started is used."`
	RoleWorker  string `env:"AGENT_DECK_ROLE_WORKER" default:"codex,claude" placeholder:"NAMES" help:"The same for a task's work."`
	RoleFast    string `env:"AGENT_DECK_ROLE_FAST" placeholder:"NAMES" help:"The same for small jobs. The default is the worker's."`
	RoleHeavy   string `env:"AGENT_DECK_ROLE_HEAVY" default:"claude,codex" placeholder:"NAMES" help:"The same for hard jobs."`

	RecallScript  string        `env:"AGENT_DECK_RECALL_SCRIPT" placeholder:"PATH" help:"A program that looks up notes for a room's message. Its hits follow the delivery."`
	RecallTimeout time.Duration `env:"AGENT_DECK_RECALL_TIMEOUT" default:"3s" help:"How long the recall script may take."`
}

// DeliveryByChannel is the ClaudeDelivery that sends mail as channel notifications.
const DeliveryByChannel = "channel"

// Check returns a sentence about the first setting that can't work.
func Check(s Settings) error {
	for name, port := range map[string]int{"AGENT_DECK_PORT": s.Port, "AGENT_DECK_REMOTE_PORT": s.RemotePort, "AGENT_DECK_SSH_PORT": s.SSHPort} {
		if port < 0 || port > 65535 {
			return fmt.Errorf("%s is %d; set it to a port from 1 to 65535", name, port)
		}
	}
	if s.MaxSessions < 0 {
		return fmt.Errorf("AGENT_DECK_MAX_SESSIONS is %d; set it to 1 or more, or leave it out for no limit", s.MaxSessions)
	}
	if s.LoginIdle <= 0 || s.LoginMax <= 0 {
		return errors.New("AGENT_DECK_LOGIN_IDLE and AGENT_DECK_LOGIN_MAX must be above zero, such as 30m and 12h")
	}
	if s.TmuxSocket == "" || strings.Contains(s.TmuxSocket, "/") {
		return fmt.Errorf("AGENT_DECK_TMUX_SOCKET is %q; set it to a name, not a path", s.TmuxSocket)
	}
	if way := s.ClaudeDelivery; way != "" && way != "inbox" && way != DeliveryByChannel {
		return fmt.Errorf("AGENT_DECK_CLAUDE_DELIVERY is %q; set it to inbox or channel", way)
	}
	if err := s.checkHistory(); err != nil {
		return err
	}
	return s.checkTunnel()
}

// AbsolutePath expands a leading ~ from $HOME. The parser's own path type would take the account's home instead,
// and so escape a scratch one.
func AbsolutePath(path string) (string, error) {
	if path != "~" && !strings.HasPrefix(path, "~/") {
		return filepath.Abs(path)
	}
	home, err := os.UserHomeDir()
	if err != nil {
		return "", errors.New("HOME is not set; set it to your home folder")
	}
	return filepath.Abs(home + path[1:])
}

// SocketPath returns where the daemon that uses this data folder listens for the CLI.
func SocketPath(dataDir string) string { return filepath.Join(dataDir, "deck.sock") }

// TrialFolderPrefix starts the name of the folder that the doctor's shell runs in, which is no recent folder of the owner's.
const TrialFolderPrefix = ".agentdeck-doctor-"
