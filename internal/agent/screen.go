package agent

import (
	"regexp"
	"strings"
	"unicode"

	"github.com/rivo/uniseg"
)

// Screen is a pane's text.
type Screen struct {
	// Lines has no blank lines at its end.
	Lines Lines
	// Width is the pane's, or for a saved capture that of its longest line.
	Width int
	// Styled is true when the capture has colours.
	Styled bool
	// Cursor is nil for a saved capture.
	Cursor *Cursor
}

// Cursor is the terminal's cursor.
type Cursor struct {
	X, Y    int
	Visible bool
}

// Line is one row, without trailing spaces.
type Line struct {
	Text  string
	cells []cell
}

type cell struct {
	text   string
	column int
	style
}

type style struct {
	colour       string
	dim, reverse bool
}

var escape = regexp.MustCompile(`\x1b(?:\[([0-9;:]*)m|\[[0-?]*[ -/]*[@-~]|\][^\a\x1b]*(?:\a|\x1b\\))`)

// ParseScreen reads the output of tmux capture-pane, with or without -e.
func ParseScreen(capture string) *Screen {
	screen := &Screen{}
	var pen style
	for row := range strings.SplitSeq(strings.TrimPrefix(capture, "\ufeff"), "\n") {
		var cells []cell
		column := 0
		write := func(text string) {
			for state := -1; text != ""; {
				next := cell{column: column, style: pen}
				var width int
				next.text, text, width, state = uniseg.FirstGraphemeClusterInString(text, state)
				if next.text[0] >= ' ' {
					cells, column = append(cells, next), column+width
				}
			}
		}
		at := 0
		for _, match := range escape.FindAllStringSubmatchIndex(row, -1) {
			write(row[at:match[0]])
			if at = match[1]; match[2] >= 0 {
				pen, screen.Styled = pen.apply(row[match[2]:match[3]]), true
			}
		}
		write(row[at:])
		line := newLine(cells)
		screen.Lines, screen.Width = append(screen.Lines, line), max(screen.Width, line.Width())
	}
	screen.Lines = screen.Lines.TrimEnd()
	return screen
}

func (s style) apply(parameters string) style {
	codes := strings.Split(parameters, ";")
	for i := 0; i < len(codes); i++ {
		switch code := codes[i]; {
		case code == "" || code == "0":
			s = style{}
		case code == "2" || code == "22":
			s.dim = code == "2"
		case code == "7" || code == "27":
			s.reverse = code == "7"
		case code == "39":
			s.colour = ""
		case code == "38" || code == "48" || code == "58":
			end := i + 3
			if i+1 < len(codes) && codes[i+1] == "2" {
				end = i + 5
			}
			if end = min(end, len(codes)); code == "38" {
				s.colour = strings.Join(codes[i:end], ";")
			}
			i = end - 1
		case len(code) == 2 && (code[0] == '3' || code[0] == '9'):
			s.colour = code
		}
	}
	return s
}

func newLine(cells []cell) Line {
	for len(cells) > 0 && cells[len(cells)-1].text == " " {
		cells = cells[:len(cells)-1]
	}
	var text strings.Builder
	for _, c := range cells {
		text.WriteString(c.text)
	}
	return Line{Text: text.String(), cells: cells}
}

// Blank reports whether the line has no text.
func (l Line) Blank() bool { return len(l.cells) == 0 }

// Trimmed returns the text without its indent.
func (l Line) Trimmed() string { return strings.TrimSpace(l.Text) }

// Width returns the column after the last character.
func (l Line) Width() int {
	if l.Blank() {
		return 0
	}
	last := l.cells[len(l.cells)-1]
	return last.column + uniseg.StringWidth(last.text)
}

// Indent returns the column of the first character.
func (l Line) Indent() int { return l.firstCell().column }

// AtMargin reports whether the line starts in the first column.
func (l Line) AtMargin() bool { return !l.Blank() && l.Indent() == 0 }

func (l Line) firstCell() cell {
	for _, c := range l.cells {
		if c.text != " " {
			return c
		}
	}
	return cell{}
}

// between returns the part of the line from one column up to another.
func (l Line) between(from, to int) Line {
	var cells []cell
	for _, c := range l.cells {
		if c.column >= from && c.column < to {
			cells = append(cells, c)
		}
	}
	return newLine(cells)
}

// Rule reports whether the line is a horizontal rule. It may have a name set into it.
func (l Line) Rule() bool {
	runes := []rune(l.Trimmed())
	return len(runes) >= 4 && strings.ContainsRune("─━▔╌", runes[0]) && runes[1] == runes[0] && runes[len(runes)-1] == runes[0]
}

// couldStart reports whether the line begins as a phrase does: with a capital, or a letter of a script that has none.
func (l Line) couldStart() bool {
	return strings.IndexFunc(l.Trimmed(), func(r rune) bool { return unicode.IsLetter(r) && !unicode.IsLower(r) }) == 0
}
