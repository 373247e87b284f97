package config

// TeamSettings are those of messages between sessions, and of tasks.
type TeamSettings struct{}
