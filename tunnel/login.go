package tunnel

import (
	"context"
	"time"
)

const loginProblem = "The devtunnel login is missing or has expired."

// awaitLogin returns once devtunnel is logged in, through the browser that this opens or by the owner's own command.
func (s *Supervisor) awaitLogin(ctx context.Context) {
	// The gap grows so that a weekend away doesn't leave hundreds of tabs.
	gaps := backoff{first: s.timings.loginGap, limit: s.timings.maxLoginGap}
	asked := false
	for gap := gaps.first; ctx.Err() == nil; {
		// An owner who has never had a tunnel may not want one, so their browser opens unasked only once.
		wanted := asked || s.memory.URL != "" || s.memory.LoginAt.IsZero()
		// Abs, so that a clock that was set back can't put off the next login for ever.
		if now := s.timings.wallClock(); wanted && now.Sub(s.memory.LoginAt).Abs() >= gap {
			s.memory.LoginAt, gap, asked = now, gaps.next(), false
			s.remember()
			s.openLogin(ctx)
		} else {
			s.report(StateLoginRequired, loginProblem, loginRemedy)
			if s.pause(ctx, s.timings.loginPoll, s.woke) {
				asked, gap = true, gaps.first
			}
		}
		if failed := s.cli.checkLogin(ctx); failed == nil || failed.cause == notInstalled {
			s.report(StateConnecting, "", "")
			return
		}
	}
}

// openLogin runs the browser login until it ends, times out or is no longer needed. Its output is not read.
func (s *Supervisor) openLogin(ctx context.Context) {
	p, failed := s.cli.start(nil, nil, "user", "login", "-g")
	if failed != nil {
		return
	}
	defer p.stop()
	s.report(StateLoginRequired, loginProblem, "Finish the GitHub sign-in that has opened in the computer's browser, or run `devtunnel user login -g -d` there.")
	ctx, cancel := context.WithTimeout(ctx, s.timings.loginLimit)
	defer cancel()
	for {
		select {
		case <-ctx.Done():
			return
		case <-p.exited:
			return
		case <-s.retry:
		case <-time.After(s.timings.loginPoll):
		}
		if s.cli.checkLogin(ctx) == nil {
			return
		}
	}
}
