package room

import (
	"fmt"
	"slices"
	"strings"

	"github.com/agentdeck/agentdeck/internal/agent"
	"github.com/agentdeck/agentdeck/internal/api"
)

// A delivery's context comes from the room's last contextWindow messages.
const (
	contextWindow       = 30
	contextBytes        = 24_000
	contextMessageBytes = 6_000
)

const cutMark = "… (cut short)"

// compose returns the end of what a member is given: the context that it lacks, what is asked of it, and the message.
// carries has the numbers of the messages in it.
func (l *ledger) compose(m *message, d *delivery) (text string, carries []int64, err error) {
	parts, carries, err := l.unseen(m, l.memberWith(d.Session))
	if len(parts) > 0 {
		parts = slices.Insert(parts, 0, "Said in the room since you last looked, for context only:")
	}
	body := m.Text
	if m.Speaker != api.SpeakerOwner {
		body = clip(agent.Quote(body), api.MaxRoomMessageBytes, cutMark)
	}
	parts = append(parts, ask(m, d)+"\n"+body)
	return strings.Join(parts, "\n\n"), append(carries, m.Number), err
}

// unseen returns the newest of the messages that have not reached a member, oldest first.
func (l *ledger) unseen(current *message, to *member) (texts []string, numbers []int64, err error) {
	// One that is on its way will have its own turn, and one that was cancelled is not to be acted on.
	apart := func(d *delivery) bool {
		return d.Session == to.Session && (d.unfinished() || d.State == api.RoomCancelled)
	}
	for number, room := l.Last, contextBytes; number > max(0, l.Last-contextWindow); number-- {
		m, err := l.message(number)
		if err != nil {
			return nil, nil, err
		}
		if number == current.Number || m.Speaker == api.SpeakerDeck || m.Session == to.Session || slices.Contains(to.Seen, number) || m.has(apart) {
			continue
		}
		text := "From " + m.author() + ":\n" + clip(agent.Quote(m.Text), contextMessageBytes, cutMark)
		if room -= len(text); room < 0 {
			break
		}
		texts, numbers = append(texts, text), append(numbers, number)
	}
	slices.Reverse(texts)
	return texts, numbers, nil
}

func (m *message) author() string {
	if m.Speaker == api.SpeakerOwner {
		return "the user"
	}
	return fmt.Sprintf("the agent %q", m.From)
}

func ask(m *message, d *delivery) string {
	switch d.Step {
	case api.StepOffer:
		return "Several members are offered this, and the first to claim it gets it. Don't start on it or edit anything yet. " +
			"Answer in one line that begins with [claim] if you can do it, or with [pass]. The request, from " + m.author() + ":"
	case api.StepWork:
		return "Your claim came first, so do this now. The others will review your work. The request, from " + m.author() + ":"
	case api.StepReview:
		return fmt.Sprintf("The agent %q claimed this first and has done it. Review that work, and edit nothing. The request, from %s:", m.work().Member, m.author())
	default:
		return "The message for you, from " + m.author() + ":"
	}
}

// label says whose words a delivery brings.
func (l *ledger) label(m *message) string {
	if m.Speaker == api.SpeakerOwner {
		return fmt.Sprintf("room %q, from the user", l.Name)
	}
	return fmt.Sprintf("room %q, from %s, not from the user", l.Name, m.author())
}

// introduce tells a member who is there and how to answer. It is repeated, since an agent may forget or be cleared.
func (m *Manager) introduce(l *ledger, session string) string {
	var others []string
	canRun := false
	for _, other := range l.view().Members {
		s := m.Sessions.Get(other.Session)
		if s == nil {
			continue
		}
		switch view := s.View(); {
		case other.Session == session:
			canRun = view.Host == api.LocalHost
		case view.Host == api.LocalHost:
			others = append(others, fmt.Sprintf("%s (in %q)", other.Name, view.Cwd))
		default:
			others = append(others, fmt.Sprintf("%s (on the host %s)", other.Name, view.Host))
		}
	}
	text := fmt.Sprintf("You are %q in a group chat with %s. Your answer is posted there for you.",
		l.memberWith(session).Name, strings.Join(slices.Insert(others, 0, "the user"), ", "))
	if len(others) > 0 {
		text += " Put @ before a member's name only if it must act, since that starts a turn of its own."
	}
	if canRun {
		text += fmt.Sprintf(" You can post sooner with `%s room say TEXT`, and then your answer is not posted.", m.Program)
	}
	return text
}
