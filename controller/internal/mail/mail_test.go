package mail

import (
	"errors"
	"fmt"
	"log/slog"
	"testing"
	"time"

	"go.etcd.io/bbolt"

	"github.com/agentdeck/agentdeck/controller/internal/events"
	"github.com/agentdeck/agentdeck/controller/internal/session"
	"github.com/agentdeck/agentdeck/internal/api"
	"github.com/agentdeck/agentdeck/internal/store"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func codeOf(err error) api.Code {
	if refusal, ok := errors.AsType[*api.Error](err); ok {
		return refusal.Code
	}
	return ""
}

func newOffice(t *testing.T) *Office {
	t.Helper()
	db, err := store.Open(t.TempDir())
	must(t, err)
	t.Cleanup(func() { must(t, db.Close()) })
	db.NoSync = true
	o, err := Load(Options{Enabled: true, DB: db, Sessions: &session.Manager{}, Bus: &events.Bus{}, Log: slog.Default()})
	must(t, err)
	return o
}

func TestAThousandWaitAndAThousandAreKept(t *testing.T) {
	o := newOffice(t)
	post := func(n int) (string, error) {
		id := fmt.Sprint(n)
		_, err := o.post(letter{Mail: api.Mail{ID: id, From: id, To: "receiver", State: api.MailWaiting, CreatedAt: time.Now()}}, time.Time{})
		return id, err
	}
	var ids []string
	for n := range api.MaxWaitingMail {
		id, err := post(n)
		must(t, err)
		ids = append(ids, id)
	}
	if _, err := post(1000); codeOf(err) != api.CodeTooLarge {
		t.Fatalf("one too many gave %v", err)
	}
	if given := o.windowAfter("receiver", 0); len(given) != window || given[0].ID != "0" {
		t.Errorf("the receiver is given %d at once, from %s", len(given), given[0].ID)
	}
	must(t, o.markDelivered("receiver", ids))
	id, err := post(1000)
	must(t, err)
	must(t, o.markDelivered("receiver", []string{id}))

	o, err = Load(o.options)
	must(t, err)
	if kept := o.List(""); len(kept) != 1000 || kept[0].ID != "1" || kept[999].ID != id || kept[999].State != api.MailDelivered {
		t.Errorf("%d are kept, from %+v", len(kept), kept[0])
	}
}

func TestASlowLoopStopsUntilTheOwnerWrites(t *testing.T) {
	o, now := newOffice(t), time.Now()
	send := func(ownerWroteAt time.Time) error {
		now = now.Add(time.Hour)
		return o.options.DB.Update(func(tx *bbolt.Tx) error { return spend(tx, "sender", now, ownerWroteAt) })
	}
	for range 2 {
		ownerWroteAt := now
		for range api.MaxMailUnattended {
			must(t, send(ownerWroteAt))
		}
		if err := send(ownerWroteAt); codeOf(err) != api.CodeThrottled {
			t.Fatalf("one too many gave %v", err)
		}
	}
}
