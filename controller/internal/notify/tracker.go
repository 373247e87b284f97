package notify

import (
	"strings"
	"time"

	"github.com/agentdeck/agentdeck/internal/api"
)

const (
	// promptSettle lets a dialog finish drawing.
	promptSettle = 500 * time.Millisecond
	// draftSettle lets someone at the desk finish a sentence.
	draftSettle = 15 * time.Second
	// flicker is how long a state must last to be believed: states are read off a screen that is being redrawn.
	flicker = 2 * time.Second
	// watchedRecheck is how often a prompt that was held back for a viewer is looked at again.
	watchedRecheck = 5 * time.Second
)

type event int

const (
	none event = iota
	needsYou
	finished
	exited
)

// tracker decides which changes of one session are worth a push. It holds at most one event.
type tracker struct {
	session api.Session
	next    event
	due     time.Time

	// told is the words of the prompt that the owner knows of, and promptGone is when it left the screen.
	told       string
	promptGone time.Time

	// A turn runs from the first "working" until idle has lasted. preview is the session's from before it.
	inTurn    bool
	turnStart time.Time
	turnEnd   time.Time
	preview   string
}

func newTracker(session api.Session) *tracker {
	return &tracker{session: session, told: words(session), inTurn: session.State == api.StateWorking}
}

func (t *tracker) update(session api.Session, now time.Time) {
	before := t.session
	t.session = session
	if session.State != before.State {
		t.next = none
		if before.State == api.StateWaiting {
			t.promptGone = now
		}
		t.enter(before, now)
	}
	if t.told == heldByDraft && session.Queued == 0 {
		t.told = ""
	}
	switch asks := words(session); {
	case asks != "" && asks == t.told, asks == "" && t.next == needsYou:
		t.next = none
	case asks == heldByDraft && t.next != needsYou:
		t.next, t.due, t.inTurn = needsYou, now.Add(draftSettle), session.State == api.StateWorking
	case asks != "" && (t.next == none || words(before) == heldByDraft && asks != heldByDraft):
		t.next, t.due = needsYou, now.Add(promptSettle)
	case t.next == finished && session.Queued > 0:
		t.next, t.inTurn = none, false
	}
}

func (t *tracker) enter(before api.Session, now time.Time) {
	switch t.session.State {
	case api.StateWaiting:
		if now.Sub(t.promptGone) >= flicker {
			t.told = ""
		}
	case api.StateWorking:
		if !t.inTurn {
			t.inTurn, t.turnStart, t.preview = true, now, before.Preview
		}
	case api.StateIdle:
		if t.inTurn = before.State == api.StateWorking; t.inTurn {
			t.next, t.due, t.turnEnd = finished, now.Add(flicker), now
		}
	case api.StateExited:
		t.inTurn = false
		if t.session.Exit == nil || t.session.Exit.Reason != api.ExitStopped {
			t.next, t.due = exited, now
		}
	default:
		t.inTurn = false
	}
}

func (t *tracker) isDue(now time.Time) bool { return t.next != none && !t.due.After(now) }

// take settles the event that is due, and returns it if it should be pushed.
func (t *tracker) take(watched bool, now time.Time) event {
	happened := t.next
	if happened == needsYou && watched {
		// The viewer may walk away without answering, and the agent would then wait unnoticed.
		t.due = now.Add(watchedRecheck)
		return none
	}
	t.next, t.told = none, words(t.session)
	if happened == finished {
		t.inTurn = false
		if t.turnEnd.Sub(t.turnStart) < flicker && t.session.Preview == t.preview {
			return none
		}
	}
	if watched || t.session.Muted {
		return none
	}
	return happened
}

// heldByDraft is the words of a session whose queue waits behind text in the agent's own input box.
const heldByDraft = "draft"

// words identifies what a session needs its owner for, if anything. A prompt's id, cursor, ticks and line wrapping play no part.
func words(session api.Session) string {
	if session.State != api.StateWaiting {
		if session.Draft != "" && session.Queued > 0 {
			return heldByDraft
		}
		return ""
	}
	parts := []string{"?"}
	if prompt := session.Prompt; prompt != nil {
		parts = append(parts, prompt.Question)
		// An unknown prompt's detail is the whole screen, clocks and cursor included.
		if prompt.Kind != api.PromptUnknown {
			parts = append(parts, prompt.Detail)
		}
		for _, option := range prompt.Options {
			parts = append(parts, option.Label)
		}
	}
	return strings.Join(strings.Fields(strings.Join(parts, "\x00")), "")
}
