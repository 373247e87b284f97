package model

import (
	"regexp"
	"slices"
	"strings"
)

var (
	label = regexp.MustCompile(`(?m)^\[(From the )?Agent Deck `)
	// scriptLine runs from the first verb on a line to the line's end.
	scriptLine = regexp.MustCompile(`(?:^|\s)((?:say|run|run thrice|run later|write|mcp|subagent): .*|edit the file|ask me one|ask me many|show markdown|be slow|fail hard|hit the limit)$`)
)

// instruction returns what to act on: in text that Agent Deck has labelled, the last script line, and otherwise all of it.
func instruction(message string) string {
	if !label.MatchString(message) {
		return message
	}
	for _, line := range slices.Backward(strings.Split(message, "\n")) {
		if match := scriptLine.FindStringSubmatch(strings.TrimSpace(line)); match != nil && !label.MatchString(line) {
			return match[1]
		}
	}
	return message
}
