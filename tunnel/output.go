package tunnel

import (
	"bytes"
	"regexp"
	"strconv"
	"strings"
	"unicode"
)

const (
	maxLineBytes   = 4096
	maxQuotedRunes = 200
)

var (
	colour    = regexp.MustCompile(`\x1b\[[0-9;?]*[A-Za-z]`)
	publicURL = regexp.MustCompile(`^(https://[a-z0-9][a-z0-9-]*-([0-9]+)\.[a-z0-9]+\.devtunnels\.ms)/?,?$`)
	tokenLike = regexp.MustCompile(`[\w+/=-]{32,}(\.[\w+/=-]+)*`)
)

type meaning int

const (
	unrecognised meaning = iota
	noise
	ready
	linkLost
	linkRestored
	fatal
)

// line is what one line of devtunnel's output says.
type line struct {
	meaning meaning
	// text is safe to show and to log.
	text string
	url  string
	// failure is set when the meaning is fatal.
	failure *failure
}

// parser reads the lines of one stream in order. devtunnel's exit codes are undocumented, so its words decide.
type parser struct {
	port int
	// carried is the last line if it meant nothing, in case a message was wrapped.
	carried string
}

func (p *parser) parse(raw string) line {
	plain := strings.Join(strings.FieldsFunc(colour.ReplaceAllString(raw, ""), func(r rune) bool { return !unicode.IsGraphic(r) || unicode.IsSpace(r) }), " ")
	l := line{text: quotable(plain), url: urlIn(plain, p.port)}
	squeezed := strings.ToLower(strings.ReplaceAll(plain, " ", ""))
	// A stack trace's frames can name any error.
	if plain == "" || strings.HasPrefix(squeezed, "clientssh:") || strings.HasPrefix(plain, "at ") || strings.HasPrefix(plain, "---") {
		p.carried = ""
		return line{meaning: noise}
	}
	l.meaning, l.failure = interpret(p.carried+squeezed, l.text)
	if p.carried = ""; l.meaning == unrecognised {
		p.carried = squeezed
	}
	return l
}

// interpret takes text in lower case with no spaces.
func interpret(squeezed, text string) (meaning, *failure) {
	says := func(phrases ...string) bool {
		for _, phrase := range phrases {
			if strings.Contains(squeezed, strings.ReplaceAll(phrase, " ", "")) {
				return true
			}
		}
		return false
	}
	switch {
	case says("ready to accept connections"):
		return ready, nil
	case says("another host for the tunnel"):
		return fatal, displacedFailure()
	case says("rate limit exceeded", "too many requests"):
		return fatal, &failure{rateLimited, "The tunnel service is limiting this account.", "It is retried every few minutes. `devtunnel limits` shows the monthly quota and when it resets."}
	case says("tunnel access token is not valid", "not authorized"):
		return fatal, &failure{transient, "The relay refused the host's token.", ""}
	case says("login required", "login token expired", "not logged in", "unauthorized tunnel", "status code: unauthorized", "request not permitted"):
		return fatal, &failure{unauthorized, "The tunnel service refused this login.", "Check that `devtunnel user show` names the account that owns the tunnel. " + loginRemedy}
	case says("tunnel not found"):
		return fatal, &failure{gone, "The tunnel no longer exists.", ""}
	case says("conflict with existing entity"):
		return fatal, &failure{conflict, "devtunnel said: " + text, ""}
	case says("relay restored"):
		return linkRestored, nil
	case says("connection lost", ". reconnecting"):
		return linkLost, nil
	}
	return unrecognised, nil
}

func displacedFailure() *failure {
	return &failure{displaced, "Another host is using this tunnel.", "Stop the other `devtunnel host`, and this one takes over within a minute. Two computers need a tunnel each."}
}

// urlIn finds the public origin of port. The inspector's address, and the form with the port after a colon, don't match.
func urlIn(text string, port int) string {
	for word := range strings.FieldsSeq(text) {
		if match := publicURL.FindStringSubmatch(word); match != nil && match[2] == strconv.Itoa(port) {
			return match[1]
		}
	}
	return ""
}

// quotable shortens text and blanks whatever could be a token.
func quotable(text string) string {
	runes := []rune(tokenLike.ReplaceAllString(text, "…"))
	return string(runes[:min(len(runes), maxQuotedRunes)])
}

// lineWriter parses what is written to it. The end of an overlong line is dropped.
type lineWriter struct {
	parser  parser
	partial []byte
	emit    func(line)
}

func (w *lineWriter) Write(data []byte) (int, error) {
	for piece := range bytes.Lines(data) {
		w.partial = append(w.partial, piece[:min(len(piece), maxLineBytes-len(w.partial))]...)
		if piece[len(piece)-1] == '\n' {
			w.flush()
		}
	}
	return len(data), nil
}

func (w *lineWriter) flush() {
	if len(w.partial) > 0 {
		w.emit(w.parser.parse(string(w.partial)))
		w.partial = w.partial[:0]
	}
}
