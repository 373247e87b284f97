package notify

import (
	"context"
	"slices"
	"sync"
	"time"
)

const (
	// maxQueued bounds one device's unsent pushes. One more drops the oldest.
	maxQueued = 32
	// patience is how long a push is retried.
	patience = time.Hour

	firstBackoff = 5 * time.Second
	maxBackoff   = 10 * time.Minute
)

// device is a subscription and its unsent pushes. Each has its own sender, so a slow service delays no other.
// Notifier.mu guards it.
type device struct {
	subscription
	queue []*notice
	// stop is set while a sender runs.
	stop context.CancelFunc
}

func (n *Notifier) enqueueLocked(news *notice) {
	// Wall time, so that the computer's sleep counts.
	news.expires = time.Now().Round(0).Add(patience)
	for _, d := range n.devices {
		d.queue = slices.DeleteFunc(d.queue, func(old *notice) bool { return old.plain.Tag != "" && old.plain.Tag == news.plain.Tag })
		if len(d.queue) == maxQueued {
			d.queue = slices.Delete(d.queue, 0, 1)
		}
		d.queue = append(d.queue, news)
	}
}

func (n *Notifier) startSenders(ctx context.Context, senders *sync.WaitGroup) {
	n.mu.Lock()
	defer n.mu.Unlock()
	for _, d := range n.devices {
		if len(d.queue) > 0 && d.stop == nil {
			ctx, stop := context.WithCancel(ctx)
			d.stop = stop
			senders.Go(func() {
				defer stop()
				n.drain(ctx, d)
			})
		}
	}
}

func (n *Notifier) drain(ctx context.Context, d *device) {
	backoff := firstBackoff
	for ctx.Err() == nil {
		news, to, badge := n.head(d)
		if news == nil {
			return
		}
		again, asked := n.deliver(ctx, news, to, badge)
		if !again {
			backoff = firstBackoff
			n.mu.Lock()
			d.queue = slices.DeleteFunc(d.queue, func(queued *notice) bool { return queued == news })
			n.mu.Unlock()
			continue
		}
		select {
		case <-ctx.Done():
		case <-time.After(max(backoff, min(asked, patience))):
		}
		backoff = min(2*backoff, maxBackoff)
	}
}

// head returns the oldest push that is still true. With none, it marks the device's sender as finished.
func (n *Notifier) head(d *device) (news *notice, to subscription, badge int) {
	n.mu.Lock()
	defer n.mu.Unlock()
	if d.queue = slices.DeleteFunc(d.queue, n.isStaleLocked); len(d.queue) == 0 {
		d.stop = nil
		return nil, to, 0
	}
	return d.queue[0], d.subscription, n.badgeLocked()
}

func (n *Notifier) isStaleLocked(news *notice) bool {
	if time.Now().After(news.expires) {
		return true
	}
	if news.session == "" {
		return false
	}
	t := n.sessions[news.session]
	return t == nil || t.session.Muted || t.session.State != news.state || words(t.session) != news.words
}
