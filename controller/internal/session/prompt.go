package session

import (
	"crypto/rand"
	"strings"
	"time"

	"github.com/agentdeck/agentdeck/internal/agent"
	"github.com/agentdeck/agentdeck/internal/api"
)

const (
	// A half-drawn screen looks like a dialog with no options, so one must hold still before it is shown.
	unknownDelay = 250 * time.Millisecond
	// repeatDelay is the same for words that were just answered: Codex logs the outcome before it erases the menu.
	repeatDelay = 500 * time.Millisecond
	// unrecognisedDelay is the same for a screen that may be just the agent starting.
	unrecognisedDelay = 4 * time.Second
	// An answered prompt that stays on screen is offered again: soon if the agent has drawn anything since,
	// and late if not, because it may not have read the keys yet and a second tap would reach its next question.
	answeredGrace, stalledGrace = 1500 * time.Millisecond, 10 * time.Second
)

// openPrompt is one asking of a question. The same words asked twice are two prompts.
type openPrompt struct {
	id     string
	dialog *agent.Dialog
	words  string
	since  time.Time
	// delay is how long after since the prompt is first shown.
	delay time.Duration
	shown bool
	// answeredAt is when keys were sent for it. No more are, whatever the screen still shows.
	answeredAt time.Time
}

func (s *Session) trackPromptLocked() {
	now, previous := &s.sight, s.prompt
	dialog := now.reading.Dialog
	if dialog == nil && s.stuckLocked() {
		const shownLines = 30
		dialog = &agent.Dialog{Text: now.screen.Lines.Tail(shownLines).String()}
	}
	if dialog == nil {
		s.prompt = nil
		return
	}
	if words := dialog.Words(); previous == nil || previous.words != words || s.overLocked(previous) {
		s.prompt = &openPrompt{id: strings.ToLower(rand.Text()[:12]), words: words, since: now.at}
		switch {
		case previous != nil && previous.words == words:
			s.prompt.delay = repeatDelay
		case dialog.Menu == nil && (previous == nil || !previous.shown || !previous.answeredAt.IsZero()):
			s.prompt.delay = unknownDelay
		}
	}
	p := s.prompt
	p.dialog = dialog
	if !p.shown && now.at.Sub(p.since) >= p.delay {
		p.shown = true
		s.outputLocked()
	}
}

// stuckLocked is true when a screen that no adapter understands has stayed, and is holding something up.
func (s *Session) stuckLocked() bool {
	now := &s.sight
	if !now.reading.Unrecognised {
		now.unrecognisedSince = time.Time{}
		return false
	}
	if now.unrecognisedSince.IsZero() {
		now.unrecognisedSince = now.at
	}
	return now.at.Sub(now.unrecognisedSince) >= unrecognisedDelay && (now.reading.State != api.StateIdle || s.nextLocked() != nil)
}

// overLocked reports whether a prompt has been dealt with, although the screen shows the same words.
func (s *Session) overLocked(p *openPrompt) bool {
	if s.log.toolEndedAt.After(p.since) {
		return true
	}
	if p.answeredAt.IsZero() {
		return false
	}
	grace := stalledGrace
	if s.sight.changedAt.After(p.answeredAt) {
		grace = answeredGrace
	}
	return s.sight.at.Sub(p.answeredAt) > grace
}

// stateLocked returns the state of an agent that is running. It is waiting exactly when there is a prompt to answer.
func (s *Session) stateLocked() (api.State, *api.Prompt) {
	if p := s.prompt; p != nil && p.shown && p.answeredAt.IsZero() {
		prompt := p.dialog.Prompt()
		prompt.ID = p.id
		return api.StateWaiting, prompt
	}
	state := s.sight.reading.State
	if state == api.StateWaiting || state == api.StateIdle && s.logger != nil && s.inFlightLocked() != nil {
		state = api.StateWorking
	}
	return state, nil
}
