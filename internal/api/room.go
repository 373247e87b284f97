package api

import "time"

// The limits of a room.
const (
	MaxRoomNameRunes    = 60
	MaxMemberNameRunes  = 32
	MaxRoomMembers      = 12
	MaxRoomMessageBytes = 50_000
	// MaxRoomHops is how many messages members may pass to each other before the owner speaks again.
	MaxRoomHops = 3
	// MaxRoomBacklog is how many messages can be on their way at once.
	MaxRoomBacklog   = 50
	MaxRoomArtifacts = 200
	PageRoomMessages = 50
)

// RoomMode says how a message reaches several members.
type RoomMode string

// The modes of a room.
const (
	RoomSerial   RoomMode = "serial"   // one member works at a time
	RoomParallel RoomMode = "parallel" // all work at once
	RoomClaim    RoomMode = "claim"    // the first to claim it works, and the others review
)

// Room is a group chat of the owner and several agents.
type Room struct {
	ID   string `json:"id"`
	Name string `json:"name"`
	// Root is the folder on this computer that members start in, unless they are given another. It may be empty.
	Root     string       `json:"root"`
	Mode     RoomMode     `json:"mode"`
	Archived bool         `json:"archived"`
	Members  []RoomMember `json:"members"`
	// Paused is true from the message that met the hop limit until the owner speaks.
	Paused bool `json:"paused"`
	// Backlog counts the messages that some member has yet to finish with.
	Backlog int `json:"backlog"`
	// Last is the number of the newest message, and Preview its start.
	Last      int64     `json:"last"`
	Preview   string    `json:"preview"`
	CreatedAt time.Time `json:"createdAt"`
	ActiveAt  time.Time `json:"activeAt"`
}

// RoomMember is an agent in a room, with the session that the room started for it.
type RoomMember struct {
	Name     string `json:"name"`
	Session  string `json:"session"`
	Agent    string `json:"agent"`
	Worktree bool   `json:"worktree"`
}

// NewRoom asks for a room. Only Name is required.
type NewRoom struct {
	Name string   `json:"name"`
	Root string   `json:"root,omitempty"`
	Mode RoomMode `json:"mode,omitempty"`
}

// RoomChange edits a room. An absent field is left alone.
type RoomChange struct {
	Name *string   `json:"name,omitempty"`
	Mode *RoomMode `json:"mode,omitempty"`
	// Archived stops and archives the members' sessions too, or restores them.
	Archived *bool `json:"archived,omitempty"`
}

// NewRoomMember starts a session for a room. Only Agent is required; Name defaults to it, and Cwd to the room's root.
type NewRoomMember struct {
	Name     string `json:"name,omitempty"`
	Agent    string `json:"agent"`
	Host     string `json:"host,omitempty"`
	Cwd      string `json:"cwd,omitempty"`
	Worktree bool   `json:"worktree,omitempty"`
}

// RoomSpeaker says whose words a room's message holds.
type RoomSpeaker string

// The speakers in a room.
const (
	SpeakerOwner  RoomSpeaker = "owner"
	SpeakerMember RoomSpeaker = "member"
	SpeakerDeck   RoomSpeaker = "deck" // a notice
)

// RoomMessage is one message in a room. It changes only while one of its deliveries is unfinished.
type RoomMessage struct {
	// Number counts from 1 within the room.
	Number  int64       `json:"number"`
	ID      string      `json:"id,omitempty"`
	Speaker RoomSpeaker `json:"speaker"`
	// From is the member's name.
	From string    `json:"from,omitempty"`
	Text string    `json:"text"`
	Time time.Time `json:"time"`
	// Automatic is true for an answer in a member's own chat that was posted for it.
	Automatic bool `json:"automatic,omitempty"`
	// Claim is set if this message was a claim.
	Claim      ClaimOutcome   `json:"claim,omitempty"`
	Deliveries []RoomDelivery `json:"deliveries"`
}

// ClaimOutcome says whether a claim was the first.
type ClaimOutcome string

// The outcomes of a claim.
const (
	ClaimWon  ClaimOutcome = "won"
	ClaimLost ClaimOutcome = "lost"
)

// RoomStep is what a delivery asks of its member.
type RoomStep string

// The steps. Every delivery is a StepAnswer, except in claim mode.
const (
	StepAnswer RoomStep = "answer"
	StepOffer  RoomStep = "offer"
	StepWork   RoomStep = "work"
	StepReview RoomStep = "review"
)

// RoomDeliveryState is how far a message has come with one member.
type RoomDeliveryState string

// The states of a room's delivery. The first three are unfinished.
const (
	RoomWaiting   RoomDeliveryState = "waiting" // for its turn
	RoomQueued    RoomDeliveryState = "queued"  // in the session's queue
	RoomWorking   RoomDeliveryState = "working" // the agent's log has it
	RoomDone      RoomDeliveryState = "done"
	RoomFailed    RoomDeliveryState = "failed"
	RoomSkipped   RoomDeliveryState = "skipped"
	RoomCancelled RoomDeliveryState = "cancelled"
	RoomHeld      RoomDeliveryState = "held" // by the hop limit; the member sees it only as context
)

// RoomDelivery is a message's way to one member.
type RoomDelivery struct {
	Member  string            `json:"member"`
	Session string            `json:"session"`
	Step    RoomStep          `json:"step"`
	State   RoomDeliveryState `json:"state"`
	Reason  string            `json:"reason,omitempty"`
}

// NewRoomMessage posts to a room, as the owner or as the calling member. Posting the same ID again returns the first message.
type NewRoomMessage struct {
	ID   string `json:"id,omitempty"`
	Text string `json:"text"`
	// To names members, or "all". If it is given, the text's mentions route nothing.
	To []string `json:"to,omitempty"`
}

// RoomChat is a room and a run of its messages, oldest first.
type RoomChat struct {
	Room     Room          `json:"room"`
	Messages []RoomMessage `json:"messages"`
}

// RoomStop chooses unfinished deliveries. An absent field fits all of them.
type RoomStop struct {
	Message int64  `json:"message,omitempty"`
	Member  string `json:"member,omitempty"`
}

// Artifact is a file that members of a room have written.
type Artifact struct {
	// Path is absolute, and inside the folder of Session. Name is the path from there.
	Path    string `json:"path"`
	Name    string `json:"name"`
	Host    string `json:"host"`
	Session string `json:"session"`
	// Authors are members' names, the first author first.
	Authors   []string  `json:"authors"`
	Size      int64     `json:"size"`
	UpdatedAt time.Time `json:"updatedAt"`
}
