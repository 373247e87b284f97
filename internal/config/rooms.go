package config

import "time"

// RoomSettings are those of rooms.
type RoomSettings struct {
	RecallScript  string        `env:"AGENT_DECK_RECALL_SCRIPT" placeholder:"PATH" help:"A program that looks up notes for a room's message. Its hits follow the delivery."`
	RecallTimeout time.Duration `env:"AGENT_DECK_RECALL_TIMEOUT" default:"3s" help:"How long the recall script may take."`
}
