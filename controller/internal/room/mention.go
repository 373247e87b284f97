package room

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// everyone is the name that stands for all the members.
const everyone = "all"

// fold makes spellings of a name compare equal: in any case, composed or not, and in full-width letters.
func fold(text string) string { return norm.NFKC.String(strings.ToLower(norm.NFKC.String(text))) }

// code matches fenced and inline code, where an @ is a decorator or a quotation.
var code = regexp.MustCompile("(?s)```.*?(?:```|$)|``[^\n]*?``|`[^`\n]+`")

// mentions returns those of the names that text mentions, in the order of first mention. @all adds the rest.
func mentions(text string, names []string) (found []string) {
	candidates := append(slices.Clone(names), everyone)
	for i, name := range candidates {
		candidates[i] = fold(name)
	}
	text = fold(code.ReplaceAllString(text, " "))
	// start is where the last mention ended, so that its name isn't taken for the start of an address in "@a/@b".
	for start, at := 0, 0; at < len(text); at++ {
		if text[at] != '@' || endsInAddress(text[start:at], start > 0) {
			continue
		}
		best := longestName(text[at+1:], candidates)
		if best < 0 {
			continue
		}
		at += len(candidates[best])
		start = at + 1
		for i, name := range names {
			if (i == best || best == len(names)) && !slices.Contains(found, name) {
				found = append(found, name)
			}
		}
	}
	return found
}

// endsInAddress reports whether an @ after this text belongs to an email address or a URL, or is escaped.
func endsInAddress(before string, afterMention bool) bool {
	if afterMention && (before == "/" || before == "+") {
		return false
	}
	last, _ := utf8.DecodeLastRuneInString(before)
	return inWord(last) || strings.ContainsRune(`.%+-/\`, last)
}

// longestName returns the index of the longest of the names that text starts with as a whole word, or -1.
func longestName(text string, names []string) int {
	best := -1
	for i, name := range names {
		if rest, ok := strings.CutPrefix(text, name); ok && endsWord(name, rest) && (best < 0 || len(name) > len(names[best])) {
			best = i
		}
	}
	return best
}

func endsWord(name, rest string) bool {
	last, _ := utf8.DecodeLastRuneInString(name)
	next, size := utf8.DecodeRuneInString(rest)
	if strings.ContainsRune(".-/", next) {
		// A domain, a longer name or a package goes on.
		after, _ := utf8.DecodeRuneInString(rest[size:])
		return !inWord(after)
	}
	return !inWord(next) || unspaced(last) && !unicode.IsMark(next)
}

// inWord is true for what continues a word in a script that puts spaces between words.
func inWord(r rune) bool {
	isVariant := unicode.Is(unicode.Variation_Selector, r) // it follows an emoji
	return (r == '_' || unicode.In(r, unicode.L, unicode.N, unicode.M)) && !unspaced(r) && !isVariant
}

// unspaced is true for scripts in which a name is followed directly by a particle or the next word.
func unspaced(r rune) bool {
	return r == 'ー' || unicode.In(r, unicode.Han, unicode.Hangul, unicode.Hiragana, unicode.Katakana, unicode.Thai)
}
