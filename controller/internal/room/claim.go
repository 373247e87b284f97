package room

import (
	"regexp"

	"github.com/agentdeck/agentdeck/internal/api"
)

// claimMark allows for the emphasis that models put around it.
var claimMark = regexp.MustCompile("(?i)^[*_`\\s]*\\[claim\\]")

func isClaim(text string) bool { return claimMark.MatchString(text) }

// offer turns a message for several members into an offer to each, unless one of them has had it as it was.
func offer(m *message) {
	started := func(d *delivery) bool { return d.ID != "" }
	var waiting []*delivery
	for i := range m.Deliveries {
		if d := &m.Deliveries[i]; d.State == api.RoomWaiting {
			waiting = append(waiting, d)
		}
	}
	if len(waiting) > 1 && !m.has(started) {
		for _, d := range waiting {
			d.Step = api.StepOffer
		}
	}
}

func (m *message) work() *delivery {
	for i := range m.Deliveries {
		if m.Deliveries[i].Step == api.StepWork {
			return &m.Deliveries[i]
		}
	}
	return nil
}

// claim gives the work to the first member that asks. Transactions run one at a time, so there is exactly one.
func (l *ledger) claim(m *message, claimant *member) api.ClaimOutcome {
	if work := m.work(); work != nil && work.Session == claimant.Session {
		return api.ClaimWon
	} else if work != nil {
		return api.ClaimLost
	}
	next := func(name, session string, step api.RoomStep) delivery {
		return delivery{RoomDelivery: api.RoomDelivery{Member: name, Session: session, Step: step, State: api.RoomWaiting}}
	}
	steps := []delivery{next(claimant.Name, claimant.Session, api.StepWork)}
	for i := range m.Deliveries {
		d := &m.Deliveries[i]
		if d.Session != claimant.Session && l.memberWith(d.Session) != nil && (d.unfinished() || d.State == api.RoomDone) {
			steps = append(steps, next(d.Member, d.Session, api.StepReview))
		}
		if d.State == api.RoomWaiting {
			d.end(api.RoomSkipped, "")
		}
	}
	m.Deliveries = append(m.Deliveries, steps...)
	l.notice("%s claimed it first.", claimant.Name)
	return api.ClaimWon
}

func awaitsWork(m *message, d *delivery) bool {
	return d.Step == api.StepReview && m.work().State != api.RoomDone
}

// closeClaims ends the rounds that can go no further.
func (l *ledger) closeClaims() {
	for m, d := range l.deliveries {
		if d.State == api.RoomWaiting && awaitsWork(m, d) && !m.work().unfinished() {
			d.end(api.RoomCancelled, "The work was not finished.")
		}
	}
	for _, m := range l.open {
		passed := m.has(func(d *delivery) bool { return d.Step == api.StepOffer && d.State == api.RoomDone })
		if passed && m.work() == nil && !m.has((*delivery).unfinished) {
			l.notice("Nobody claimed it. Mention one member to give it the work.")
		}
	}
}
