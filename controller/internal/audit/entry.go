package audit

import (
	"cmp"
	"regexp"
	"time"
)

// Event is what happened. It is a number, so that no text can be passed off as one.
type Event uint8

// The events. The log holds their names, so the numbers are free to change.
const (
	SetupCompleted Event = iota + 1
	AuthReset
	LinkIssued
	LinkRefused
	LoggedInByPassword
	LoggedInByRecoveryCode
	LoggedInByLink
	LoggedInByPasskey
	LoginFailed
	// CodeRefused is a failed login whose password was right.
	CodeRefused
	PasskeyRefused
	LoginThrottled
	LoggedOut
	RequestRefused
	PairingIssued
	DevicePaired
	PasswordChanged
	TOTPReplaced
	RecoveryCodesReplaced
	LoginEnded
	PasskeyAdded
	PasskeyRemoved
	SessionCreated
	SessionRenamed
	SessionStopped
	SessionResumed
	SessionDeleted
	PromptAnswered
	MessageSent
	MessageChanged
	MessageCancelled
	SessionInterrupted
	DraftDiscarded
	TerminalOpened
	AttachmentStored
	ServiceRestarted
	LoggedInByKey
	KeyRefused
	PresetChanged
	MailSent
	TaskStarted
	TaskCancelled
	WorktreeMerged
	WorktreeRemoved
	RoomCreated
	RoomDeleted
	RoomMessagePosted
	BackupMade
	eventEnd
)

func (e Event) String() string {
	names := map[Event]string{ //nolint:gosec // the names of events, not credentials
		SetupCompleted:         "setup_completed",
		AuthReset:              "auth_reset",
		LinkIssued:             "link_issued",
		LinkRefused:            "link_refused",
		LoggedInByPassword:     "logged_in_by_password",
		LoggedInByRecoveryCode: "logged_in_by_recovery_code",
		LoggedInByLink:         "logged_in_by_link",
		LoginFailed:            "login_failed",
		LoginThrottled:         "login_throttled",
		LoggedOut:              "logged_out",
		RequestRefused:         "request_refused",
		LoggedInByPasskey:      "logged_in_by_passkey",
		CodeRefused:            "code_refused",
		PasskeyRefused:         "passkey_refused",
		PairingIssued:          "pairing_issued",
		DevicePaired:           "device_paired",
		PasswordChanged:        "password_changed",
		TOTPReplaced:           "totp_replaced",
		RecoveryCodesReplaced:  "recovery_codes_replaced",
		LoginEnded:             "login_ended",
		PasskeyAdded:           "passkey_added",
		PasskeyRemoved:         "passkey_removed",
		LoggedInByKey:          "logged_in_by_key",
		KeyRefused:             "key_refused",
		PresetChanged:          "preset_changed",
		SessionCreated:         "session_created",
		SessionRenamed:         "session_renamed",
		SessionStopped:         "session_stopped",
		SessionResumed:         "session_resumed",
		SessionDeleted:         "session_deleted",
		PromptAnswered:         "prompt_answered",
		MessageSent:            "message_sent",
		MessageChanged:         "message_changed",
		MessageCancelled:       "message_cancelled",
		SessionInterrupted:     "session_interrupted",
		DraftDiscarded:         "draft_discarded",
		TerminalOpened:         "terminal_opened",
		AttachmentStored:       "attachment_stored",
		ServiceRestarted:       "service_restarted",
		MailSent:               "mail_sent",
		TaskStarted:            "task_started",
		TaskCancelled:          "task_cancelled",
		WorktreeMerged:         "worktree_merged",
		WorktreeRemoved:        "worktree_removed",
		RoomCreated:            "room_created",
		RoomDeleted:            "room_deleted",
		RoomMessagePosted:      "room_message_posted",
		BackupMade:             "backup_made",
	}
	return cmp.Or(names[e], invalid)
}

// floodable events can be caused at any rate by someone with no login.
func (e Event) floodable() bool {
	return e == KeyRefused || e == LinkRefused || e == PasskeyRefused || e == LoginThrottled || e == RequestRefused
}

// Via is the way that a request came in.
type Via uint8

// The ways in.
const (
	// ViaProcess is the daemon itself, or a command that opened the database while no daemon ran.
	ViaProcess Via = iota
	ViaLocal
	ViaRemote
	ViaSocket
	ViaSSH
)

func (v Via) String() string {
	switch v {
	case ViaProcess:
		return "process"
	case ViaLocal:
		return "local"
	case ViaRemote:
		return "remote"
	case ViaSocket:
		return "socket"
	case ViaSSH:
		return "ssh"
	}
	return invalid
}

// Entry is one record. Each id is a UUID or empty; anything else is written as "invalid".
type Entry struct {
	Event Event
	Via   Via
	// Login is the login that acted.
	Login string
	// Caller is the session that acted, if it wasn't the owner.
	Caller string
	// Session is the session that was acted on.
	Session string
}

const invalid = "invalid"

var uuidPattern = regexp.MustCompile(`^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$`)

type line struct {
	Time    time.Time `json:"time"`
	Event   string    `json:"event"`
	Via     string    `json:"via"`
	Login   string    `json:"login,omitempty"`
	Caller  string    `json:"caller,omitempty"`
	Session string    `json:"session,omitempty"`
	// Skipped counts the like events that were left out since the last such line.
	Skipped int `json:"skipped,omitempty"`
}

func (e Entry) line(at time.Time, skipped int) line {
	return line{
		Time:    at.UTC().Truncate(time.Millisecond),
		Event:   e.Event.String(),
		Via:     e.Via.String(),
		Login:   checkedID(e.Login),
		Caller:  checkedID(e.Caller),
		Session: checkedID(e.Session),
		Skipped: skipped,
	}
}

func checkedID(id string) string {
	if id == "" || uuidPattern.MatchString(id) {
		return id
	}
	return invalid
}
