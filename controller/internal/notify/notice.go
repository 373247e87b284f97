package notify

import (
	"encoding/json"
	"fmt"
	"net/url"
	"path"
	"strings"
	"time"
	"unicode"

	"github.com/agentdeck/agentdeck/internal/api"
)

const (
	// maxPayload leaves room within the single 4,096-byte record of a push.
	maxPayload    = 3000
	maxTitleRunes = 120
	maxBodyRunes  = 240
)

// notice is one push, in a wording for devices without Details and one for those with it.
type notice struct {
	plain, detailed api.Push
	// session, state and words say what must still be true for the push to be worth sending.
	session string
	state   api.State
	words   string
	urgent  bool
	expires time.Time
}

// describe words an event. The plain wording gives the agent and folder, never the session's name,
// which can be the first prompt or a title that the agent wrote.
func describe(session api.Session, happened event) *notice {
	verb, body, detail := "finished", "Ready for your next message.", session.Preview
	switch happened {
	case needsYou:
		verb, body, detail = "needs you", "Waiting for your answer.", ""
		if session.Prompt != nil {
			detail = session.Prompt.Question + " " + session.Prompt.Detail
		} else if words(session) == heldByDraft {
			body = "A message is waiting behind text in the agent's input box."
		}
	case exited:
		verb, body, detail = "exited", "The session has ended.", ""
		if session.Exit != nil && session.Exit.Status != nil && *session.Exit.Status != 0 {
			body = fmt.Sprintf("The session ended with status %d.", *session.Exit.Status)
		}
	default:
	}
	who := session.Agent
	if session.Cwd != "" {
		who += " in " + clip(path.Base(session.Cwd), 40)
	}
	plain := api.Push{Title: who + " " + verb, Body: body, Path: "/s/" + url.PathEscape(session.ID), Tag: "session-" + session.ID}
	detailed := plain
	if name := clip(session.Name, 60); name != "" {
		detailed.Title = name + " " + verb
	}
	if strings.TrimSpace(detail) != "" {
		detailed.Body = detail
	}
	return &notice{plain: plain, detailed: detailed, session: session.ID, state: session.State, words: words(session), urgent: happened == needsYou}
}

func (n *notice) payload(details bool, badge int) ([]byte, error) {
	push := n.plain
	if details {
		push = n.detailed
	}
	push.Title, push.Body, push.Badge = clip(push.Title, maxTitleRunes), clip(push.Body, maxBodyRunes), badge
	payload, err := json.Marshal(push)
	if err == nil && len(payload) > maxPayload {
		return nil, fmt.Errorf("the push has %d bytes", len(payload))
	}
	return payload, err
}

// clip puts text on one line of at most limit characters.
func clip(text string, limit int) string {
	fields := strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) })
	runes := []rune(strings.Join(fields, " "))
	if len(runes) > limit {
		return string(runes[:limit-1]) + "…"
	}
	return string(runes)
}
