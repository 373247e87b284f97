package agent

import (
	"context"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/agentdeck/agentdeck/hosts"
	"github.com/agentdeck/agentdeck/internal/api"
)

// Common reads and types for a CLI whose own screens haven't been recorded, by what most such CLIs share.
// Whatever it doesn't recognise holds the queue and is shown to the owner. Embed it in an adapter.
type Common struct{}

// CommonInfo returns the traits that go with Common.
func CommonInfo(id, name string) Info {
	return Info{
		ID: id, Name: name, Program: id, Remedy: "install it, and put it on PATH", Optional: true,
		WaitsForIdle: true, SubmitKey: "\r", SubmitsWhenQuiet: true, InterruptKey: "Escape",
	}
}

var (
	commonPrompt = regexp.MustCompile(`^ {0,3}[>❯›]([ \x{00a0}]|$)`)
	commonHint   = regexp.MustCompile(`(?i)\b(enter|esc)\b|↵|⏎`)
	commonWork   = regexp.MustCompile(`(?i)\besc to (interrupt|stop)|^ *[\x{2801}-\x{28ff}] `)
)

// Read implements Adapter.
func (Common) Read(framed *Screen) Reading {
	screen := framed.unframed()
	lines := screen.Lines
	top := lines.Last(func(line Line) bool { return commonPrompt.MatchString(line.Text) })
	bottom := screen.boxBottom(top)
	if bottom < 0 {
		if dialog := readCommonDialog(lines, screen.Width); dialog != nil {
			return dialog.Waiting()
		}
		return ReadUnrecognised(screen)
	}
	// Some CLIs leave the box drawn under a question.
	above := lines[:top]
	above = above[:above.Last(func(line Line) bool { return !line.Blank() && !line.Rule() })+1]
	if above.Tail(1).Any(commonHint) && !above.Tail(1).Any(commonWork) {
		if dialog := readCommonDialog(above, screen.Width); dialog != nil {
			return dialog.Waiting()
		}
	}
	reading := Reading{State: api.StateIdle, Composer: true, Draft: screen.commonDraft(top, bottom)}
	if above.Tail(3).Any(commonWork) || lines[bottom:].Any(commonWork) {
		reading.State = api.StateWorking
	}
	return reading
}

// boxBottom returns the line after the input box that starts at top, or -1 if that is no input box.
func (s *Screen) boxBottom(top int) int {
	const footerLines = 4
	if top < 0 {
		return -1
	}
	rest := s.Lines[top:]
	if end := slices.IndexFunc(rest, Line.Rule); top > 0 && s.Lines[top-1].Rule() && end > 0 && len(rest)-end-1 <= footerLines {
		if !rest[end:].Any(choosingHint) {
			return top + end
		}
	}
	// With no frame, only the terminal's own cursor at the end of the text tells a prompt from a menu.
	if c := s.Cursor; c != nil && c.Visible && c.Y == len(s.Lines)-1 && c.X >= s.Lines[c.Y].Width() && (c.Y == top || !rest.Any(numberedRow)) {
		if ReadYesNo(s) == nil && !slices.ContainsFunc(rest[1:], Line.Rule) && !rest[1:].Any(askingLine) {
			return len(s.Lines)
		}
	}
	return -1
}

var (
	choosingHint = regexp.MustCompile(`(?i)(enter|↵) (to )?(confirm|select|choose)`)
	numberedRow  = regexp.MustCompile(`^[ >❯›]*\d+\. `)
	askingLine   = regexp.MustCompile(`(?i)[?:]$|\b(enter|esc) to\b`)
)

func (s *Screen) commonDraft(top, bottom int) string {
	column := s.Lines[top].Indent() + 2
	var rows []string
	for i, line := range s.Lines[top:bottom] {
		cells := line.between(column, math.MaxInt).cells
		// Text that starts under the cursor is a placeholder.
		if i == 0 && len(cells) > 0 && (cells[0].reverse || s.Cursor != nil && s.Cursor.Y == top && s.Cursor.X == column) {
			return ""
		}
		if i > 0 {
			cells = line.cells
		}
		rows = append(rows, newLine(slices.DeleteFunc(slices.Clone(cells), func(c cell) bool { return c.dim })).Trimmed())
	}
	return strings.TrimSpace(strings.Join(rows, "\n"))
}

// readCommonDialog returns the menu that the lines end in, or nil.
func readCommonDialog(lines Lines, width int) *Dialog {
	const maxLinesAfter, maxLinesBefore = 5, 20
	menu := FindMenu(lines, "❯›>", width)
	if menu == nil || len(lines)-menu.End > maxLinesAfter || !menu.Numbered && !lines[menu.End:].Any(commonHint) {
		return nil
	}
	before := lines[:menu.Start].TrimEnd()
	head := before[before[:max(len(before)-1, 0)].Last(Line.Rule)+1:]
	dialog := &Dialog{Menu: menu, Partial: menu.Scrolls || len(head) > maxLinesBefore}
	head = head.Tail(maxLinesBefore)
	question := head.LastParagraph()
	if at := head.Last(func(line Line) bool { return strings.HasSuffix(line.Text, "?") || strings.HasSuffix(line.Text, "？") }); at >= 0 {
		question = head[at : at+1]
	}
	dialog.Question, dialog.Detail = question.Unwrap(width), head.Without(question).String()
	dialog.Text = lines[len(before)-len(head):].String()
	return dialog
}

// unframed returns the screen with the sides of its frames blanked, and their tops and bottoms as plain rules.
func (s *Screen) unframed() *Screen {
	plain := *s
	plain.Lines = make(Lines, len(s.Lines))
	for i, line := range s.Lines {
		cells := slices.Clone(line.cells)
		if first := slices.IndexFunc(cells, func(c cell) bool { return c.text != " " }); first >= 0 && first <= 2 {
			for _, edge := range []*cell{&cells[first], &cells[len(cells)-1]} {
				if strings.Contains("╭╮╰╯┌┐└┘", edge.text) {
					edge.text = "─"
				} else if edge.text == "│" {
					edge.text = " "
				}
			}
		}
		plain.Lines[i] = newLine(cells)
	}
	plain.Lines = plain.Lines.TrimEnd()
	return &plain
}

// Refine implements Adapter. Such a CLI has no better signal than its screen.
func (Common) Refine(context.Context, *hosts.Host, Process, *Reading) {}

// Compose implements Adapter.
func (Common) Compose(input Input) Typing {
	text := input.Text
	for _, file := range input.Files {
		text = strings.TrimSpace(text + "\n\nAttached file: " + file)
	}
	typed := text
	if strings.HasPrefix(text, "!") || strings.HasPrefix(text, "#") {
		// These run a command or write a memory. A space would be trimmed, but this invisible character is not.
		typed = disarm + typed
	}
	// The space keeps a final backslash from making a new line, and closes the completion list for a final @word.
	return Typing{Keys: Paste(typed + " "), Text: text, Receipt: !IsSlashCommand(text)}
}

const disarm = "\u200b"

// AsSent undoes what Common.Compose added to a message.
func AsSent(logged string) string { return strings.TrimSpace(strings.TrimPrefix(logged, disarm)) }
