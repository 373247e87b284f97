package agent

import (
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/rivo/uniseg"
)

// Lines is a run of rows.
type Lines []Line

// Last returns the index of the last line that matches, or -1.
func (ls Lines) Last(matches func(Line) bool) int {
	for i, line := range slices.Backward(ls) {
		if matches(line) {
			return i
		}
	}
	return -1
}

// Any reports whether some line matches the pattern.
func (ls Lines) Any(pattern *regexp.Regexp) bool {
	return slices.ContainsFunc(ls, func(line Line) bool { return pattern.MatchString(line.Text) })
}

// TrimEnd drops trailing blank lines.
func (ls Lines) TrimEnd() Lines {
	return ls[:ls.Last(func(line Line) bool { return !line.Blank() })+1]
}

// Trim drops blank lines at both ends.
func (ls Lines) Trim() Lines {
	for len(ls) > 0 && ls[0].Blank() {
		ls = ls[1:]
	}
	return ls.TrimEnd()
}

// Tail returns the last n lines.
func (ls Lines) Tail(n int) Lines { return ls[max(0, len(ls)-n):] }

// LastParagraph returns the lines after the last blank one.
func (ls Lines) LastParagraph() Lines { return ls[ls.Last(Line.Blank)+1:] }

var blankRun = regexp.MustCompile(`\n{3,}`)

// String returns the lines as text, without rules, their common indent or runs of blank lines.
func (ls Lines) String() string {
	// An indented rule may be part of a command or a file.
	drawn := func(line Line) bool { return line.Rule() && line.Width()-line.Indent() >= 20 && line.Indent() <= 2 }
	indent := math.MaxInt
	for _, line := range ls {
		if !line.Blank() && !drawn(line) {
			indent = min(indent, line.Indent())
		}
	}
	rows := make([]string, len(ls))
	for i, line := range ls {
		if !drawn(line) {
			rows[i] = line.between(indent, math.MaxInt).Text
		}
	}
	return strings.Trim(blankRun.ReplaceAllString(strings.Join(rows, "\n"), "\n\n"), "\n")
}

// wrapMargin is the most that a CLI leaves free at the right of wrapped text.
const wrapMargin = 2

// wrapsInto reports whether next's first word was too long to fit on this line, and so may continue it.
func (l Line) wrapsInto(next Line, width int) bool {
	word, _, _ := strings.Cut(next.Trimmed(), " ")
	return !l.Blank() && !next.Blank() && !l.Rule() && !next.Rule() && l.Width()+1+uniseg.StringWidth(word) > width-wrapMargin
}

// fieldLabel starts a line of its own, however full the one before it is.
var fieldLabel = regexp.MustCompile(`^\s*(\p{Lu}[\pL ]{0,20}:( |$)|[│$] )`)

// Sentences groups the lines that were one line before wrapping. Blank lines and rules are left out.
func (ls Lines) Sentences(width int) (sentences []Lines) {
	for i, line := range ls {
		switch {
		case line.Blank() || line.Rule():
		case i > 0 && ls[i-1].wrapsInto(line, width) && !fieldLabel.MatchString(line.Text):
			sentences[len(sentences)-1] = append(sentences[len(sentences)-1], line)
		default:
			sentences = append(sentences, Lines{line})
		}
	}
	return sentences
}

// Unwrap joins wrapped lines with spaces, except where one word was too long for a line.
func (ls Lines) Unwrap(width int) string {
	var text strings.Builder
	for i, line := range ls {
		if i > 0 && !line.Blank() && !ls[i-1].splitsWord(line, width) {
			text.WriteByte(' ')
		}
		text.WriteString(line.Trimmed())
	}
	return strings.TrimSpace(text.String())
}

func (l Line) splitsWord(next Line, width int) bool {
	head := l.Text[strings.LastIndexByte(l.Text, ' ')+1:]
	if len(head) > 1 && strings.HasSuffix(head, "/") {
		return true
	}
	tail, _, _ := strings.Cut(next.Trimmed(), " ")
	return l.Width() >= width-wrapMargin && uniseg.StringWidth(head+tail) > width-wrapMargin-next.Indent()
}

// Draft returns the text in an input box whose first row is at top, leaving out its two-column prompt and any placeholder.
func (s *Screen) Draft(top, bottom int) string {
	const promptWidth = 2
	if !s.Styled && s.Cursor != nil && s.Cursor.Y == top && s.Cursor.X == promptWidth {
		// With colours off, only the cursor tells a placeholder from a draft.
		return ""
	}
	var rows []string
	for _, line := range s.Lines[top:bottom] {
		var row strings.Builder
		cells := line.between(promptWidth, math.MaxInt).cells
		for i, c := range cells {
			// Claude draws its own cursor, in reverse, over a placeholder's first letter.
			underCursor := c.reverse && i+1 < len(cells) && cells[i+1].dim
			if !c.dim && !underCursor {
				row.WriteString(c.text)
			}
		}
		rows = append(rows, row.String())
	}
	return strings.TrimSpace(strings.Join(rows, "\n"))
}
