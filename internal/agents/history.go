package agents

import (
	"fmt"

	"github.com/agentdeck/agentdeck/internal/agent"
	"github.com/agentdeck/agentdeck/internal/agent/chatlog"
	"github.com/agentdeck/agentdeck/internal/agent/qclaw"
	"github.com/agentdeck/agentdeck/internal/config"
)

// Historians returns everything that keeps conversations: the adapters that do, and the sources that can only be read.
func Historians(settings config.Settings) (historians []agent.Historian) {
	for _, adapter := range All(settings, "") {
		if historian, ok := adapter.(agent.Historian); ok {
			historians = append(historians, historian)
		}
	}
	return append(historians,
		qclaw.Historian{},
		chatlog.New(settings.ChatlogRefreshURL),
	)
}

func findReader(id string) (agent.Reader, error) {
	for _, historian := range Historians(config.Settings{}) {
		if historian.Info().ID == id {
			return historian, nil
		}
	}
	adapter, err := find(id)
	if err != nil {
		return nil, err
	}
	if reader, ok := adapter.(agent.Reader); ok {
		return reader, nil
	}
	return nil, fmt.Errorf("%s keeps no log; inspect its screen instead", id)
}
