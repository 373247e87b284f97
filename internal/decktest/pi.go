package decktest

import (
	"errors"
	"fmt"
)

const piModels = `{"providers": {"scripted": {
  "baseUrl": %q, "api": "anthropic-messages", "apiKey": "SCRIPTED_API_KEY", "models": [{"id": "scripted"}]
}}}`

// furnishPi points pi at the scripted model, and keeps it from looking for updates and tools.
func (m *Machine) furnishPi() error {
	m.Env["PI_OFFLINE"] = "1"
	return errors.Join(
		m.WriteFile(".pi/agent/models.json", fmt.Sprintf(piModels, m.Model.URL)),
		m.WriteFile(".pi/agent/settings.json", `{"defaultProvider": "scripted", "defaultModel": "scripted"}`),
	)
}
