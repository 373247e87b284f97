package agents

import (
	"github.com/agentdeck/agentdeck/internal/config"
)

// IDs returns the ids of the built-in agents.
func IDs() (ids []string) {
	for _, adapter := range All(config.Settings{}, "") {
		ids = append(ids, adapter.Info().ID)
	}
	return ids
}
