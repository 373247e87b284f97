package history

import (
	"bytes"
	"context"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/agentdeck/agentdeck/internal/api"
	"github.com/agentdeck/agentdeck/transcript"
)

const (
	maxQueryBytes = 500
	// An excerpt has this many characters before the match, and this many in all.
	excerptLead, excerptRunes = 30, 160
)

// query is the words that must all be there, in lower case.
type query struct {
	words []string
	// needle is a piece of one word that JSON spells as it is, so that a line without it needn't be decoded.
	needle []byte
}

func parseQuery(text string) (q query, err error) {
	if len(text) > maxQueryBytes {
		return q, api.Errorf(api.CodeBadRequest, "A search can have at most %d bytes.", maxQueryBytes)
	}
	q.words = strings.Fields(fold(text))
	unfit := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) || r >= utf8.RuneSelf && unicode.SimpleFold(r) != r
	}
	for _, piece := range strings.FieldsFunc(fold(text), unfit) {
		if len(piece) > len(q.needle) {
			q.needle = []byte(piece)
		}
	}
	return q, nil
}

// fold makes case not matter, nor the way that macOS spells Hangul in a folder's name.
func fold(text string) string { return strings.ToLower(norm.NFC.String(text)) }

func (q query) empty() bool { return len(q.words) == 0 }

func (q query) fits(text string) bool {
	text = fold(text)
	return !slices.ContainsFunc(q.words, func(word string) bool { return !strings.Contains(text, word) })
}

// mayBeIn reports whether a line of JSON could hold the words. scratch is reused from line to line.
func (q query) mayBeIn(line []byte, scratch *[]byte) bool {
	lower := slices.Grow((*scratch)[:0], len(line))[:len(line)]
	*scratch = lower
	for i, c := range line {
		lower[i] = lowerASCII[c]
	}
	if bytes.Contains(lower, q.needle) {
		return true
	}
	// Some writers escape whatever isn't ASCII.
	return slices.ContainsFunc(q.needle, func(c byte) bool { return c >= utf8.RuneSelf }) && bytes.Contains(line, []byte(`\u`))
}

var lowerASCII = func() (table [256]byte) {
	for c := range table {
		if table[c] = byte(c); 'A' <= c && c <= 'Z' {
			table[c] += 'a' - 'A'
		}
	}
	return table
}()

// search returns the words around the first message that fits, or "". Tools' output and the like are not searched.
func (e *entry) search(ctx context.Context, wanted query) (excerpt string) {
	source, err := e.source(ctx)
	if err != nil || source == nil {
		return ""
	}
	ctx, found := context.WithCancel(ctx)
	defer found()
	var scratch []byte
	// A log that breaks off has been searched as far as it goes.
	_, _ = transcript.Scan(cancellable{ctx, source}, 0, func(line []byte) {
		if excerpt != "" || !wanted.mayBeIn(line, &scratch) {
			return
		}
		if message := e.historian.Decode(line).Message; message != nil && wanted.fits(message.Text) {
			excerpt = wanted.excerpt(message.Text)
			found()
		}
	})
	return excerpt
}

func (q query) excerpt(text string) string {
	text = norm.NFC.String(text)
	// Lower case has as many characters, though not always as many bytes.
	lower := strings.ToLower(text)
	skipped := utf8.RuneCountInString(lower[:max(0, strings.Index(lower, q.words[0]))]) - excerptLead
	if skipped <= 0 {
		return oneLine(text, excerptRunes)
	}
	for ; skipped > 0; skipped-- {
		_, size := utf8.DecodeRuneInString(text)
		text = text[size:]
	}
	return "…" + oneLine(text, excerptRunes)
}

// cancellable is a source that fails once its context has ended.
type cancellable struct {
	ctx context.Context //nolint:containedctx // ReadAt has no other way to get it
	transcript.Source
}

func (c cancellable) ReadAt(p []byte, offset int64) (int, error) {
	if err := c.ctx.Err(); err != nil {
		return 0, err
	}
	return c.Source.ReadAt(p, offset)
}
