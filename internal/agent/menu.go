package agent

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/rivo/uniseg"

	"github.com/agentdeck/agentdeck/internal/api"
)

// Menu is a list of options found on a screen.
type Menu struct {
	Options []api.Option
	// Cursor is the option under the cursor, len(Options) for a Submit row after them, or -1 for none.
	Cursor     int
	Numbered   bool
	Checkboxes bool
	SubmitRow  bool
	// Scrolls is true when there are more options than the screen shows.
	Scrolls bool
	// Start and End bound the menu's lines.
	Start, End int
}

// rowStart matches what precedes a label: a cursor or scroll mark, a number, a checkbox and a "current" tick.
var rowStart = regexp.MustCompile(`^( *)(?:([❯›>↑↓]) +)?(?:(\d{1,3})\. +)?(?:\[([ xX✔✓])\] +)?(?:[✔✓] +)?`)

// maxCursorColumn keeps an arrow inside a description from being taken for the cursor.
const maxCursorColumn = 4

// row is a line read as the first line of an option.
type row struct {
	cursor, scroll    bool
	number            int
	checkbox, checked bool
	// column is where the row starts after any cursor, and labelColumn where its words do.
	column, labelColumn int
}

func parseRow(line Line, cursors string) row {
	match := rowStart.FindStringSubmatch(line.Text)
	mark := match[2]
	r := row{
		cursor:      mark != "" && strings.Contains(cursors, mark) && len(match[1]) <= maxCursorColumn,
		scroll:      mark == "↑" || mark == "↓",
		checkbox:    match[4] != "",
		checked:     match[4] != "" && match[4] != " ",
		labelColumn: uniseg.StringWidth(match[0]),
	}
	r.number, _ = strconv.Atoi(match[3])
	r.column = r.labelColumn - uniseg.StringWidth(strings.TrimLeft(strings.TrimPrefix(match[0][len(match[1]):], mark), " "))
	return r
}

// menuReader finds a menu in lines.
type menuReader struct {
	lines Lines
	rows  []row
	width int
}

// FindMenu returns the menu around the last line that starts with one of the cursor glyphs,
// or with no cursors given, around the last numbered line. It returns nil if that is not a menu.
func FindMenu(lines Lines, cursors string, width int) *Menu {
	m := menuReader{lines: lines, width: width}
	anchor := -1
	for i, line := range lines {
		r := parseRow(line, cursors)
		if m.rows = append(m.rows, r); r.cursor || cursors == "" && r.number > 0 && r.column <= maxCursorColumn {
			anchor = i
		}
	}
	if anchor < 0 {
		return nil
	}
	var starts []int
	switch r := m.rows[anchor]; {
	case r.number > 0 || r.checkbox:
		starts = m.markedRows(anchor)
	case anchor > 0 && m.checkboxRowAbove(anchor) >= 0:
		starts = m.markedRows(m.checkboxRowAbove(anchor))
	default:
		starts = m.plainRows(anchor)
	}
	if len(starts) < 2 {
		return nil
	}
	return m.build(starts)
}

// checkboxRowAbove returns the last option of a multi-select whose Submit row is at this line, or -1.
func (m menuReader) checkboxRowAbove(submit int) int {
	for i := submit - 1; i >= 0 && !m.lines[i].Blank(); i-- {
		if m.rows[i].checkbox {
			return i
		}
	}
	return -1
}

// markedRows returns the first lines of the options around one that has a number or a checkbox.
func (m menuReader) markedRows(anchor int) []int {
	starts := []int{anchor}
	for _, step := range []int{-1, 1} {
		last := m.rows[anchor]
		for i, blanks := anchor+step, 0; i >= 0 && i < len(m.lines) && blanks < 2; i += step {
			r, line := m.rows[i], m.lines[i]
			aligned := r.column >= last.column-1 && r.column <= last.column+1
			if aligned && (last.number > 0 && r.number > 0 && r.number == last.number+step || last.number == 0 && r.checkbox) {
				starts, last, blanks = append(starts, i), r, 0
				continue
			}
			if line.Blank() {
				blanks++
				continue
			}
			// A description that the terminal itself wrapped goes on at the margin.
			overflow := i > 0 && line.AtMargin() && !r.cursor && m.lines[i-1].wrapsInto(line, m.width)
			if line.Indent() <= last.column && !line.Rule() && !overflow {
				break
			}
		}
	}
	slices.Sort(starts)
	return starts
}

// plainRows returns the options around a cursor that have only their alignment in common.
func (m menuReader) plainRows(anchor int) (starts []int) {
	column := m.rows[anchor].labelColumn
	aligned := func(i int) bool { return !m.lines[i].Blank() && m.rows[i].labelColumn == column }
	first, last := anchor, anchor
	// A description beside a label wraps at a deeper indent.
	for i := anchor - 1; i >= 0 && (aligned(i) || m.lines[i].Indent() > column); i-- {
		if aligned(i) {
			first = i
		}
	}
	for last+1 < len(m.lines) && (aligned(last+1) || m.lines[last+1].Indent() > column) {
		last++
	}
	// More aligned text past a blank line is a picker, whose entries take several lines each.
	above := len(m.lines[:first].TrimEnd()) - 1
	below := slices.IndexFunc(m.lines[last+1:], func(line Line) bool { return !line.Blank() })
	if above >= 0 && aligned(above) || below >= 0 && aligned(last+1+below) {
		return nil
	}
	for i := first; i <= last; i++ {
		if aligned(i) && (i == first || i == anchor || m.lines[i].couldStart() || !m.lines[i-1].wrapsInto(m.lines[i], m.width)) {
			starts = append(starts, i)
		}
	}
	return starts
}

func (m menuReader) build(starts []int) *Menu {
	first, last := m.rows[starts[0]], starts[len(starts)-1]
	menu := &Menu{Cursor: -1, Numbered: first.number > 0, Checkboxes: first.checkbox, Start: starts[0], End: last + 1}
	for menu.End < len(m.lines) && m.lines[menu.End].Indent() >= m.rows[last].labelColumn {
		menu.End++
	}
	bodies := make([]Lines, len(starts))
	for n, start := range starts {
		end := menu.End
		if n+1 < len(starts) {
			end = starts[n+1]
		}
		bodies[n] = Lines{m.lines[start].between(m.rows[start].labelColumn, m.width+1)}
		for _, line := range m.lines[start+1 : end] {
			if !line.Blank() && !line.Rule() {
				bodies[n] = append(bodies[n], line)
			}
		}
		if m.rows[start].cursor {
			menu.Cursor = n
		}
		menu.Scrolls = menu.Scrolls || m.rows[start].scroll
	}
	menu.Options = readOptions(bodies, m.width)
	for n, start := range starts {
		menu.Options[n].Checked = m.rows[start].checked
	}
	menu.Scrolls = menu.Scrolls || first.number > 1
	if menu.End < len(m.lines) {
		switch next := m.rows[menu.End]; {
		case m.lines[menu.End].Trimmed() == "↓":
			menu.Scrolls, menu.End = true, menu.End+1
		case menu.Checkboxes && !m.lines[menu.End].Blank() && next.labelColumn > m.rows[last].column:
			if menu.SubmitRow, menu.End = true, menu.End+1; next.cursor {
				menu.Cursor = len(starts)
			}
		}
	}
	return menu
}
