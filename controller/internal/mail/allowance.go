package mail

import (
	"slices"
	"time"

	"go.etcd.io/bbolt"

	"github.com/agentdeck/agentdeck/internal/api"
	"github.com/agentdeck/agentdeck/internal/store"
)

// sentTable has, by sender, the times of its latest messages.
const sentTable store.Table[[]time.Time] = "mail-sent"

// Spend counts a message that goes by another way, such as one that is typed, against the same allowance.
func (o *Office) Spend(sender string) error {
	var ownerWroteAt time.Time
	if s := o.options.Sessions.Get(sender); s != nil {
		ownerWroteAt = s.OwnerWroteAt()
	}
	return o.options.DB.Update(func(tx *bbolt.Tx) error { return spend(tx, sender, time.Now().UTC(), ownerWroteAt) })
}

// spend counts a message against its sender. A rate alone would let two slow agents answer each other for ever,
// so there is also a total that only the owner renews.
func spend(tx *bbolt.Tx, sender string, now, ownerWroteAt time.Time) error {
	sent, _, err := sentTable.Get(tx, sender)
	if err != nil {
		return err
	}
	allAfter := func(count int, start time.Time) bool { return len(sent) >= count && sent[len(sent)-count].After(start) }
	switch {
	case allAfter(api.MaxMailUnattended, ownerWroteAt):
		return api.Errorf(api.CodeThrottled, "This session has sent %d messages since the owner last wrote to it. Stop, and tell the owner.", api.MaxMailUnattended)
	case allAfter(api.MaxMailPerMinute, now.Add(-time.Minute)):
		return api.Errorf(api.CodeThrottled, "A session can send at most %d messages a minute, so this one was not sent.", api.MaxMailPerMinute)
	}
	sent = append(sent, now)
	return sentTable.Put(tx, sender, slices.Delete(sent, 0, max(0, len(sent)-api.MaxMailUnattended)))
}

// forgetDeletedSenders is left for the daemon's start, since a count is small.
func (o *Office) forgetDeletedSenders() error {
	return o.options.DB.Update(func(tx *bbolt.Tx) error {
		return sentTable.Each(tx, "", func(sender string, _ []time.Time) error {
			if o.options.Sessions.Get(sender) != nil {
				return nil
			}
			return sentTable.Delete(tx, sender)
		})
	})
}
