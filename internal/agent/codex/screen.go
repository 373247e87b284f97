package codex

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/agentdeck/agentdeck/internal/agent"
	"github.com/agentdeck/agentdeck/internal/api"
)

var (
	// boxPrompt starts the input box: "›", or "!" in shell mode.
	boxPrompt = regexp.MustCompile(`^[›!]( |$)`)
	// entry starts an item of the conversation.
	entry      = regexp.MustCompile(`^[•◦■✔✗▸?] `)
	turnTimer  = regexp.MustCompile(`^[•◦] .*\(\d[\dhms ]* ?(•|…)`)
	turnOver   = regexp.MustCompile(`^(› |■ |.? +Worked for )`)
	canStop    = regexp.MustCompile(`esc to int`)
	dialogHint = regexp.MustCompile(`(?i)\b(enter|esc|space)\b|\^c|ctrl ?\+ ?c`)
	boxFooter  = regexp.MustCompile(`for shortcuts|context left`)
	cutOff     = regexp.MustCompile(`\[… \d+ lines\]`)
)

// Read implements agent.Adapter. A live dialog replaces the input box and ends in a key hint.
// The cursor glyph proves nothing: it also starts sent messages and the box.
func (Adapter) Read(screen *agent.Screen) agent.Reading {
	lines := screen.Lines
	fullRule := func(line agent.Line) bool { return line.AtMargin() && line.Rule() }
	bottom := lines.Last(fullRule)
	if top := lines[:max(bottom, 0)].Last(fullRule); top >= 0 && boxPrompt.MatchString(lines[top+1].Text) &&
		!slices.ContainsFunc(lines[top+2:], func(line agent.Line) bool { return line.AtMargin() && !line.Rule() }) {
		return readComposer(screen, top+1, bottom)
	}
	hint := lines.LastParagraph().Tail(4)
	if hint.Any(dialogHint) && !hint.Any(boxFooter) && !hint.Any(entry) {
		return readDialog(screen).Waiting()
	}
	// Older versions draw no rules around the box, just a footer after it.
	if box := lines.Last(agent.Line.AtMargin); box >= 0 && boxPrompt.MatchString(lines[box].Text) {
		return readComposer(screen, box, max(box+1, len(lines)-len(lines.LastParagraph())))
	}
	return agent.ReadUnrecognised(screen)
}

func readComposer(screen *agent.Screen, top, bottom int) agent.Reading {
	reading := agent.Reading{State: api.StateIdle, Composer: true, Draft: screen.Draft(top, bottom)}
	if strings.HasPrefix(screen.Lines[top].Text, "!") {
		reading.Draft = "!" + reading.Draft
	}
	above := screen.Lines[:top]
	thisTurn := above[above.Last(func(line agent.Line) bool { return turnOver.MatchString(line.Text) })+1:]
	if thisTurn.Any(turnTimer) || screen.Lines[bottom:].Any(canStop) {
		reading.State = api.StateWorking
	}
	return reading
}

func readDialog(screen *agent.Screen) *agent.Dialog {
	lines, width := screen.Lines, screen.Width
	// The sign-in screen alone has an ASCII cursor, and no conversation above it.
	cursor := "›"
	if !slices.ContainsFunc(lines, func(line agent.Line) bool { return strings.HasPrefix(line.Trimmed(), "›") }) {
		cursor = ">"
	}
	notes, hasNotes := findNotes(lines)
	menu := agent.FindMenu(lines[:notes], cursor, width)
	// Unnumbered lists are pickers and tables, and a menu with more than a hint after it was a message.
	const maxLinesAfter = 7
	if menu == nil || !menu.Numbered && !menu.Checkboxes || notes-menu.End > maxLinesAfter || lines[menu.End:].Any(entry) {
		end := len(lines) - len(lines.LastParagraph())
		body := lastSection(lines[:end])
		start := len(lines[:end].TrimEnd()) - len(body)
		return &agent.Dialog{Question: heading(body, width), Text: lines[start:].String()}
	}

	head := lastSection(lines[:menu.Start])
	approval := strings.HasSuffix(menu.Options[0].Label, "(y)")
	if approval {
		head = approvalHead(lines[:menu.Start].TrimEnd())
	}
	start := len(lines[:menu.Start].TrimEnd()) - len(head)
	dialog := &agent.Dialog{Menu: menu, Text: lines[start:].String(), Partial: menu.Scrolls || head.Any(cutOff) || approval && start == 0}
	question, words := findQuestion(head, width, cursor == ">")
	dialog.Question, dialog.Detail = words, head.Without(question).String()
	if approval && !head.Any(commandLine) {
		edit, whole := proposedEdit(lines[:start])
		dialog.Detail, dialog.Partial = strings.TrimSpace(dialog.Detail+"\n\n"+edit), dialog.Partial || !whole
	}
	if row := &menu.Options[len(menu.Options)-1]; strings.Contains(row.Description, "(tab)") {
		row.FreeText, dialog.TextKey = true, "Tab"
	}
	if dialog.Editing = hasNotes; hasNotes {
		dialog.Typed = strings.TrimPrefix(lines[notes+1:lines.Last(agent.Line.Rule)].Unwrap(width), "›")
	}
	return dialog
}

// findNotes returns where the box for a note on an answer starts, or the end of the screen if none is open.
func findNotes(lines agent.Lines) (at int, found bool) {
	bottom := lines.Last(agent.Line.Rule)
	top := lines[:max(bottom, 0)].Last(agent.Line.Rule)
	if top < 0 || lines[top].AtMargin() || !strings.HasPrefix(lines[top+1].Trimmed(), "›") ||
		slices.ContainsFunc(lines[top:], agent.Line.AtMargin) || bottom < len(lines)-len(lines.LastParagraph())-2 {
		return len(lines), false
	}
	return top, true
}

// lastSection returns the lines after the last double gap or item of the conversation.
func lastSection(lines agent.Lines) agent.Lines {
	lines = lines.TrimEnd()
	for i := len(lines) - 1; i >= 0; i-- {
		if entry.MatchString(lines[i].Text) || i > 0 && lines[i].Blank() && lines[i-1].Blank() {
			return lines[i+1:].Trim()
		}
	}
	return lines.Trim()
}

var (
	approvalField = regexp.MustCompile(`^  (\$ |(Environment|Reason|Description|Destination): )`)
	commandLine   = regexp.MustCompile(`^  \$ `)
	editSummary   = regexp.MustCompile(`^• .*\(\+(\d+) -(\d+)\)`)
	changedLine   = regexp.MustCompile(`(?m)^ +\d+ [+-]`)
	counter       = regexp.MustCompile(`^ +\pL+ \d+/\d+\b`)
)

// approvalHead is like lastSection, except that blank lines inside a command can't hide its start.
func approvalHead(lines agent.Lines) agent.Lines {
	from := lines.Last(agent.Line.AtMargin) + 1
	field := slices.IndexFunc(lines[from:], func(line agent.Line) bool { return approvalField.MatchString(line.Text) })
	if field < 0 {
		return lastSection(lines)
	}
	end := from + field + 1
	return lines[end-len(lastSection(lines[:end])):]
}

// proposedEdit returns the diff that Codex prints just before it asks to apply it, and whether every changed line is there.
func proposedEdit(above agent.Lines) (diff string, whole bool) {
	at := above.Last(agent.Line.AtMargin)
	if at < 0 {
		return "", false
	}
	summary := editSummary.FindStringSubmatch(above[at].Text)
	if summary == nil {
		return "", false
	}
	added, _ := strconv.Atoi(summary[1])
	removed, _ := strconv.Atoi(summary[2])
	diff = above[at:].String()
	return diff, len(changedLine.FindAllString(diff, -1)) >= added+removed
}

// findQuestion returns what a menu asks, and the lines that say nothing more than that.
func findQuestion(head agent.Lines, width int, signIn bool) (agent.Lines, string) {
	if len(head) > 1 && counter.MatchString(head[0].Text) {
		// "Question 1/2" or "Field 1/1", then the question.
		question := head[1:]
		if gap := slices.IndexFunc(question, agent.Line.Blank); gap >= 0 {
			question = question[:gap]
		}
		return question, question.Unwrap(width)
	}
	sentences := head.Sentences(width)
	if len(sentences) == 0 {
		return nil, ""
	}
	if signIn {
		return head.LastParagraph(), head.LastParagraph().Unwrap(width)
	}
	for _, sentence := range sentences {
		if approvalField.MatchString(sentence[0].Text) {
			break
		}
		text := sentence.Unwrap(width)
		if strings.HasSuffix(text, "?") {
			return sentence, text
		}
		if question, _, ok := strings.Cut(text, "? "); ok {
			return nil, question + "?"
		}
	}
	return sentences[0], sentences[0].Unwrap(width)
}

// heading returns a panel's first line, without an icon before it or a key hint beside it.
func heading(body agent.Lines, width int) string {
	if len(body) == 0 {
		return ""
	}
	if first := trimHeading(body[0].Text); strings.Contains(first, "   ") {
		title, _, _ := strings.Cut(first, "   ")
		return title
	}
	for _, sentence := range body.Sentences(width) {
		return trimHeading(sentence.Unwrap(width))
	}
	return ""
}

func trimHeading(text string) string {
	return strings.TrimLeftFunc(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}
