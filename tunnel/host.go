package tunnel

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"sync"
	"time"
)

// hosting is one run of `devtunnel host`.
type hosting struct {
	*Supervisor
	id, url  string
	lastLine string
	upSince  time.Time
	// deadline is set while the link is not up, and nextCheck while it is and no check is under way.
	deadline, nextCheck <-chan time.Time
	failedProbes        int
}

// host runs `devtunnel host` until it fails or ctx ends.
func (s *Supervisor) host(ctx context.Context, id string) *failure {
	ctx, cancel := context.WithCancel(ctx)
	lines := make(chan line)
	stream := func() *lineWriter {
		return &lineWriter{parser: parser{port: s.options.Port}, emit: func(l line) {
			select {
			case lines <- l:
			case <-ctx.Done():
			}
		}}
	}
	stdout, stderr := stream(), stream()
	p, failed := s.cli.start(stdout, stderr, "host", id)
	if failed != nil {
		cancel()
		return failed
	}
	var background sync.WaitGroup
	defer background.Wait()
	defer p.stop()
	defer cancel()
	background.Go(func() {
		<-p.exited
		stdout.flush()
		stderr.flush()
		close(lines)
	})

	h := &hosting{Supervisor: s, id: id, deadline: time.After(s.timings.connect)}
	verdicts := make(chan verdict, 1)
	checking := false
	for failed == nil {
		select {
		case <-ctx.Done():
			failed = &failure{cause: interrupted}
		case <-s.woke:
			failed = &failure{cause: interrupted, problem: "The computer has woken from sleep."}
		case <-h.deadline:
			failed = &failure{problem: strings.TrimSpace("devtunnel did not connect to the relay. " + h.lastLine)}
		case <-h.nextCheck:
			if !checking {
				checking = true
				url := h.url
				background.Go(func() { verdicts <- s.examine(ctx, id, url) })
			}
		case v := <-verdicts:
			checking = false
			failed = h.judge(v)
		case l, open := <-lines:
			if open {
				failed = h.hear(ctx, l)
			} else {
				failed = &failure{problem: strings.TrimSpace(fmt.Sprintf("devtunnel stopped (%v). %s", p.cmd.ProcessState, h.lastLine))}
			}
		}
	}
	if !h.upSince.IsZero() && time.Since(h.upSince) >= s.timings.stable {
		s.retries.reset()
		s.limited.reset()
	}
	return failed
}

func (h *hosting) hear(ctx context.Context, l line) *failure {
	switch l.meaning {
	case fatal:
		return l.failure
	case ready:
		return h.up(ctx)
	case linkRestored:
		// This line can also come before the first start.
		if !h.upSince.IsZero() {
			return h.up(ctx)
		}
	case linkLost:
		if h.deadline == nil {
			h.deadline, h.nextCheck = time.After(h.timings.connect), nil
			h.reportOutage(&failure{problem: "The link to the relay was lost."})
		}
	case unrecognised:
		h.url, h.lastLine = cmp.Or(h.url, l.url), l.text
	case noise:
	}
	return nil
}

func (h *hosting) up(ctx context.Context) *failure {
	if h.url == "" {
		// The address was wrapped over two lines, or is in a form that we don't know.
		tunnel, failed := h.cli.describe(ctx, "show", h.id)
		for _, port := range tunnel.Ports {
			h.url = cmp.Or(h.url, urlIn(port.URI, h.options.Port))
		}
		if h.url == "" {
			return cmp.Or(failed, &failure{problem: "devtunnel did not give the tunnel's address.", remedy: updateRemedy})
		}
	}
	if h.upSince.IsZero() {
		h.upSince = time.Now()
	}
	h.deadline, h.nextCheck = nil, time.After(h.timings.recheck)
	h.lastLine, h.failedProbes, h.outageStart = "", 0, time.Time{}
	drain(h.retry)
	previous := h.memory.URL
	h.memory.URL = h.url
	h.remember()
	h.update(func(status *Status) {
		status.State, status.URL, status.Problem, status.Remedy = StateUp, h.url, "", ""
		if previous != "" && previous != h.url {
			status.PreviousURL = previous
		}
	})
	return nil
}
