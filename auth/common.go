package auth

import (
	"slices"
	"strings"
	"unicode"

	// Only the lists: the library's matchers are built at start-up, which would slow every command.
	"github.com/trustelem/zxcvbn/frequency"
)

const (
	// maxTailRunes is the most digits and punctuation that count as a mere decoration, as in "dragon2024!".
	maxTailRunes = 6
	// maxTrivialRunes is the longest unit that is weak however often it is repeated.
	maxTrivialRunes = 4
)

// isCommonPassword knows leaked passwords, words and names, and the usual ways of stretching one to the minimum length.
func isCommonPassword(password string) bool {
	runes := []rune(strings.ToLower(password))
	for tail := 0; tail <= maxTailRunes && tail < len(runes); tail++ {
		stem := runes[:len(runes)-tail]
		unit := repeatedUnit(stem)
		if isListed(string(unit)) || isKeyboardRun(string(stem)) || len(unit) <= maxTrivialRunes {
			return true
		}
		if unicode.IsLetter(stem[len(stem)-1]) {
			break
		}
	}
	return false
}

func isListed(word string) bool {
	plain := strings.NewReplacer("@", "a", "4", "a", "3", "e", "1", "i", "0", "o", "$", "s", " ", "", "-", "", "_", "").Replace(word)
	// All the lists, because a leaked password that is also a word or a name is in only one of them.
	for _, list := range frequency.FrequencyLists {
		if slices.Contains(list, word) || slices.Contains(list, plain) {
			return true
		}
	}
	return plain == "agentdeck"
}

func isKeyboardRun(text string) bool {
	backwards := []rune(text)
	slices.Reverse(backwards)
	return slices.ContainsFunc([]string{
		"012345678901234567890",
		"abcdefghijklmnopqrstuvwxyz",
		"1234567890qwertyuiopasdfghjklzxcvbnm",
		"1qaz2wsx3edc4rfv5tgb6yhn7ujm",
		"1q2w3e4r5t6y7u8i9o0p",
	}, func(run string) bool { return strings.Contains(run, text) || strings.Contains(run, string(backwards)) })
}

// repeatedUnit returns the shortest start of text that makes the whole of it when repeated twice or more, else text.
func repeatedUnit(text []rune) []rune {
	for size := 1; size <= len(text)/2; size++ {
		if slices.Equal(text[size:], text[:len(text)-size]) {
			return text[:size]
		}
	}
	return text
}
