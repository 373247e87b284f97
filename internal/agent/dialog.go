package agent

import (
	"regexp"
	"slices"
	"strings"

	"github.com/agentdeck/agentdeck/internal/api"
)

// Dialog is a question on an agent's screen, with what is needed to answer it.
type Dialog struct {
	Question, Detail string
	// Text is the whole dialog, which the owner is shown when it has no usable options.
	Text string
	// Menu is nil when no options were found.
	Menu *Menu
	// Editing is true while the cursor is in a free-text row, where keys are typed rather than obeyed.
	Editing bool
	// Typed is the text in that row, or its placeholder.
	Typed string
	// TextKey, a tmux key name, opens a free-text row. If set, that row can also be chosen without any text.
	TextKey string
	// Replies are what to type for each option of a yes/no question.
	Replies []string
	Partial bool
}

// Prompt returns the dialog as the API shows it, without an id.
func (d *Dialog) Prompt() *api.Prompt {
	prompt := &api.Prompt{Kind: api.PromptUnknown, Question: d.Question, Detail: d.Text, Options: []api.Option{}, Partial: d.Partial}
	menu := d.Menu
	if menu == nil || d.Editing && !menu.Checkboxes {
		return prompt
	}
	prompt.Kind, prompt.Detail, prompt.Options = api.PromptMenu, d.Detail, menu.Options
	if menu.Checkboxes {
		prompt.Kind = api.PromptMultiselect
	} else if d.Replies != nil {
		prompt.Kind = api.PromptYesNo
	}
	if menu.Cursor >= 0 && menu.Cursor < len(menu.Options) {
		prompt.Selected = new(menu.Cursor)
	}
	return prompt
}

// age is text that changes while the question stays the same.
var age = regexp.MustCompile(`\d+ ?[a-z]+ ago|\bnow\b`)

// Words returns what the dialog asks, in a form that a resize, a cursor move or a tick doesn't change.
func (d *Dialog) Words() string {
	words := []string{d.Question, d.Detail}
	if d.Menu == nil {
		words[1] = age.ReplaceAllString(d.Text, "")
	} else {
		for _, option := range d.Menu.Options {
			if option.FreeText {
				option.Label = ""
			}
			words = append(words, option.Label)
		}
	}
	for i := range words {
		words[i] = strings.Join(strings.Fields(strings.ReplaceAll(words[i], "│", "")), "")
	}
	return strings.Join(words, "\n")
}

// Waiting returns the reading of a screen whose keys go to this dialog.
func (d *Dialog) Waiting() Reading { return Reading{State: api.StateWaiting, Dialog: d} }

// Without returns lines less a run of them.
func (ls Lines) Without(run Lines) Lines {
	return slices.DeleteFunc(slices.Clone(ls), func(line Line) bool {
		return !line.Blank() && slices.ContainsFunc(run, func(other Line) bool { return &other.cells[0] == &line.cells[0] })
	})
}

var yesNo = regexp.MustCompile(`(?i)^(.*?)\s*[\[(](y|yes)/(n|no)(?:/[^\s)]*)?[\])]\s*[?:]?$`)

// ReadYesNo returns the question if the screen ends in one such as "Overwrite? [y/N]", and otherwise nil.
func ReadYesNo(screen *Screen) *Dialog {
	last := len(screen.Lines) - 1
	if last < 0 || screen.Cursor != nil && screen.Cursor.Y != last {
		return nil
	}
	// The terminal wraps a long question in the middle of a word.
	first, text := last, screen.Lines[last].Text
	for screen.Cursor != nil && first > 0 && screen.Lines[first-1].Width() == screen.Width {
		first--
		text = screen.Lines[first].Text + text
	}
	match := yesNo.FindStringSubmatch(strings.TrimSpace(text))
	if match == nil {
		return nil
	}
	replies := []string{strings.ToLower(match[2]), strings.ToLower(match[3])}
	menu := &Menu{Options: []api.Option{{Label: "Yes"}, {Label: "No"}}, Cursor: -1}
	if yes, no := match[2] != replies[0], match[3] != replies[1]; yes != no {
		menu.Cursor = slices.Index([]bool{yes, no}, true)
	}
	const contextLines = 6
	return &Dialog{Question: match[1], Detail: screen.Lines[:first].Tail(contextLines).String(), Menu: menu, Replies: replies}
}

// ReadUnrecognised is the reading of a screen that has neither an input box nor a dialog of the CLI's own.
func ReadUnrecognised(screen *Screen) Reading {
	// A wrapper script may ask something before the CLI starts.
	if dialog := ReadYesNo(screen); dialog != nil {
		return dialog.Waiting()
	}
	return Reading{State: api.StateStarting, Unrecognised: len(screen.Lines) > 0}
}
