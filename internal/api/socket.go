package api

// SocketProtocol is the WebSocket subprotocol. A browser also offers SocketKeyPrefix plus its login key,
// because it can set no header on an upgrade.
const (
	SocketProtocol  = "agentdeck"
	SocketKeyPrefix = "key."
)

// CloseLoginEnded is the WebSocket close code after logout or expiry.
const CloseLoginEnded = 4401

// EventType says which fields of an Event are set.
type EventType string

// The events that the daemon sends.
const (
	EventHello   EventType = "hello"   // Status and Sessions; always first
	EventStatus  EventType = "status"  // Status
	EventSession EventType = "session" // Session, new or changed
	EventRemoved EventType = "removed" // ID
	EventChanged EventType = "changed" // ID is a path, such as /tasks, whose GET now gives something else
	EventChat    EventType = "chat"    // Chat
	EventPong    EventType = "pong"
)

// Event is a message from the daemon on the events socket.
type Event struct {
	Type     EventType `json:"type"`
	Status   *Status   `json:"status,omitempty"`
	Sessions []Session `json:"sessions,omitzero"`
	Session  *Session  `json:"session,omitempty"`
	ID       string    `json:"id,omitempty"`
	Chat     *Chat     `json:"chat,omitempty"`
}

// RequestType says which fields of an EventRequest are set.
type RequestType string

// The requests that a client sends on the events socket.
const (
	// RequestFollow streams Session's chat. With the Log and Cursor of an earlier Chat it catches up from there.
	RequestFollow   RequestType = "follow"
	RequestUnfollow RequestType = "unfollow"
	// RequestViewing names the Sessions that someone is actively looking at. It lapses after ViewingSeconds.
	RequestViewing RequestType = "viewing"
	RequestPing    RequestType = "ping"
)

// ViewingSeconds is how long one RequestViewing holds.
const ViewingSeconds = 30

// EventRequest is a message from a client on the events socket.
type EventRequest struct {
	Type     RequestType `json:"type"`
	Session  string      `json:"session,omitempty"`
	Log      string      `json:"log,omitempty"`
	Cursor   int64       `json:"cursor,omitempty"`
	Sessions []string    `json:"sessions,omitempty"`
}

// The first byte of a binary frame from the daemon on a terminal socket. Binary frames from a client are keys.
const (
	FrameOutput   = 0
	FrameDeflated = 1 // output, compressed with raw deflate
	// FrameSeed is deflated scrollback. The client resets its terminal, writes it, and does not acknowledge it.
	FrameSeed = 2
)

// TerminalEventType says which fields of a TerminalEvent are set.
type TerminalEventType string

// The text messages that the daemon sends on a terminal socket.
const (
	TerminalPane  TerminalEventType = "pane"  // Behind, Alternate and Windows; sent at first and on every change
	TerminalEnded TerminalEventType = "ended" // the session is over
	TerminalPong  TerminalEventType = "pong"
)

// TerminalEvent is a text message from the daemon on a terminal socket.
type TerminalEvent struct {
	Type TerminalEventType `json:"type"`
	// Behind is true while another pane is in front of the agent's.
	Behind bool `json:"behind,omitempty"`
	// Alternate is true while the program holds the alternate screen: scroll with TerminalScroll, not locally.
	Alternate bool     `json:"alternate,omitempty"`
	Windows   []Window `json:"windows,omitempty"`
}

// Window is a tmux window of a session.
type Window struct {
	Index  int    `json:"index"`
	Name   string `json:"name"`
	Active bool   `json:"active"`
}

// TerminalRequestType says which fields of a TerminalRequest are set.
type TerminalRequestType string

// The text messages that a client sends on a terminal socket.
const (
	TerminalAck    TerminalRequestType = "ack"    // Bytes: all output parsed on this socket, counted after inflating
	TerminalResize TerminalRequestType = "resize" // Cols and Rows
	TerminalScroll TerminalRequestType = "scroll" // Lines, negative for up
	TerminalWindow TerminalRequestType = "window" // Index
	TerminalReseed TerminalRequestType = "reseed" // asks for a new FrameSeed and a redraw
	TerminalPing   TerminalRequestType = "ping"
)

// TerminalRequest is a text message from a client on a terminal socket.
type TerminalRequest struct {
	Type  TerminalRequestType `json:"type"`
	Bytes int64               `json:"bytes,omitempty"`
	Cols  int                 `json:"cols,omitempty"`
	Rows  int                 `json:"rows,omitempty"`
	Lines int                 `json:"lines,omitempty"`
	Index int                 `json:"index,omitempty"`
}
