package session

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/agentdeck/agentdeck/internal/agent"
	"github.com/agentdeck/agentdeck/internal/api"
	"github.com/agentdeck/agentdeck/tmux"
)

const (
	// keyPatience is how long an agent gets to show the effect of a key.
	keyPatience = 5 * time.Second
	// minPromptAge is waited out first: Claude Code 2.1.358 ignores Enter and digits for about 150 ms after a menu opens.
	minPromptAge = 350 * time.Millisecond
)

var (
	errPromptChanged = api.Errorf(api.CodePromptChanged, "That question has changed or was already answered, so nothing was chosen.")
	errNoResponse    = api.Errorf(api.CodeUnavailable, "The agent didn't respond to the keys, so nothing was chosen; try its terminal.")
)

// Answer replies to the open prompt, if that is the one that the answer names.
func (s *Session) Answer(ctx context.Context, answer api.Answer) error {
	answer.Text = strings.TrimSpace(agent.Clean(answer.Text))
	if err := checkSize(answer.Text); err != nil {
		return err
	}
	// Stopping halfway would leave the cursor moved, or text in a row.
	ctx = context.WithoutCancel(ctx)
	s.hands.Lock()
	defer s.hands.Unlock()
	session, err := s.live()
	if err != nil {
		return err
	}
	a := &answering{s: s, tmux: session, id: answer.Prompt}
	if err := a.await(ctx, func(*agent.Dialog) bool { return true }); err != nil {
		return err
	}
	if err := checkAnswer(answer, a.dialog); err != nil {
		return err
	}
	followUp := answer.Text
	if slices.ContainsFunc(answer.Options, func(i int) bool { return a.dialog.Menu.Options[i].FreeText }) {
		followUp = ""
	}
	switch {
	case answer.Key != "":
		err = a.pressKey(ctx, answer.Key)
	case a.dialog.Replies != nil:
		err = a.reply(ctx, a.dialog.Replies[answer.Options[0]])
	case a.dialog.Menu.Checkboxes:
		err = a.tick(ctx, answer)
	default:
		err = a.choose(ctx, answer.Options[0], answer.Text)
	}
	if err != nil {
		return explain(err)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.touchLocked()
	if followUp != "" && s.record.Exit == nil {
		// The reason goes ahead of messages that were waiting for this prompt.
		_, err = s.enqueueLocked(api.Delivery{Text: followUp}, true)
	}
	s.publishLocked()
	return err
}

func checkAnswer(answer api.Answer, dialog *agent.Dialog) error {
	prompt := dialog.Prompt()
	var problem string
	switch {
	case answer.Key != "" && len(answer.Options) > 0:
		problem = "Give either options or a key."
	case answer.Key != "" && keyName(answer.Key) == "":
		problem = "The key must be up, down, enter or escape."
	case answer.Key == api.KeyEnter && prompt.Kind != api.PromptUnknown:
		// The cursor may have moved since it was shown.
		problem = "Choose one of this question's options by its number."
	case answer.Key != "":
	case prompt.Kind == api.PromptUnknown:
		problem = "This question has no options; answer it with a key, or in the terminal."
	case prompt.Kind != api.PromptMultiselect && len(answer.Options) != 1:
		problem = "Choose exactly one option."
	case slices.ContainsFunc(answer.Options, func(i int) bool { return i < 0 || i >= len(prompt.Options) }):
		return api.Errorf(api.CodeBadRequest, "This question has %d options, and that isn't one of them.", len(prompt.Options))
	case answer.Text == "" && dialog.TextKey == "" && slices.ContainsFunc(answer.Options, func(i int) bool { return prompt.Options[i].FreeText }):
		problem = "That option needs some text."
	}
	if problem != "" {
		return api.Errorf(api.CodeBadRequest, "%s", problem)
	}
	return nil
}

func keyName(key api.Key) string {
	return map[api.Key]string{api.KeyUp: "Up", api.KeyDown: "Down", api.KeyEnter: "Enter", api.KeyEscape: "Escape"}[key]
}

// answering is one answer under way. It goes by arrows and Enter, since what a digit does differs from menu to menu,
// and it sends the deciding key only after seeing the cursor on the right row of the right prompt.
type answering struct {
	s    *Session
	tmux *tmux.Session
	id   string
	// dialog is the prompt as it was last seen.
	dialog *agent.Dialog
}

// await waits until the prompt satisfies ready, and fails as soon as it is another prompt.
func (a *answering) await(ctx context.Context, ready func(*agent.Dialog) bool) error {
	var changed bool
	_, ok, err := a.s.lookUntil(ctx, keyPatience, func(sight) bool {
		a.s.mu.Lock()
		defer a.s.mu.Unlock()
		p := a.s.prompt
		if changed = p == nil || p.id != a.id || !p.answeredAt.IsZero(); changed {
			return true
		}
		a.dialog = p.dialog
		return time.Since(p.since) >= minPromptAge && ready(p.dialog)
	})
	switch {
	case err != nil:
		return err
	case changed:
		return errPromptChanged
	case !ok:
		return errNoResponse
	}
	return nil
}

// decide sends the keys that end the prompt, and waits for it to go.
func (a *answering) decide(ctx context.Context, keys ...string) error {
	a.s.mu.Lock()
	if p := a.s.prompt; p != nil && p.id == a.id {
		p.answeredAt = time.Now()
	}
	a.s.mu.Unlock()
	if err := a.tmux.Press(ctx, keys...); err != nil {
		return err
	}
	// The answer is given, even if it ends the agent.
	_, _, _ = a.s.lookUntil(ctx, answeredGrace, func(sight) bool {
		a.s.mu.Lock()
		defer a.s.mu.Unlock()
		return a.s.prompt == nil || a.s.prompt.id != a.id
	})
	return nil
}

func (a *answering) pressKey(ctx context.Context, key api.Key) error {
	if key == api.KeyEnter || key == api.KeyEscape {
		return a.decide(ctx, keyName(key))
	}
	before, err := a.s.look(ctx)
	if err == nil {
		err = a.tmux.Press(ctx, keyName(key))
	}
	if err == nil {
		// At the end of a list, an arrow changes nothing.
		_, _, err = a.s.lookUntil(ctx, 500*time.Millisecond, func(now sight) bool { return now.raw != before.raw })
	}
	return err
}

func (a *answering) moveTo(ctx context.Context, row int) error {
	// One row at a time: the cursor in a free-text row swallows keys that arrive together.
	for a.dialog.Menu.Cursor != row {
		from, key := a.dialog.Menu.Cursor, "Down"
		if from > row {
			key = "Up"
		}
		if err := a.tmux.Press(ctx, key); err != nil {
			return err
		}
		if err := a.await(ctx, func(d *agent.Dialog) bool {
			return key == "Down" && d.Menu.Cursor > from || key == "Up" && d.Menu.Cursor < from
		}); err != nil {
			return err
		}
	}
	return nil
}

func (a *answering) choose(ctx context.Context, option int, text string) error {
	if err := a.moveTo(ctx, option); err != nil {
		return err
	}
	if a.dialog.Menu.Options[option].FreeText && text != "" {
		if err := a.fill(ctx, text); err != nil {
			return err
		}
	}
	return a.decide(ctx, "Enter")
}

// fill puts text in the free-text row under the cursor, in place of anything there.
func (a *answering) fill(ctx context.Context, text string) error {
	opening := eraseKeys()
	if a.dialog.TextKey != "" {
		opening = []string{a.dialog.TextKey}
	}
	if err := a.tmux.Press(ctx, opening...); err != nil {
		return err
	}
	keyboard, err := a.tmux.Keyboard(ctx)
	if err != nil {
		return err
	}
	defer keyboard.Close()
	// One line, because the row would take a newline for Enter or abbreviate the text.
	text = strings.Join(strings.Fields(text), " ")
	if _, err := keyboard.Write([]byte(agent.PasteInPieces(text))); err != nil {
		return err
	}
	ending := []rune(agent.Gist(text))
	ending = ending[max(0, len(ending)-20):]
	return a.await(ctx, func(d *agent.Dialog) bool { return strings.Contains(agent.Gist(d.Text), string(ending)) })
}

// tick brings every checkbox to the wanted state, then submits.
func (a *answering) tick(ctx context.Context, answer api.Answer) error {
	for i, option := range a.dialog.Menu.Options {
		wanted := slices.Contains(answer.Options, i)
		if wanted == option.Checked && (!wanted || !option.FreeText) {
			continue
		}
		err := a.moveTo(ctx, i)
		switch {
		case err != nil:
		case option.FreeText && wanted:
			err = a.fill(ctx, answer.Text)
		case option.FreeText:
			err = a.tmux.Press(ctx, eraseKeys()...)
		default:
			err = a.tmux.Press(ctx, "Space")
		}
		if err == nil {
			err = a.await(ctx, func(d *agent.Dialog) bool { return d.Menu.Options[i].Checked == wanted })
		}
		if err != nil {
			return err
		}
	}
	if a.dialog.Menu.SubmitRow {
		if err := a.moveTo(ctx, len(a.dialog.Menu.Options)); err != nil {
			return err
		}
	}
	return a.decide(ctx, "Enter")
}

// reply types the answer to a yes/no question. Some programs act on the first letter, and then Enter would
// accept the default of whatever they ask next, so Enter follows only if the answer is sitting there unread.
func (a *answering) reply(ctx context.Context, word string) error {
	before, err := a.s.look(ctx)
	if err != nil {
		return err
	}
	readLines, err := a.tmux.ReadsLines(ctx)
	if err != nil {
		return err
	}
	if err := a.decide(ctx, strings.Split(word, "")...); err != nil {
		return err
	}
	if err := pause(ctx, 100*time.Millisecond); err != nil {
		return err
	}
	now, err := a.s.look(ctx)
	if err != nil {
		return nil //nolint:nilerr // the answer ended the program
	}
	// A program that has had its one key gives the terminal back, and may draw nothing for a long time.
	if readsLines, err := a.tmux.ReadsLines(ctx); err != nil || readsLines && !readLines {
		return nil //nolint:nilerr // likewise
	}
	asked, shown := agent.Gist(before.screen.Lines.String()), agent.Gist(now.screen.Lines.String())
	if shown == asked+word && now.pane.CursorY == len(now.screen.Lines)-1 || shown == asked && now.pane.CursorY == before.pane.CursorY {
		return a.tmux.Press(ctx, "Enter")
	}
	return nil
}
