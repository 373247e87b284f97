package launchd

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
)

func TestSleepIsHeldOffOnlyAroundWork(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var held, starts atomic.Int32
		crash := make(chan struct{})
		g := NewSleepGuard(slog.New(slog.DiscardHandler))
		g.hold = func(ctx context.Context) error {
			starts.Add(1)
			held.Add(1)
			defer held.Add(-1)
			select {
			case <-ctx.Done():
			case <-crash:
			}
			return errors.New("killed")
		}
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		go func() { _ = g.Run(ctx) }()
		after := func(working bool, period time.Duration, wantHeld, wantStarts int32) {
			t.Helper()
			g.SetWorking(working)
			time.Sleep(period) // on synctest's clock
			synctest.Wait()
			if held.Load() != wantHeld || starts.Load() != wantStarts {
				t.Errorf("%d held after %d starts", held.Load(), starts.Load())
			}
		}
		after(false, time.Hour, 0, 0)
		after(true, time.Hour, 1, 1)
		after(false, linger/2, 1, 1)
		after(true, time.Hour, 1, 1)
		after(false, linger, 0, 1)
		after(true, 0, 1, 2)
		crash <- struct{}{}
		after(true, linger, 1, 3)
		cancel()
		after(true, 0, 0, 3)
	})
}

func TestCaffeinateIsTiedToThisProcess(t *testing.T) {
	program := filepath.Join(t.TempDir(), "caffeinate")
	must(t, os.WriteFile(program, fmt.Appendf(nil, "#!/bin/sh\n[ \"$*\" = '-i -w %d' ]\n", os.Getpid()), 0o700)) //nolint:gosec // a script
	must(t, caffeinate(t.Context(), program))
}
