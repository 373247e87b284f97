package config

import (
	"cmp"
	"runtime"
	"slices"
	"strings"
)

// The variables that tell a program inside a session which session that is.
const (
	SessionVariable = "AGENT_DECK_SESSION"
	TokenVariable   = "AGENT_DECK_TOKEN" //nolint:gosec // a variable's name
)

// SessionEnv returns what one session's agent gets on top of AgentEnv.
func SessionEnv(id, token, dataDir string) []string {
	return []string{SessionVariable + "=" + id, TokenVariable + "=" + token, "AGENT_DECK_DATA_DIR=" + dataDir}
}

// AgentEnv returns env without the traces of the terminal or the agent that started the daemon, and with a UTF-8 locale.
// markers names the variables by which agents announce themselves to their children.
func AgentEnv(env, markers []string) []string {
	dropped := slices.Concat(markers, []string{
		"TMUX", "TMUX_PANE", "TERM_PROGRAM", "TERM_PROGRAM_VERSION", "COLUMNS", "LINES", "PWD", "OLDPWD", SessionVariable, TokenVariable,
		// The first would make a daemon that an agent starts pass for the service. The second opens the remote port to raw TCP.
		"AGENT_DECK_SERVICE", "AGENT_DECK_DEVTUNNEL_ID",
	})
	values := map[string]string{}
	var kept []string
	for _, pair := range env {
		if name, value, _ := strings.Cut(pair, "="); !slices.Contains(dropped, name) {
			values[name], kept = value, append(kept, pair)
		}
	}
	locale := strings.ToUpper(cmp.Or(values["LC_ALL"], values["LC_CTYPE"], values["LANG"]))
	if strings.Contains(locale, "UTF-8") || strings.Contains(locale, "UTF8") {
		return kept
	}
	kept = slices.DeleteFunc(kept, func(pair string) bool {
		name, _, _ := strings.Cut(pair, "=")
		return name == "LC_ALL" || name == "LC_CTYPE" || name == "LANG"
	})
	if runtime.GOOS == "darwin" {
		return append(kept, "LANG=en_US.UTF-8")
	}
	return append(kept, "LANG=C.UTF-8")
}
