package chatlog

import (
	"context"
	"testing"
	"testing/synctest"
	"time"
)

func TestRefreshIsAskedForOnlyWhenStaleAndSeldom(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		// An address that fails at once, so that each try is reported.
		historian, tries := New("unusable://"), make(chan error, 10)
		ctx, stop := context.WithCancel(t.Context())
		defer stop()
		go historian.Run(ctx, func(err error) { tries <- err })
		for _, step := range []struct {
			wait, age time.Duration
			want      int
		}{{0, time.Minute, 0}, {0, time.Hour, 1}, {9 * time.Minute, time.Hour, 1}, {time.Minute, time.Hour, 2}} {
			<-time.After(step.wait)
			historian.noteAge(step.age)
			if synctest.Wait(); len(tries) != step.want {
				t.Errorf("%+v: asked %d times", step, len(tries))
			}
		}
	})
}
