package config

import (
	"errors"
	"fmt"
	"net/url"
	"strings"
)

func (s Settings) checkHistory() error {
	switch socket := s.UsageTmuxSocket; {
	case strings.Contains(socket, "/"):
		return fmt.Errorf("AGENT_DECK_USAGE_TMUX_SOCKET is %q; set it to a name, not a path", socket)
	case socket == s.TmuxSocket:
		return errors.New("AGENT_DECK_USAGE_TMUX_SOCKET and AGENT_DECK_TMUX_SOCKET are the same; give the usage check a tmux server of its own")
	}
	if s.ChatlogRefreshURL == "" {
		return nil
	}
	if address, err := url.Parse(s.ChatlogRefreshURL); err != nil || address.Host == "" || address.Scheme != "http" && address.Scheme != "https" {
		return errors.New("AGENT_DECK_CHATLOG_REFRESH_URL must be an http or https address")
	}
	return nil
}
