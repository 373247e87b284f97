package session

import (
	"context"
	"errors"
	"time"

	"github.com/agentdeck/agentdeck/internal/agent"
	"github.com/agentdeck/agentdeck/internal/api"
	"github.com/agentdeck/agentdeck/tmux"
)

// A message is pasted, seen in the input box, and only then submitted. So a menu that opens at any moment
// meets either a paste, which approves nothing, or a submit key that goes to the box.

const (
	maxPastes, maxSubmits = 10, 3
	// pastePatience allows for a long paste on a busy computer.
	pastePatience = 15 * time.Second
	// lostPasteWait is how long the box must stay empty after a dialog for the paste to count as swallowed by it.
	lostPasteWait = 700 * time.Millisecond
)

// attempt is what this process knows about typing a delivery. After a restart it is zero, and nothing is pasted again.
type attempt struct {
	pastes, submits int
	// metDialog is true when a dialog had the keyboard between the paste and the submit.
	metDialog bool
	// leftBox is true once the box has been seen empty after a submit. Codex puts it back if its turn is interrupted.
	leftBox bool
	// calmSince is when the agent was last seen doing something that could explain a missing receipt.
	calmSince time.Time
}

func (s *Session) typing(d *delivery) agent.Typing {
	input := agent.Input{Text: d.Label + d.Text, Relayed: d.Label != ""}
	if d.From != "" && !d.OwnTurn {
		// A relay has done its own quoting.
		input.Text = d.Label + agent.Quote(d.Text)
	}
	for _, attachment := range d.Attachments {
		input.Files = append(input.Files, s.attachmentOnHost(attachment))
	}
	return s.adapter.Compose(input)
}

// accepts reports whether the agent's input box is taking messages.
func (s *Session) accepts(reading agent.Reading) bool {
	return reading.Composer && reading.State != api.StateStarting && (!s.info.WaitsForIdle || reading.State == api.StateIdle)
}

// scheduleLocked wakes the typist if the last sight gives it something to do.
func (s *Session) scheduleLocked() {
	if s.choreLocked() != nil {
		s.hasChores.Store(true)
		signal(s.m.chores)
	}
}

type chore func(context.Context, *tmux.Session, sight) error

// choreLocked returns the next step for the queue, or nil while it must wait.
func (s *Session) choreLocked() chore {
	reading := s.sight.reading
	with := func(d *delivery, step func(context.Context, *tmux.Session, *delivery, sight) error) chore {
		return func(ctx context.Context, session *tmux.Session, seen sight) error { return step(ctx, session, d, seen) }
	}
	if s.outage != nil || s.record.Pending != "" || s.typingElsewhere() {
		return nil
	}
	if d := s.inFlightLocked(); d != nil {
		if s.accepts(reading) && s.holdsLocked(reading, d) {
			return with(d, s.submitAgain)
		}
		return nil
	}
	if d := s.nextLocked(); d != nil && s.accepts(reading) && s.prompt == nil && reading.Draft == "" && !s.limitHoldsLocked(d) {
		return with(d, s.typeIn)
	}
	return nil
}

// holds reports whether the input box holds the delivery and nothing else.
func (s *Session) holds(reading agent.Reading, d *delivery) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.holdsLocked(reading, d)
}

func (s *Session) holdsLocked(reading agent.Reading, d *delivery) bool {
	if reading.Draft == "" {
		return false
	}
	text := s.typing(d).Text
	if d.attempt.pastes == 0 || d.attempt.leftBox {
		// A part of it is then a paste that a crash cut short, or the owner's own typing.
		return agent.Gist(reading.Draft) == agent.Gist(text)
	}
	return agent.Shows(reading.Draft, text)
}

// deliver does chores until there are none. At most one runs for a session.
func (s *Session) deliver(ctx context.Context) {
	for s.hasChores.Swap(false) && ctx.Err() == nil {
		if err := s.doChore(ctx); err != nil && !errors.Is(explain(err), errExited) && !unreachable(err) && ctx.Err() == nil {
			s.m.options.Log.Warn("typing into a session failed", "session", s.id, "error", err)
			_ = pause(ctx, time.Second)
		} else if unreachable(err) {
			// The link may be back before the watcher has missed it, and the queue must still be looked at again.
			s.mu.Lock()
			s.loseLocked(err)
			s.mu.Unlock()
		}
	}
	s.delivering.Store(false)
	if s.hasChores.Load() {
		signal(s.m.chores)
	}
}

func (s *Session) doChore(ctx context.Context) error {
	s.hands.Lock()
	defer s.hands.Unlock()
	session, err := s.live()
	if err != nil {
		return err
	}
	seen, err := s.look(ctx)
	if err != nil {
		return err
	}
	s.mu.Lock()
	step := s.choreLocked()
	s.mu.Unlock()
	if step == nil {
		return nil
	}
	// Shutting down lets a message that has been started finish, so that it isn't left in the box.
	return step(context.WithoutCancel(ctx), session, seen)
}

func (s *Session) typeIn(ctx context.Context, session *tmux.Session, d *delivery, _ sight) error {
	keyboard, err := session.Keyboard(ctx)
	if err != nil {
		return err
	}
	defer keyboard.Close()
	// Attaching took time, so look once more.
	before, err := s.look(ctx)
	if err != nil {
		return err
	}
	typing, err := s.begin(d)
	if typing.Keys == "" {
		return err
	}
	if _, err := keyboard.Write([]byte(typing.Keys)); err != nil {
		return err
	}
	if s.info.SubmitKey == "" {
		return s.finishLine(ctx, d, before)
	}
	seen, _, err := s.lookUntil(ctx, pastePatience, func(now sight) bool { return now.reading.Draft != "" || now.reading.Dialog != nil })
	if err != nil {
		return err
	}
	if s.accepts(seen.reading) && s.holds(seen.reading, d) {
		return s.submit(ctx, keyboard, d)
	}
	return s.recallFromDialog(ctx, session, typing, seen)
}

// begin stores that the delivery is being typed, before any byte of it is. It returns no keys if it mustn't be.
func (s *Session) begin(d *delivery) (agent.Typing, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.nextLocked() != d || s.choreLocked() == nil {
		return agent.Typing{}, nil
	}
	begun := *d
	begun.State, begun.TypedAt = api.DeliveryTyping, time.Now().Truncate(time.Millisecond)
	begun.attempt = attempt{pastes: d.attempt.pastes + 1}
	if err := s.saveLocked(&begun); err != nil {
		return agent.Typing{}, err
	}
	*d = begun
	s.sortQueueLocked()
	s.publishLocked()
	return s.typing(d), nil
}

// finishLine ends a delivery to a program that has no input box. It waits for the output to rest,
// so that a question that the line provokes is on screen before the next one is typed.
func (s *Session) finishLine(ctx context.Context, d *delivery, before sight) error {
	const rest = 150 * time.Millisecond
	_, _, err := s.lookUntil(ctx, time.Second, func(now sight) bool {
		return now.changedAt.After(before.at) && now.at.Sub(now.changedAt) >= rest
	})
	if err == nil || errors.Is(err, errExited) {
		s.settle(d, api.DeliveryTyped, "")
	}
	return err
}

func (s *Session) submit(ctx context.Context, keyboard *tmux.Attachment, d *delivery) error {
	if ready, err := s.awaitQuiet(ctx, d); !ready {
		return err
	}
	s.mu.Lock()
	d.attempt.submits++
	s.mu.Unlock()
	if _, err := keyboard.Write([]byte(s.info.SubmitKey)); err != nil {
		return err
	}
	seen, gone, err := s.lookUntil(ctx, keyPatience, func(now sight) bool { return !s.holds(now.reading, d) })
	emptied := gone && seen.reading.Draft == ""
	s.mu.Lock()
	d.attempt.leftBox = emptied && seen.reading.Composer
	s.mu.Unlock()
	if !s.typing(d).Receipt && (emptied || errors.Is(err, errExited)) {
		s.settle(d, api.DeliveryTyped, "")
	}
	return err
}

// submitAgain sends a message that is still in the box: after a dialog, a restart, or a submit key that was ignored.
func (s *Session) submitAgain(ctx context.Context, session *tmux.Session, d *delivery, before sight) error {
	s.mu.Lock()
	submits := d.attempt.submits
	s.mu.Unlock()
	// Codex leaves a command that it doesn't know in the box, and a second submit would send it to the model as text.
	if submits >= maxSubmits || submits > 0 && !s.typing(d).Receipt {
		err := s.erase(ctx, session, before)
		s.settle(d, api.DeliveryFailed, "The agent wouldn't take it.")
		return err
	}
	keyboard, err := session.Keyboard(ctx)
	if err != nil {
		return err
	}
	defer keyboard.Close()
	// If the agent is only slow, an earlier Enter is still on its way, and a second would hit whatever opens next.
	// A space that shows up proves that it has read everything before it.
	if _, err := keyboard.Write([]byte(agent.Paste(" "))); err != nil {
		return err
	}
	seen, responded, err := s.lookUntil(ctx, pastePatience, func(now sight) bool {
		return now.pane.CursorX != before.pane.CursorX || now.pane.CursorY != before.pane.CursorY || !s.holds(now.reading, d)
	})
	switch {
	case err != nil:
		return err
	case !responded:
		s.settle(d, api.DeliveryUnconfirmed, "It is in the agent's input box, but the agent isn't responding.")
	case s.accepts(seen.reading) && s.holds(seen.reading, d):
		return s.submit(ctx, keyboard, d)
	}
	return nil
}

// recallFromDialog takes a paste back out of a question's free-text row, where it could be sent as the answer.
func (s *Session) recallFromDialog(ctx context.Context, session *tmux.Session, typing agent.Typing, seen sight) error {
	strayed := func(now sight) bool {
		dialog := now.reading.Dialog
		return dialog != nil && dialog.Editing && agent.Shows(dialog.Typed, typing.Text)
	}
	if seen.reading.Dialog == nil {
		return nil
	}
	// The dialog may be drawn before the paste is read.
	_, found, err := s.lookUntil(ctx, 300*time.Millisecond, strayed)
	if !found {
		return err
	}
	const rounds = 20
	for i := 0; i < rounds && found && err == nil; i++ {
		if err = session.Press(ctx, eraseKeys()...); err == nil {
			var cleared bool
			_, cleared, err = s.lookUntil(ctx, 300*time.Millisecond, func(now sight) bool { return !strayed(now) })
			found = !cleared
		}
	}
	if err != nil {
		return err
	}
	// Out of the row, the question has buttons again.
	return session.Press(ctx, "Up")
}
