// Package tunnel publishes a loopback port through Microsoft's devtunnel CLI, and keeps it published
// across crashes, hangs, sleep and expired logins.
package tunnel

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"sync"
	"sync/atomic"
	"time"
)

// Supervisor keeps one persistent tunnel hosted.
type Supervisor struct {
	options Options
	cli     cli
	client  http.Client
	log     *slog.Logger
	timings timings
	retry   chan struct{}
	woke    chan struct{}
	running atomic.Bool

	mu     sync.Mutex
	status Status

	// The rest belongs to Run.
	memory, stored memory
	retries        backoff
	limited        backoff
	outageStart    time.Time
	// yielded is set once another host has taken the tunnel, and until that host leaves.
	yielded bool
	// probeInDoubt is set from a restart that the probe asked for until the probe next succeeds.
	probeInDoubt bool
}

// New checks the options. It starts nothing, and doesn't need devtunnel to be installed.
func New(options Options) (*Supervisor, error) { return newSupervisor(options, defaultTimings()) }

func newSupervisor(options Options, t timings) (*Supervisor, error) {
	if err := options.validate(); err != nil {
		return nil, err
	}
	s := &Supervisor{
		options: options,
		cli:     cli{program: cmp.Or(options.Program, "devtunnel"), timeout: t.command, grace: t.stopGrace},
		client:  probeClient(options.Client),
		log:     cmp.Or(options.Log, slog.Default()),
		timings: t,
		retry:   make(chan struct{}, 1),
		woke:    make(chan struct{}, 1),
		status:  Status{State: StateStopped},
		memory:  recall(options.Memory),
		retries: backoff{first: t.firstRetry, limit: t.maxRetry},
		limited: backoff{first: t.firstLimited, limit: t.maxLimited},
	}
	s.stored, s.status.URL = s.memory, s.memory.URL
	return s, nil
}

// Check reports whether devtunnel is installed and logged in, and changes nothing. An empty program means "devtunnel".
// The error includes a remedy, and wraps ErrNotInstalled or ErrLoginRequired where one applies.
func Check(ctx context.Context, program string) error {
	t := defaultTimings()
	switch failed := (cli{program: cmp.Or(program, "devtunnel"), timeout: t.command, grace: t.stopGrace}).checkLogin(ctx); {
	case failed == nil:
		return nil
	case failed.cause == notInstalled:
		return fmt.Errorf("%w. %s", ErrNotInstalled, installRemedy)
	case failed.cause == loggedOut:
		return fmt.Errorf("%w. %s", ErrLoginRequired, loginRemedy)
	default:
		return fmt.Errorf("%s %s", failed.problem, cmp.Or(failed.remedy, "Try `devtunnel user show`."))
	}
}

// Run hosts the tunnel until ctx ends, and returns nil once devtunnel has exited. Failures go to Status and are
// retried. Run may be called again afterwards; calling it twice at once is its only error.
func (s *Supervisor) Run(ctx context.Context) error {
	if !s.running.CompareAndSwap(false, true) {
		return errors.New("the tunnel is already running")
	}
	defer s.running.Store(false)
	var clock sync.WaitGroup
	defer clock.Wait()
	clock.Go(func() { s.watchForSleep(ctx) })

	s.startAfresh()
	s.report(StateConnecting, "", "")
	defer s.report(StateStopped, "", "")
	for ctx.Err() == nil {
		if failed := s.attempt(ctx); ctx.Err() == nil {
			s.recoverFrom(ctx, failed)
		}
	}
	return nil
}

// Retry ends the present pause between attempts, if there is one. It never blocks.
func (s *Supervisor) Retry() { signal(s.retry) }

func (s *Supervisor) attempt(ctx context.Context) *failure {
	drain(s.woke)
	// An unreadable `user show` proves nothing, and the next command will speak for itself.
	if failed := s.cli.checkLogin(ctx); failed != nil && (failed.cause == loggedOut || failed.cause == notInstalled) {
		return failed
	}
	id, failed := s.prepare(ctx)
	if failed != nil {
		return failed
	}
	return s.host(ctx, id)
}

// recoverFrom reports a failure, and returns when it is time for another attempt.
func (s *Supervisor) recoverFrom(ctx context.Context, failed *failure) {
	switch failed.cause {
	case interrupted:
		s.startAfresh()
		s.report(StateConnecting, failed.problem, "")
	case loggedOut:
		s.awaitLogin(ctx)
		s.startAfresh()
	case rateLimited, unreadable:
		s.report(StateDown, failed.problem, failed.remedy)
		s.pause(ctx, s.limited.next(), nil)
	case displaced, needsOwner, notInstalled:
		s.yielded = s.yielded || failed.cause == displaced
		s.report(StateDown, failed.problem, failed.remedy)
		s.pause(ctx, s.timings.blocked, s.woke)
	default:
		s.reportOutage(failed)
		s.pause(ctx, s.retries.next(), s.woke)
	}
}

func (s *Supervisor) reportOutage(failed *failure) {
	if s.outageStart.IsZero() {
		s.outageStart = time.Now()
	}
	state := StateConnecting
	if s.Status().State == StateDown || time.Since(s.outageStart) >= s.timings.downAfter {
		state = StateDown
	}
	s.report(state, failed.problem, cmp.Or(failed.remedy, "It is being retried. Check the computer's network, VPN and proxy."))
}

func (s *Supervisor) startAfresh() {
	s.retries.reset()
	s.outageStart = time.Now()
}

// pause reports whether Retry ended it.
func (s *Supervisor) pause(ctx context.Context, period time.Duration, woke <-chan struct{}) bool {
	select {
	case <-ctx.Done():
	case <-time.After(period):
	case <-s.retry:
		return true
	case <-woke:
		s.startAfresh()
	}
	return false
}

func (s *Supervisor) watchForSleep(ctx context.Context) {
	for {
		before := s.timings.wallClock()
		select {
		case <-ctx.Done():
			return
		case <-time.After(s.timings.clockTick):
		}
		if s.timings.wallClock().Sub(before) > s.timings.sleptWhenClockJumped {
			signal(s.woke)
		}
	}
}

func signal(c chan<- struct{}) {
	select {
	case c <- struct{}{}:
	default:
	}
}

func drain(c <-chan struct{}) {
	select {
	case <-c:
	default:
	}
}

// backoff gives pauses that double up to a limit.
type backoff struct{ first, limit, last time.Duration }

func (b *backoff) next() time.Duration {
	b.last = min(max(2*b.last, b.first), b.limit)
	return b.last
}

func (b *backoff) reset() { b.last = 0 }
