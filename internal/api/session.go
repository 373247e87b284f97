package api

import "time"

// State is what a session's agent is doing.
type State string

// The states of a session.
const (
	StateStarting State = "starting"
	StateWorking  State = "working"
	StateWaiting  State = "waiting"
	StateIdle     State = "idle"
	// StateReconnecting is a session whose host is out of reach. Its agent may well be running.
	StateReconnecting State = "reconnecting"
	StateExited       State = "exited"
)

// Session is one agent running in tmux.
type Session struct {
	ID string `json:"id"`
	// Name is the owner's name for it, else the agent's title, its first prompt or its folder.
	Name   string  `json:"name"`
	Agent  string  `json:"agent"`
	Host   string  `json:"host"`
	Cwd    string  `json:"cwd"`
	Tmux   string  `json:"tmux"`
	State  State   `json:"state"`
	Prompt *Prompt `json:"prompt"`
	// PID is the agent's process, or 0 once it has exited.
	PID int `json:"pid"`
	// Chat is false for an agent that keeps no log, such as a shell.
	Chat bool `json:"chat"`
	// Preview is the start of the last thing said, on one line.
	Preview string `json:"preview"`
	// Unseen is true when there is output that no viewer has looked at.
	Unseen bool `json:"unseen"`
	Muted  bool `json:"muted"`
	// Archived is true for a stopped session that the owner has put away.
	Archived bool `json:"archived"`
	// ReadOnly is true for an agent that was started without the means to change files.
	ReadOnly bool `json:"readOnly,omitempty"`
	// Mail is true when other sessions can send it messages.
	Mail bool `json:"mail,omitempty"`
	// Limit is set while the agent has used up its allowance. The queue is held meanwhile.
	Limit *Limit `json:"limit,omitempty"`
	// Outage is set while the state is reconnecting.
	Outage *Outage `json:"outage,omitempty"`
	// MatchedByTime is true when the agent didn't name its conversation, and the chat is the one that began with the session.
	MatchedByTime bool `json:"matchedByTime,omitempty"`
	// Queued counts the messages that have not been typed yet.
	Queued int `json:"queued"`
	// Draft is text in the agent's own input box. It is set only while it holds up a message or a prompt.
	Draft     string    `json:"draft,omitempty"`
	Exit      *Exit     `json:"exit,omitempty"`
	CreatedAt time.Time `json:"createdAt"`
	// ActiveAt is the latest of input, output and last opening.
	ActiveAt time.Time `json:"activeAt"`
}

// ExitReason says how a session ended.
type ExitReason string

// The ways that a session ends.
const (
	ExitEnded    ExitReason = "ended"    // the agent's process ended by itself
	ExitStopped  ExitReason = "stopped"  // the owner stopped it
	ExitVanished ExitReason = "vanished" // its tmux session is gone, as after a reboot
)

// Exit describes the end of a session. Its last output is the session's Screen.
type Exit struct {
	Reason ExitReason `json:"reason"`
	// Status is the exit status, or 128 plus the signal. It is null when unknown.
	Status *int `json:"status"`
	// Interrupted is true when the system ended it, as a reboot does. Resuming all resumes these.
	Interrupted bool `json:"interrupted,omitempty"`
}

// NewSession asks for a session. Only Agent is required; Cwd defaults to home.
type NewSession struct {
	// ID makes a request safe to repeat: the same ID gives the same session.
	ID     string `json:"id,omitempty"`
	Agent  string `json:"agent"`
	Host   string `json:"host,omitempty"`
	Cwd    string `json:"cwd,omitempty"`
	Name   string `json:"name,omitempty"`
	Prompt string `json:"prompt,omitempty"`
	// Pick opens the agent's own picker of earlier conversations.
	Pick bool `json:"pick,omitempty"`
	// Worktree gives the session its own git worktree and branch of the repository that Cwd is in.
	Worktree bool `json:"worktree,omitempty"`
	// ReadOnly starts the agent without the means to change files, as a task's Thinker is.
	ReadOnly bool `json:"readOnly,omitempty"`
	// Appointed is set inside the daemon, when the owner's settings chose the agent and the host.
	Appointed bool `json:"-"`
}

// SessionChange edits a session. An absent field is left alone, and an empty name restores the automatic one.
type SessionChange struct {
	Name  *string `json:"name,omitempty"`
	Muted *bool   `json:"muted,omitempty"`
	// Archived stops the session too, if it is true.
	Archived *bool `json:"archived,omitempty"`
}

// Screen is a session's visible text, or its last output once it has exited.
type Screen struct {
	Text string `json:"text"`
}

// AttachCommand attaches a terminal on this computer to a session. Env adds to the caller's environment.
type AttachCommand struct {
	Argv []string `json:"argv"`
	Env  []string `json:"env"`
}

// Agent is a program that a session can run.
type Agent struct {
	ID   string `json:"id"`
	Name string `json:"name"`
	// Problem is empty when the agent can be started, and otherwise says what to do.
	Problem string `json:"problem,omitempty"`
	Chat    bool   `json:"chat"`
	// Picker is true when NewSession.Pick works.
	Picker bool `json:"picker"`
	// Profile is true for an entry of profiles.json, which may have a Description and a Cwd of its own.
	Profile     bool   `json:"profile,omitempty"`
	Description string `json:"description,omitempty"`
	Cwd         string `json:"cwd,omitempty"`
}

// Recent is an agent and folder that were started together before.
type Recent struct {
	Agent string `json:"agent"`
	Host  string `json:"host"`
	Cwd   string `json:"cwd"`
}

// Choices is what a new session can be made from.
type Choices struct {
	// Agents are this computer's, with its profiles.
	Agents []Agent `json:"agents"`
	Hosts  []Host  `json:"hosts"`
	// Recent is newest first.
	Recent []Recent `json:"recent"`
}

// Folder is one entry of the folder picker.
type Folder struct {
	Name string `json:"name"`
	Path string `json:"path"`
	Git  bool   `json:"git"`
}

// FolderList is the folders inside Path.
type FolderList struct {
	Path string `json:"path"`
	// Parent is empty at home.
	Parent  string   `json:"parent"`
	Folders []Folder `json:"folders"`
	// More is true when the folder holds more than could be listed.
	More bool `json:"more"`
}
