package mail

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/agentdeck/agentdeck/controller/internal/events"
	"github.com/agentdeck/agentdeck/controller/internal/session"
	"github.com/agentdeck/agentdeck/internal/agent"
	"github.com/agentdeck/agentdeck/internal/api"
)

const (
	// window is how many messages a receiver is given ahead of its receipts. Claude Code drops those past 50.
	window               = 20
	firstRetry, maxRetry = 2 * time.Second, 5 * time.Minute
	// doubtWait is how long an agent must rest without a receipt before a hand-over that a crash cut short is repeated.
	// Codex looks at its queue every 10 seconds.
	doubtWait = 25 * time.Second
)

// Waiting returns the start of the caller's undelivered mail, oldest first.
func (o *Office) Waiting(ctx context.Context, caller string) ([]api.Mail, error) {
	s, err := o.admit(caller)
	if err != nil {
		return nil, err
	}
	if letters := o.waitingFor(caller); len(letters) > 0 {
		// A receipt that has not been noticed yet would otherwise have the message read twice.
		if _, err := o.collectReceipts(ctx, s, letters[0].Since); err != nil {
			return nil, err
		}
	}
	return o.windowAfter(caller, 0), nil
}

func (o *Office) windowAfter(receiver string, order int64) []api.Mail {
	letters, mail := o.waitingFor(receiver), []api.Mail{}
	for _, l := range letters[:min(len(letters), window)] {
		if l.Order > order {
			mail = append(mail, l.Mail)
		}
	}
	return mail
}

// Next blocks until the caller has mail after an Order, and can take it. The MCP server keeps that number, and it lives
// as long as the agent's own queue does: a restarted daemon repeats nothing, and a restarted agent misses nothing.
func (o *Office) Next(ctx context.Context, caller string, after int64) ([]api.Mail, error) {
	changes := o.options.Bus.Subscribe()
	defer changes.Close()
	_, err := o.Waiting(ctx, caller)
	for err == nil {
		var s *session.Session
		if s, err = o.admit(caller); err != nil {
			break
		}
		if mail := o.windowAfter(caller, after); len(mail) > 0 && s.View().State != api.StateStarting {
			return mail, nil
		}
		err = changes.Await(ctx, events.Topic(caller), nil)
	}
	return nil, err
}

// Run watches for receipts, and hands mail to the agents that don't fetch it, until ctx ends.
func (o *Office) Run(ctx context.Context) error {
	if err := o.forgetDeletedSenders(); err != nil {
		o.options.Log.Warn("old counts of mail could not be removed", "error", err)
	}
	if !o.options.Enabled {
		return nil
	}
	changes := o.options.Bus.Subscribe()
	defer changes.Close()
	var rounds sync.WaitGroup
	defer rounds.Wait()
	for {
		o.mu.Lock()
		for _, l := range o.letters {
			if l.waits() && !o.rounds[l.To] {
				o.rounds[l.To] = true
				rounds.Go(func() { o.round(ctx, l.To, l.Since) })
			}
		}
		o.mu.Unlock()
		select {
		case <-ctx.Done():
			return nil
		case <-changes.Ready():
			changes.Take()
		}
	}
}

// round serves one receiver until none of its mail waits.
func (o *Office) round(ctx context.Context, receiver string, at session.Position) {
	changes := o.options.Bus.Subscribe()
	defer changes.Close()
	for retry := firstRetry; ; {
		var err error
		var alarm <-chan time.Time
		if s := o.options.Sessions.Get(receiver); s == nil {
			// Mail for a deleted session is dropped by any change.
			err = o.amend(func(*letter) {})
		} else if at, err = o.collectReceipts(ctx, s, at); err == nil {
			alarm, err = o.handOver(ctx, s)
		}
		if ctx.Err() != nil || o.endRound(receiver) {
			return
		}
		if err == nil {
			retry = firstRetry
			_ = changes.Await(ctx, events.Topic(receiver), alarm) // the next pass sees that ctx has ended
			continue
		}
		o.options.Log.Warn("mail could not be delivered yet", "session", receiver, "error", err)
		select {
		case <-ctx.Done():
		case <-time.After(retry):
			retry = min(2*retry, maxRetry)
		}
	}
}

func (o *Office) endRound(receiver string) bool {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.countLocked(func(l letter) bool { return l.To == receiver && l.waits() }) > 0 {
		return false
	}
	delete(o.rounds, receiver)
	return true
}

func (o *Office) collectReceipts(ctx context.Context, s *session.Session, from session.Position) (session.Position, error) {
	var ids []string
	at, err := s.ReadOn(ctx, from, func(record agent.Record) {
		if record.Mail != "" {
			ids = append(ids, record.Mail)
		}
	})
	if len(ids) > 0 {
		if err := o.markDelivered(s.ID(), ids); err != nil {
			return from, err
		}
	}
	return at, err
}

// handOver waits for the agent to be idle. Until then it may fetch the mail itself, and would then read it twice.
// The alarm, if there is one, rings when it should be called again.
func (o *Office) handOver(ctx context.Context, s *session.Session) (alarm <-chan time.Time, err error) {
	view := s.View()
	if !s.TakesMailByHand() || s.Position().Log == "" || view.State != api.StateIdle {
		return alarm, nil
	}
	for _, l := range o.waitingFor(s.ID()) {
		if l.Handed || ctx.Err() != nil {
			continue
		}
		if calm := min(time.Since(l.TriedAt), time.Since(view.ActiveAt)); !l.TriedAt.IsZero() && calm < doubtWait {
			return time.After(doubtWait - calm), nil
		}
		if err := o.amendWaiting(l.ID, func(l *letter) { l.TriedAt = time.Now().UTC() }); err != nil {
			return nil, err
		}
		// Shutting down lets it finish, or there would be no telling whether it had arrived.
		failure := s.HandMail(context.WithoutCancel(ctx), agent.WrapMail(l.Mail))
		err := o.amendWaiting(l.ID, func(l *letter) {
			if l.TriedAt, l.Handed, l.Note = (time.Time{}), failure == nil, ""; failure != nil {
				l.Note = "The agent's own queue wouldn't take it, and is being tried again."
			}
		})
		if err = errors.Join(failure, err); err != nil {
			return nil, err
		}
	}
	return alarm, nil
}

func (o *Office) amendWaiting(id string, change func(*letter)) error {
	return o.amend(func(l *letter) {
		if l.ID == id && l.waits() {
			change(l)
		}
	})
}
