package catalog

import (
	"bytes"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/tailscale/hujson"
	encoding "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/agentdeck/agentdeck/internal/api"
)

// document is one file being read. Only its first mistake is kept, since the rest often follow from it.
// A mistake reaches the browser, so it repeats no value but an id.
type document struct {
	name    string
	source  []byte
	agents  []string
	mistake *api.Mistake
}

var (
	syntaxError = regexp.MustCompile(`(?s)^hujson: line (\d+), column (\d+): (.*)$`)
	validID     = regexp.MustCompile(`^[\pL\pN][\pL\pM\pN_.@-]*$`)
)

// parse reads JSON as people write it: comments, trailing commas and a byte order mark are fine.
func parse[T any](name string, raw []byte, agents []string, entry func(*object) T) ([]T, *api.Mistake) {
	source, _, _ := transform.Bytes(encoding.BOMOverride(encoding.UTF8.NewDecoder()), raw) // bad bytes become U+FFFD
	d := &document{name: name, source: source, agents: agents}
	if bad := bytes.IndexAny(source, "\x00\ufffd"); bad >= 0 {
		d.refuseAt(bad, "this is not UTF-8 text; save the file as UTF-8")
		return nil, d.mistake
	}
	if len(bytes.TrimSpace(source)) == 0 {
		// More often a save that failed than a wish to drop every entry.
		d.refuseAt(0, "the file is empty; write [] for no entries, or delete it")
		return nil, d.mistake
	}
	// A comment on the last line must be ended.
	root, err := hujson.Parse(append(slices.Clip(source), '\n'))
	if err != nil {
		return nil, d.explainSyntax(err)
	}
	entries := readList(d, &root, "the file", entry)
	if d.mistake != nil {
		return nil, d.mistake
	}
	return entries, nil
}

func (d *document) explainSyntax(err error) *api.Mistake {
	match := syntaxError.FindStringSubmatch(err.Error())
	if match == nil {
		return &api.Mistake{File: d.name, Line: 1, Cause: "this is not valid JSON"}
	}
	line, _ := strconv.Atoi(match[1])
	cause := match[3]
	switch {
	case strings.Contains(cause, "unexpected EOF"):
		cause = "the file ends too soon; a bracket or a quote is not closed"
	case strings.HasPrefix(cause, "invalid literal"):
		cause = fmt.Sprintf(`the value at column %s is not valid JSON; put text in straight double quotes, on one line, and write \ as \\`, match[2])
	default:
		cause += " at column " + match[2]
	}
	return &api.Mistake{File: d.name, Line: min(line, d.lineAt(len(bytes.TrimRight(d.source, " \t\r\n")))), Cause: cause}
}

func (d *document) lineAt(offset int) int { return 1 + bytes.Count(d.source[:offset], []byte("\n")) }

func (d *document) refuseAt(offset int, format string, args ...any) {
	if d.mistake == nil {
		d.mistake = &api.Mistake{File: d.name, Line: d.lineAt(offset), Cause: fmt.Sprintf(format, args...)}
	}
}

// readList reads a list of objects that each have an id of their own.
func readList[T any](d *document, value *hujson.Value, what string, entry func(*object) T) (entries []T) {
	if value == nil {
		return nil
	}
	list, ok := value.Value.(*hujson.Array)
	if !ok {
		d.refuseAt(value.StartOffset, "%s must be a list, as in [{…}, {…}]", what)
		return nil
	}
	ids := map[string]int{}
	for _, element := range list.Elements {
		members, ok := element.Value.(*hujson.Object)
		if !ok {
			d.refuseAt(element.StartOffset, `each entry of %s must be an object, as in {"id": …}`, what)
			return nil
		}
		entries = append(entries, entry(&object{document: d, start: element.StartOffset, members: members.Members, ids: ids}))
	}
	return entries
}

// object is one entry. Its methods return a zero value for a field that is absent, null or wrong.
type object struct {
	*document
	start   int
	members []hujson.ObjectMember
	// ids has the line of each id in the same list, and fields the names that have been asked for.
	ids    map[string]int
	fields []string
}

func nameOf(member hujson.ObjectMember) string { return member.Name.Value.(hujson.Literal).String() }

func (o *object) find(field string) *hujson.Value {
	i := slices.IndexFunc(o.members, func(member hujson.ObjectMember) bool { return nameOf(member) == field })
	if i < 0 || o.members[i].Value.Value.Kind() == 'n' {
		return nil
	}
	return &o.members[i].Value
}

func (o *object) take(field string) *hujson.Value {
	o.fields = append(o.fields, field)
	return o.find(field)
}

// refuse blames a field's line, or the entry's if the field is missing.
func (o *object) refuse(field, format string, args ...any) {
	offset := o.start
	if value := o.find(field); value != nil {
		offset = value.StartOffset
	}
	o.refuseAt(offset, format, args...)
}

// checkFields refuses a field that was never asked for, since a misspelt one would silently change what runs.
func (o *object) checkFields() {
	var seen []string
	for _, member := range o.members {
		switch name := nameOf(member); {
		case name == "//" || strings.TrimLeft(name, "_$") == "comment":
		case slices.Contains(seen, name):
			o.refuseAt(member.Name.StartOffset, "%q is given twice", name)
		case !slices.Contains(o.fields, name):
			o.refuseAt(member.Name.StartOffset, "there is no field %.40q; the fields are %s", name, strings.Join(o.fields, ", "))
		default:
			seen = append(seen, name)
		}
	}
	if o.find("id") == nil {
		o.refuse("id", `this entry has no "id"`)
	}
}

func (o *object) stringOf(value *hujson.Value, mistake string) string {
	literal, ok := value.Value.(hujson.Literal)
	if !ok || literal.Kind() != '"' {
		o.refuseAt(value.StartOffset, "%s", mistake)
		return ""
	}
	if strings.Contains(literal.String(), "\x00") {
		o.refuseAt(value.StartOffset, `text can't hold \u0000`)
	}
	return literal.String()
}

func (o *object) text(field string) string {
	if value := o.take(field); value != nil {
		return strings.TrimSpace(o.stringOf(value, strconv.Quote(field)+" must be text in double quotes"))
	}
	return ""
}

// label is text that is shown on one line.
func (o *object) label(field string) string {
	label := strings.Join(strings.Fields(o.text(field)), " ")
	if strings.ContainsFunc(label, unicode.IsControl) {
		o.refuse(field, "%q holds a control character, such as a terminal's colour code", field)
	}
	return label
}

func (o *object) words(field string) (words []string) {
	value := o.take(field)
	if value == nil {
		return nil
	}
	mistake := strconv.Quote(field) + ` must be a list of words, each in double quotes, as in ["a", "b"]`
	list, ok := value.Value.(*hujson.Array)
	if !ok {
		o.refuseAt(value.StartOffset, "%s", mistake)
		return nil
	}
	for _, element := range list.Elements {
		words = append(words, o.stringOf(&element, mistake))
	}
	return words
}

func (o *object) id() string {
	id := o.text("id")
	switch value := o.find("id"); {
	case value == nil:
	// Counted here, because a bounded repeat of Unicode classes takes every command milliseconds to compile.
	case !validID.MatchString(id) || utf8.RuneCountInString(id) > 64:
		o.refuse("id", `"id" must be up to 64 letters, digits, dots and dashes, with no spaces`)
	case o.ids[id] != 0:
		o.refuse("id", "the id %q is used on line %d already", id, o.ids[id])
	default:
		o.ids[id] = o.lineAt(value.StartOffset)
	}
	return id
}
