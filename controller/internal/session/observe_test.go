package session

import (
	"bytes"
	"log/slog"
	"strings"
	"testing"
	"time"

	"github.com/agentdeck/agentdeck/controller/internal/events"
	"github.com/agentdeck/agentdeck/hosts"
	"github.com/agentdeck/agentdeck/internal/agent"
	"github.com/agentdeck/agentdeck/internal/agent/shell"
	"github.com/agentdeck/agentdeck/internal/api"
	"github.com/agentdeck/agentdeck/tmux"
)

type brokenParser struct{ shell.Adapter }

func (brokenParser) Read(screen *agent.Screen) agent.Reading { panic(screen.Lines.String()) }

func TestAScreenThatBreaksItsParserIsShownToTheOwner(t *testing.T) {
	var log bytes.Buffer
	m := &Manager{machines: map[string]*machine{}, options: Options{
		Host: hosts.Local(nil), Adapters: []agent.Adapter{brokenParser{}}, Bus: &events.Bus{}, Log: slog.New(slog.NewTextHandler(&log, nil)),
	}}
	s := m.newSession(record{ID: "one", Host: api.LocalHost})
	for look := range 3 {
		s.observeLocked(t.Context(), tmux.Capture{Screen: "a private screen\n"}, time.Now().Add(time.Duration(look)*unrecognisedDelay))
	}
	if prompt := s.View().Prompt; prompt == nil || prompt.Kind != api.PromptUnknown || !strings.Contains(prompt.Detail, "a private screen") {
		t.Errorf("the prompt is %+v", prompt)
	}
	if strings.Count(log.String(), "could not be read") != 1 || strings.Contains(log.String(), "private") {
		t.Errorf("the log is %s", &log)
	}
}
