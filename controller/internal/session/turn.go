package session

import (
	"context"
	"strings"
	"time"

	"github.com/agentdeck/agentdeck/controller/internal/events"
	"github.com/agentdeck/agentdeck/internal/agent"
	"github.com/agentdeck/agentdeck/internal/api"
)

// How long an agent must stay idle for a turn to count as over, where its log doesn't mark the end.
const (
	answeredRest   = 3 * time.Second
	unansweredRest = 10 * time.Second
)

// correctionWindow is how soon after an interruption the owner's words count as part of the same turn, as a refusal's reason does.
const correctionWindow = 15 * time.Second

// Outcome is how a turn ended.
type Outcome int

// The outcomes of a turn.
const (
	// Answered is a turn that ran to its end. The answer may still be empty.
	Answered Outcome = iota + 1
	// Failed is an API error, a usage limit, or a message that the agent wouldn't take.
	Failed
	// Interrupted is Escape or a refused approval that the owner didn't follow up, or a message that was withdrawn before it was typed.
	Interrupted
	// Lost is a session that ended or was deleted first, or a message that never showed up in the log.
	Lost
)

// Turn is what came of a delivery.
type Turn struct {
	Outcome Outcome
	// Answer is what the agent said after its last tool, or else the last thing that it said.
	Answer string
	// Problem is a sentence, for any outcome but Answered.
	Problem string
}

// AwaitTurn blocks until the turn that a delivery began is over, and fails only when ctx ends or the database does.
// It goes by the log, so it gives the same answer after a restart, however many turns have followed.
func (m *Manager) AwaitTurn(ctx context.Context, session, delivery string) (Turn, error) {
	changes := m.options.Bus.Subscribe()
	defer changes.Close()
	var reader turnReader
	for {
		s := m.Get(session)
		if s == nil {
			return Turn{Outcome: Lost, Problem: "The session was deleted."}, nil
		}
		turn, settling, err := reader.advance(ctx, s, delivery)
		if err != nil || turn.Outcome != 0 {
			return turn, err
		}
		// The mark of the end can reach the log after the last change that is announced.
		var again <-chan time.Time
		if settling {
			again = time.After(fastTick)
		}
		if err := changes.Await(ctx, events.Topic(session), again); err != nil {
			return Turn{}, err
		}
	}
}

// turnReader follows one turn through the log.
type turnReader struct {
	at Position
	// awaited is the fingerprint of the delivery's own record, until that has been passed.
	awaited string
	said    []string
	// toolSince is true when a tool has ended since the last of said.
	toolSince bool
	// background is true while the agent is waiting for subagents, which will wake it again.
	background bool
	// abort is the record of an interruption that the owner has not followed up.
	abort     *agent.Record
	idleSince time.Time
	ended     Turn
}

// advance returns the zero Turn while it goes on. settling says that time alone may end it.
func (r *turnReader) advance(ctx context.Context, s *Session, id string) (turn Turn, settling bool, err error) {
	// The view is taken before the log is read, so that an agent seen at rest has nothing more to write.
	s.mu.Lock()
	view, present := s.View(), s.record.LogPath
	found, err := s.findLocked(id)
	var d delivery
	if found != nil {
		d = *found
	}
	restarted := s.record.ResumedAt.After(d.TypedAt)
	s.mu.Unlock()
	switch {
	case err != nil:
		return turn, false, err
	case found == nil:
		return Turn{Outcome: Lost, Problem: "The session has no record of the message."}, false, nil
	case d.Receipt.Log == "":
		return undelivered(d, view), false, nil
	case view.Outage != nil:
		return turn, false, nil
	case r.at.Log == "":
		r.at, r.awaited = d.Receipt.Position, d.Receipt.Fingerprint
	}
	before := r.at
	if r.at, err = s.scan(ctx, r.at, r.note); err != nil {
		if unreachable(err) || ctx.Err() != nil {
			return turn, true, ctx.Err()
		}
		return r.end(Lost, "The agent's log can't be read."), false, nil
	}
	idle := view.State == api.StateIdle && !r.background
	if !idle || r.at != before || r.idleSince.IsZero() {
		r.idleSince = time.Now()
	}
	rested, answered := time.Since(r.idleSince), len(r.said) > 0 && !r.toolSince
	switch {
	case r.ended.Outcome != 0:
		return r.ended, false, nil
	case r.abort != nil && (rested >= answeredRest || view.Exit != nil || restarted || present != r.at.Log):
		return r.end(Interrupted, interrupted), false, nil
	case view.Exit != nil || restarted:
		return r.end(Lost, "The session ended before the agent had finished."), false, nil
	case answered && (rested >= answeredRest || present != r.at.Log):
		return r.end(Answered, ""), false, nil
	case rested >= unansweredRest || present != r.at.Log:
		return r.end(Interrupted, "The agent stopped without an answer."), false, nil
	}
	return turn, idle, nil
}

// undelivered returns what has become of a message that is not in the log, or the zero Turn while it is on its way.
func undelivered(d delivery, view api.Session) Turn {
	switch {
	case d.State == api.DeliveryCancelled:
		return Turn{Outcome: Interrupted, Problem: "The message was withdrawn before it was typed."}
	case d.State == api.DeliveryUnconfirmed, d.State == api.DeliveryFailed && view.Exit != nil:
		return Turn{Outcome: Lost, Problem: d.Reason}
	case d.State == api.DeliveryFailed:
		return Turn{Outcome: Failed, Problem: d.Reason}
	}
	return Turn{}
}

func (r *turnReader) note(record agent.Record) {
	message := record.Message
	if r.ended.Outcome != 0 || r.awaited != "" {
		if message != nil && fingerprint(*message) == r.awaited {
			r.awaited = ""
		}
		return
	}
	if r.abort != nil {
		r.noteAfterAbort(record)
		return
	}
	r.toolSince = r.toolSince || record.ToolEnded
	switch {
	case message == nil:
	case message.Role == api.RoleError:
		r.end(Failed, message.Text)
		return
	case message.Role == api.RoleAssistant:
		if r.toolSince || r.background {
			r.said = nil
		}
		r.said, r.toolSince, r.background = append(r.said, message.Text), false, false
	case len(r.said) > 0 && !record.JoinsTurn && !r.background:
		// The next turn has begun, in a log that didn't mark the end of this one.
		r.end(Answered, "")
		return
	}
	switch record.Turn {
	case agent.TurnDone:
		r.end(Answered, "")
	case agent.TurnAborted:
		r.abort = &record
	case agent.TurnPaused:
		r.background = true
	}
}

const interrupted = "The agent's turn was interrupted, or something that it asked for was refused."

func (r *turnReader) noteAfterAbort(record agent.Record) {
	switch message := record.Message; {
	case message == nil || message.Role == api.RoleAssistant:
	case message.Role == api.RoleUser && !isLabelled(message.Text) && record.Time.Sub(r.abort.Time) <= correctionWindow:
		r.abort, r.said = nil, nil
	default:
		r.end(Interrupted, interrupted)
	}
}

func (r *turnReader) end(outcome Outcome, problem string) Turn {
	r.ended = Turn{Outcome: outcome, Answer: strings.TrimSpace(strings.Join(r.said, "\n\n")), Problem: problem}
	return r.ended
}
