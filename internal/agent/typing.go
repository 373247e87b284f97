package agent

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// Input is a message on its way to an agent. Text has been through Clean.
type Input struct {
	Text string
	// Files are absolute paths.
	Files []string
	// Relayed is true when the text may hold other words than the owner's.
	Relayed bool
}

// Typing is how a message is entered.
type Typing struct {
	// Keys put the message in the input box.
	Keys string
	// Text is what the box and the log will then hold.
	Text string
	// Receipt is false when the log will show no trace of it.
	Receipt bool
}

// Clean removes what a terminal would take for keys, such as the escape that ends a paste.
func Clean(text string) string {
	text = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(strings.ToValidUTF8(text, "\ufffd"))
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' {
			return -1
		}
		return r
	}, text)
}

// Quote marks every line of an agent's words, so that none can pass for a heading and put words in the user's mouth.
func Quote(text string) string {
	return "> " + strings.NewReplacer("\n", "\n> ", "\u2028", "\n> ", "\u2029", "\n> ").Replace(text)
}

// Paste wraps text as a bracketed paste, in which a newline is not Enter.
func Paste(text string) string { return "\x1b[200~" + text + "\x1b[201~" }

// PasteInPieces pastes a line or 500 characters at a time, which no CLI abbreviates.
func PasteInPieces(text string) string {
	var keys strings.Builder
	for line := range strings.Lines(text) {
		for piece := range slices.Chunk([]rune(line), 500) {
			keys.WriteString(Paste(string(piece)))
		}
	}
	return keys.String()
}

var slashCommand = regexp.MustCompile(`^/[\pL][\pL\d_:.-]*(\s|$)`)

// IsSlashCommand tells "/compact" from "/usr/bin/env is missing".
func IsSlashCommand(text string) bool { return slashCommand.MatchString(text) }

var imageMarker = regexp.MustCompile(`\[Image #\d+\]`)

// Gist reduces text to what survives an agent's input box: CLIs rewrap, expand tabs, and drop invisible characters.
func Gist(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) || unicode.In(r, unicode.C, unicode.M) {
			return -1
		}
		return r
	}, norm.NFC.String(imageMarker.ReplaceAllString(text, "")))
}

// placeholder is how an input box abbreviates a long paste or an image.
var placeholder = regexp.MustCompile(`\[[^\[\]]*\]`)

// Shows reports whether an input box that reads draft could be holding text, and nothing else.
// The box may have scrolled, and a terminal may have mangled emoji, so only letters and digits are compared.
func Shows(draft, text string) bool {
	letters := func(s string) string {
		return strings.Map(func(r rune) rune {
			if unicode.IsLetter(r) || unicode.IsDigit(r) {
				return r
			}
			return -1
		}, norm.NFC.String(s))
	}
	whole := letters(text)
	for _, piece := range placeholder.Split(draft, -1) {
		if !strings.Contains(whole, letters(piece)) {
			return false
		}
	}
	return draft != ""
}
