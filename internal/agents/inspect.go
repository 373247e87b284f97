package agents

import (
	"context"
	"errors"
	"fmt"
	"hash/fnv"
	"io"
	"path/filepath"
	"strings"

	"github.com/agentdeck/agentdeck/hosts"
	"github.com/agentdeck/agentdeck/internal/agent"
	"github.com/agentdeck/agentdeck/internal/api"
	"github.com/agentdeck/agentdeck/internal/config"
	"github.com/agentdeck/agentdeck/transcript"
)

const maxCaptureBytes = 4 << 20

func find(id string) (agent.Adapter, error) {
	var ids []string
	for _, adapter := range All(config.Settings{}, "") {
		if adapter.Info().ID == id {
			return adapter, nil
		}
		ids = append(ids, adapter.Info().ID)
	}
	return nil, fmt.Errorf("there is no agent %q; choose one of %s", id, strings.Join(ids, ", "))
}

// InspectScreen reads the output of tmux capture-pane, plain or coloured, as the daemon would.
func InspectScreen(agentID string, capture io.Reader) (api.Inspection, error) {
	adapter, err := find(agentID)
	if err != nil {
		return api.Inspection{}, err
	}
	text, err := io.ReadAll(io.LimitReader(capture, maxCaptureBytes+1))
	if err == nil {
		err = checkCapture(text)
	}
	if err != nil {
		return api.Inspection{}, err
	}
	// A capture that was copied from a web page has no-break spaces for its indents.
	reading := adapter.Read(agent.ParseScreen(strings.ReplaceAll(string(text), "\u00a0", " ")))
	inspection := api.Inspection{State: reading.State}
	if reading.Dialog != nil {
		words := fnv.New64a()
		_, _ = io.WriteString(words, reading.Dialog.Words()) // a hash never fails
		inspection.Prompt = reading.Dialog.Prompt()
		inspection.Prompt.ID = fmt.Sprintf("%016x", words.Sum64())
	}
	return inspection, nil
}

// InspectLog returns the last messages of the conversation that ends in a file.
// A file that is no log of that agent's gives an error that says what it is, never an empty chat.
func InspectLog(ctx context.Context, agentID, path string, limit int) ([]api.Message, error) {
	logger, err := findReader(agentID)
	if err != nil {
		return nil, err
	}
	if path, err = filepath.Abs(path); err != nil {
		return nil, err
	}
	host := hosts.Local(nil)
	messages, err := readLog(ctx, host, logger, path, limit)
	if err == nil {
		err = checkLog(ctx, host, agentID, path, len(messages) > 0)
	}
	return messages, err
}

func readLog(ctx context.Context, host *hosts.Host, logger agent.Reader, path string, limit int) ([]api.Message, error) {
	log, err := logger.Open(ctx, host, path)
	if err != nil && !errors.Is(err, io.ErrUnexpectedEOF) {
		return nil, err
	}
	source, err := log.Source(ctx, host)
	if err != nil {
		return nil, err
	}
	// Nothing more will be written, so a last line without its newline counts if it is whole.
	source = transcript.Concat(source, strings.NewReader("\n"))
	page, err := transcript.Before(source, agent.Decoder(logger), source.Size(), limit)
	return agent.Messages(page), err
}
