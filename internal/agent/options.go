package agent

import (
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/agentdeck/agentdeck/internal/api"
)

var (
	refusal = regexp.MustCompile(`^(No|Deny|Reject|Decline)($|[,.])`)
	// keyHint is a line such as "shift+tab to approve", which is never part of a label.
	keyHint = regexp.MustCompile(`^\s*(ctrl|shift|alt)\+\S+ to `)
)

// readOptions splits the lines of each option into its label and its description.
func readOptions(bodies []Lines, width int) []api.Option {
	labels, descriptions := make([]Lines, len(bodies)), make([]Lines, len(bodies))
	if column := descriptionColumn(bodies); column > 0 {
		for n, body := range bodies {
			for _, line := range body {
				labels[n] = append(labels[n], line.between(0, column))
				descriptions[n] = append(descriptions[n], line.between(column, math.MaxInt))
			}
		}
	} else {
		for n, body := range bodies {
			length := labelLength(body, width)
			labels[n], descriptions[n] = body[:length], body[length:]
		}
		guessDescriptions(labels, descriptions)
	}
	options := make([]api.Option, len(bodies))
	for n := range options {
		// A tick marks the current choice, and is not one of its words.
		words := slices.DeleteFunc(strings.Fields(labels[n].Unwrap(width)), func(word string) bool { return word == "✔" })
		label := strings.Join(words, " ")
		options[n] = api.Option{Label: label, Description: descriptions[n].Unwrap(width), Deny: refusal.MatchString(label)}
	}
	return options
}

// descriptionColumn returns where descriptions start if they stand beside their labels, and otherwise 0.
func descriptionColumn(bodies []Lines) (column int) {
	votes := map[int]int{}
	for _, body := range bodies {
		cells := body[0].cells
		for i := 2; i < len(cells); i++ {
			if cells[i].text != " " && cells[i-1].text == " " && cells[i-2].text == " " {
				votes[cells[i].column]++
			}
		}
	}
	for candidate, count := range votes {
		if count > votes[column] || count == votes[column] && candidate < column {
			column = candidate
		}
	}
	crossesGutter := func(line Line) bool { return line.between(column-2, column).Trimmed() != "" }
	if votes[column]*2 < len(bodies) || slices.ContainsFunc(slices.Concat(bodies...), crossesGutter) {
		return 0
	}
	return column
}

// labelLength counts the lines of a wrapped label. A description has the same indent, and only its colour differs.
func labelLength(body Lines, width int) int {
	for i := 1; i < len(body); i++ {
		before, line := body[i-1], body[i]
		if !before.wrapsInto(line, width) || keyHint.MatchString(line.Text) {
			return i
		}
		end, start := before.cells[len(before.cells)-1], line.firstCell()
		if (end.colour != start.colour || end.dim != start.dim) && start.text != "·" {
			return i
		}
	}
	return len(body)
}

// guessDescriptions mends a capture without colours, where a long label seems to run on into its description.
// If other options have one, it starts at the last line that could start a phrase.
func guessDescriptions(labels, descriptions []Lines) {
	if !slices.ContainsFunc(descriptions, func(lines Lines) bool { return len(lines) > 0 }) {
		return
	}
	for n, label := range labels {
		if len(descriptions[n]) > 0 || label[0].firstCell().colour != "" {
			continue
		}
		if at := label[1:].Last(Line.couldStart); at >= 0 {
			labels[n], descriptions[n] = label[:at+1], label[at+1:]
		}
	}
}
