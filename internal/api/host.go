package api

import "fmt"

// LocalHost is the id of this computer.
const LocalHost = "local"

// Host is another machine, from hosts.json. How it is reached stays on this computer.
type Host struct {
	ID   string `json:"id"`
	Name string `json:"name"`
	// DefaultCwd is where a session starts if no folder is chosen. It is empty for the host's home.
	DefaultCwd string  `json:"defaultCwd,omitempty"`
	Agents     []Agent `json:"agents"`
}

// Outage says why a session is reconnecting.
type Outage struct {
	// Error is the last one, as a sentence.
	Error string `json:"error"`
	// Pending is what the owner has asked for meanwhile. It is done when the host is back.
	Pending Pending `json:"pending,omitempty"`
}

// Pending is an ending that waits for a host.
type Pending string

// The endings that can wait.
const (
	PendingStop   Pending = "stop"
	PendingDelete Pending = "delete"
)

// Mistake is why a file in the data folder was not taken. Its last good version stays in use.
type Mistake struct {
	File string `json:"file"`
	// Line counts from 1, and is 0 when the file could not be read at all.
	Line  int    `json:"line"`
	Cause string `json:"cause"`
}

func (m *Mistake) Error() string {
	if m.Line == 0 {
		return m.File + ": " + m.Cause
	}
	return fmt.Sprintf("%s, line %d: %s", m.File, m.Line, m.Cause)
}
