package session

import (
	"cmp"
	"context"
	"errors"
	"os"
	"regexp"
	"strings"
	"syscall"
	"time"

	"go.etcd.io/bbolt"

	"github.com/agentdeck/agentdeck/controller/internal/events"
	"github.com/agentdeck/agentdeck/internal/api"
	"github.com/agentdeck/agentdeck/tmux"
)

// lastOutputLines is how much history is kept with an exited session's last screen.
const lastOutputLines = 200

// Change renames, mutes, archives or restores the session.
func (s *Session) Change(ctx context.Context, change api.SessionChange) (err error) {
	var name string
	if change.Name != nil {
		if name, err = cleanName(*change.Name); err != nil {
			return err
		}
	}
	if change.Archived != nil && *change.Archived {
		s.life.Lock()
		defer s.life.Unlock()
		if err := s.stop(ctx); err != nil {
			return err
		}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	before := s.record
	if change.Name != nil {
		if s.tmux != nil {
			if err := s.tmux.SetName(ctx, name); err != nil && !errors.Is(err, tmux.ErrGone) && !unreachable(err) {
				return err
			}
		}
		s.record.Name = name
	}
	if change.Muted != nil {
		s.record.Muted = *change.Muted
	}
	if change.Archived != nil {
		s.record.Archived = *change.Archived
		s.record.Unseen = s.record.Unseen && !s.record.Archived
	}
	if err = s.saveLocked(); err != nil {
		s.record = before
	}
	s.publishLocked()
	return err
}

// Screen returns the visible text, or the last output of a session that has exited.
func (s *Session) Screen(ctx context.Context) (text string, err error) {
	if session, err := s.live(); err == nil {
		text, err = session.Output(ctx, 0)
		return tidyOutput(text), explain(err)
	} else if unreachable(err) {
		return "", err
	}
	err = s.m.options.DB.View(func(tx *bbolt.Tx) error {
		text, _, err = screenTable.Get(tx, s.id)
		return err
	})
	return text, err
}

var (
	trailingSpace = regexp.MustCompile(`(?m) +$`)
	deadNotice    = regexp.MustCompile(`\s*Pane is dead[^\n]*\s*$`)
)

func tidyOutput(text string) string {
	return strings.Trim(deadNotice.ReplaceAllString(trailingSpace.ReplaceAllString(text, ""), ""), "\n")
}

// lastScreenLocked returns the text that was last seen, or "" if this process has seen none.
func (s *Session) lastScreenLocked() string {
	if s.sight.screen == nil {
		return ""
	}
	var text strings.Builder
	for _, line := range s.sight.screen.Lines {
		text.WriteString(line.Text + "\n")
	}
	return tidyOutput(text.String())
}

// Stop ends the agent, and keeps its card, its chat and its last screen. If its host is out of reach, that is done later.
func (s *Session) Stop(ctx context.Context) error {
	s.life.Lock()
	defer s.life.Unlock()
	return s.postpone(api.PendingStop, s.stop(ctx))
}

// stop is Stop for a caller that holds life.
func (s *Session) stop(ctx context.Context) error {
	ctx = context.WithoutCancel(ctx)
	s.mu.Lock()
	if err := s.outage; err != nil && (s.record.Exit == nil || s.tmux != nil) {
		s.mu.Unlock()
		return err
	}
	session := s.tmux
	s.stopping = true
	s.mu.Unlock()

	var output string
	var err error
	if session != nil {
		output, _ = session.Output(ctx, lastOutputLines)
		err = session.Kill(ctx)
	}

	s.mu.Lock()
	defer s.mu.Unlock()
	if s.stopping = false; err != nil {
		return err
	}
	s.tmux = nil
	s.exitLocked(ctx, api.Exit{Reason: api.ExitStopped}, output)
	if exit := *s.record.Exit; exit.Interrupted || s.record.Pending == api.PendingStop {
		if s.record.Pending == api.PendingStop {
			s.record.Pending = ""
		}
		// The owner has said that it is not to run, so resuming all leaves it alone.
		exit.Interrupted = false
		s.record.Exit = &exit
		s.rememberLocked()
		s.publishLocked()
	}
	return nil
}

// Delete ends the agent and forgets the session. The folder and the agent's own log are left alone.
// If its host is out of reach, the session stays until that is back, or is taken out of hosts.json.
func (s *Session) Delete(ctx context.Context) error {
	s.life.Lock()
	defer s.life.Unlock()
	s.runKillCommand(ctx)
	err := s.stop(ctx)
	if err == nil {
		err = s.removeUploads(ctx)
	}
	if err != nil && s.machine.way.Load().listed {
		return s.postpone(api.PendingDelete, err)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	err = s.m.options.DB.Update(func(tx *bbolt.Tx) error {
		return errors.Join(sessionTable.Delete(tx, s.id), screenTable.Delete(tx, s.id), deliveryTable.Clear(tx, s.key("")))
	})
	if err != nil {
		return err
	}
	s.deleted = true
	s.m.mu.Lock()
	delete(s.m.sessions, s.id)
	s.m.mu.Unlock()
	s.m.options.Bus.Publish(events.Topic(s.id))
	return os.RemoveAll(s.attachmentDir())
}

// exitStatusWait covers the moment in which tmux knows that a pane is dead but not yet why.
const exitStatusWait = 2 * time.Second

// endedLocked records that the agent's process has ended by itself.
func (s *Session) endedLocked(ctx context.Context, status tmux.Status) {
	exit, output := api.Exit{Reason: api.ExitEnded}, ""
	if pane := status.Pane; pane != nil {
		if s.deadSince.IsZero() {
			s.deadSince = time.Now()
		}
		if pane.ExitStatus >= 0 {
			exit.Status = new(pane.ExitStatus)
			// A shutdown can signal the agent while tmux and the daemon are still there to see it.
			exit.Interrupted = pane.ExitStatus == 128+int(syscall.SIGTERM) || pane.ExitStatus == 128+int(syscall.SIGHUP)
		} else if time.Since(s.deadSince) < exitStatusWait {
			_ = status.Session.Reap(ctx) // at worst, the status stays unknown
			return
		}
		output, _ = status.Session.Output(ctx, lastOutputLines)
	}
	s.exitLocked(ctx, exit, output)
}

func (s *Session) exitLocked(ctx context.Context, exit api.Exit, output string) {
	if s.record.Exit != nil {
		return
	}
	s.followLogLocked(ctx, "")
	s.record.Exit, s.record.Limit, s.prompt = &exit, nil, nil
	if output = tidyOutput(output); output != "" && exit.Reason == api.ExitEnded {
		s.outputLocked()
		if s.logger == nil || s.record.Preview == "" {
			s.record.Preview = oneLine(output[strings.LastIndexByte(output, '\n')+1:], previewRunes)
		}
	}
	s.rememberScreenLocked(cmp.Or(output, s.lastScreenLocked()), s.abandonQueueLocked()...)
	s.publishLocked()
}
