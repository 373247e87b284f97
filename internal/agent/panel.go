package agent

import "slices"

// WithoutSidePanel returns the screen less a panel on its right, or the screen itself if it has none.
// A panel's edge runs from the top to the bottom or to a full-width rule, which no text inside a dialog can imitate.
func (s *Screen) WithoutSidePanel() *Screen {
	// slack allows for emoji whose width tmux counts otherwise.
	const minWidth, slack = 40, 4
	if len(s.Lines) == 0 {
		return s
	}
	first := slices.IndexFunc(s.Lines[0].cells, func(c cell) bool { return c.text == "│" && c.column >= minWidth })
	if first < 0 {
		return s
	}
	left := *s
	left.Width, left.Lines = s.Lines[0].cells[first].column, slices.Clone(s.Lines)
	for i, line := range s.Lines {
		edge := -1
		for _, c := range line.between(left.Width-slack, left.Width+slack+1).cells {
			if c.text == "│" {
				edge = c.column
			}
		}
		if edge >= 0 {
			left.Lines[i] = line.between(0, edge)
		} else if line.AtMargin() && line.Rule() {
			// What follows has the whole width.
			left.Width = s.Width
			break
		} else {
			return s
		}
	}
	left.Lines = left.Lines.TrimEnd()
	return &left
}
