package claude

import (
	"regexp"
	"slices"
	"strings"

	"github.com/agentdeck/agentdeck/internal/agent"
	"github.com/agentdeck/agentdeck/internal/api"
)

var (
	// boxPrompt starts the input box: "❯", or "!" in shell mode.
	boxPrompt = regexp.MustCompile(`^[❯!](\x{00a0}| |$)`)
	// scrolledBox is the rule above an input box whose first lines, and so its prompt, are out of sight.
	scrolledBox = regexp.MustCompile(`^─+ ↑ \d+ more ─`)
	spinner     = regexp.MustCompile(`^[·✢✳✶✻✽*] \S.*…`)
	canStop     = regexp.MustCompile(`esc to int`)
	heldByDraft = regexp.MustCompile(`ctrl\+s to stash|^ +Send or clear your message`)
	dialogHint  = regexp.MustCompile(`\b(esc|enter|tab|space) to\b`)
	cancelHint  = regexp.MustCompile(`esc to cancel`)
	cutOff      = regexp.MustCompile(`[↑↓] \d+ more|… \+\d+ lines`)
	// tabBar is a heading such as "Ask  Language ✔   Submit".
	tabBar = regexp.MustCompile(`\S {2,}\S.* {2,}\S`)
	// gutter marks every line of a long command or question.
	gutter = regexp.MustCompile(`(?m)^│( |$)`)
	asking = regexp.MustCompile(`^ +Ask( ·|  |$)`)
)

// solidRule is the full-width line above a dialog, or around the input box. Dashed ones are inside a dialog.
func solidRule(line agent.Line) bool {
	return line.AtMargin() && line.Rule() && !strings.HasPrefix(line.Text, "╌")
}

// transcriptLine is a line of the conversation, since everything in a dialog is indented.
func transcriptLine(line agent.Line) bool { return line.AtMargin() && !line.Rule() }

// Read implements agent.Adapter. A live dialog replaces the input box, so a menu above the box is only a quotation.
func (Adapter) Read(screen *agent.Screen) agent.Reading {
	// In a wide window, a diff opens beside the conversation after the first edit.
	screen = screen.WithoutSidePanel()
	lines := screen.Lines
	bottom := lines.Last(solidRule)
	if top := lines[:max(bottom, 0)].Last(solidRule); top >= 0 && opensBox(lines, top, bottom) &&
		!slices.ContainsFunc(lines[top+2:max(bottom, top+2)], transcriptLine) {
		return readComposer(screen, top, bottom)
	}
	if body := lines[bottom+1:].Trim(); len(body) > 0 && !slices.ContainsFunc(body, transcriptLine) {
		// With no rule, the dialog is taller than the screen.
		if bottom >= 0 || body.Tail(3).Any(dialogHint) {
			dialog := readDialog(body, agent.FindMenu(body, "❯", screen.Width), screen.Width)
			dialog.Partial = dialog.Partial || bottom < 0
			return dialog.Waiting()
		}
	}
	return agent.ReadUnrecognised(screen)
}

func opensBox(lines agent.Lines, top, bottom int) bool {
	return boxPrompt.MatchString(lines[top+1].Text) || scrolledBox.MatchString(lines[top].Text) && !lines[bottom:].Any(cancelHint)
}

func readComposer(screen *agent.Screen, top, bottom int) agent.Reading {
	above := screen.Lines[:top]
	reading := agent.Reading{State: api.StateIdle, Composer: true, Draft: screen.Draft(top+1, bottom)}
	if strings.HasPrefix(screen.Lines[top+1].Text, "!") {
		reading.Draft = "!" + reading.Draft
	}
	said := above.Last(transcriptLine)
	if screen.Lines[bottom:].Any(canStop) || said >= 0 && spinner.MatchString(above[said].Text) {
		reading.State = api.StateWorking
	}
	// While there is a draft, a dialog is drawn above the box without a cursor.
	rule := above.Last(solidRule)
	if body := above[max(rule, said)+1:].Trim(); rule >= said && body.Tail(3).Any(heldByDraft) {
		reading.State, reading.Dialog = api.StateWaiting, readDialog(body, agent.FindMenu(body, "", screen.Width), screen.Width)
		reading.Dialog.Menu = nil
	}
	return reading
}

func readDialog(body agent.Lines, menu *agent.Menu, width int) *agent.Dialog {
	dialog := &agent.Dialog{Text: body.String(), Menu: menu, Partial: body.Any(cutOff)}
	if menu == nil {
		dialog.Question = findTitle(body, width).Unwrap(width)
		return dialog
	}
	head := body[:menu.Start]
	question := findQuestion(head, width)
	dialog.Question = strings.TrimSpace(strings.ReplaceAll(" "+question.Unwrap(width), " │", ""))
	// The model's own question has nothing above it but a heading, where its review page has the answers.
	modelAsks := head[:min(1, len(head))].Any(asking) && len(head.LastParagraph()) > 0
	if modelAsks {
		head = head[slices.IndexFunc(head, agent.Line.Blank)+1:]
	}
	dialog.Detail = gutter.ReplaceAllString(head.Without(question).String(), "")
	dialog.Partial = dialog.Partial || menu.Scrolls

	last := len(menu.Options) - 1
	if row := &menu.Options[last]; modelAsks ||
		strings.HasPrefix(row.Label, "Type something") || strings.Contains(row.Description, "with this feedback") {
		row.FreeText, row.Deny, dialog.Editing, dialog.Typed = true, false, menu.Cursor == last, row.Label
	}
	return dialog
}

// findQuestion picks the lines above a menu that say what is being asked.
func findQuestion(head agent.Lines, width int) agent.Lines {
	// Most dialogs put it directly above the options, after any command, diff or quotation.
	adjacent := head.LastParagraph()
	if len(adjacent) > 0 && !quoted(adjacent[len(adjacent)-1]) {
		adjacent = adjacent[adjacent.Last(func(line agent.Line) bool { return line.Rule() || quoted(line) })+1:]
	}
	if len(adjacent) > 0 {
		return adjacent
	}
	sentences := head.Sentences(width)
	if len(sentences) == 0 || tabBar.MatchString(sentences[0][0].Text) {
		return nil
	}
	for _, sentence := range slices.Backward(sentences) {
		if !quoted(sentence[0]) && strings.HasSuffix(sentence[len(sentence)-1].Text, "?") {
			return sentence
		}
	}
	return findTitle(head, width)
}

func quoted(line agent.Line) bool { return strings.HasPrefix(line.Trimmed(), "│") }

// findTitle returns a dialog's heading, or the sentence after it if the heading is one word, such as "Theme".
func findTitle(body agent.Lines, width int) agent.Lines {
	sentences := body.Sentences(width)
	switch {
	case len(sentences) == 0 || tabBar.MatchString(sentences[0][0].Text):
		return nil
	case len(sentences) > 1 && !strings.Contains(sentences[0].Unwrap(width), " ") && sentences[1][0].Indent() == sentences[0][0].Indent() &&
		!strings.Contains(sentences[1][0].Trimmed(), "  "):
		return sentences[1]
	}
	return sentences[0]
}
