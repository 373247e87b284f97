package session

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/agentdeck/agentdeck/internal/agent"
	"github.com/agentdeck/agentdeck/internal/api"
)

// Past is an earlier conversation, for a new session to go on with.
type Past struct {
	Agent, Cwd, Title string
	// Home is empty unless the agent keeps the conversation under another home folder.
	Home              string
	Conversation, Log string
}

// Continue returns the session that has the conversation, or else starts one on it.
func (m *Manager) Continue(ctx context.Context, past Past) (s *Session, created bool, err error) {
	local := m.machine(api.LocalHost)
	local.claiming.Lock()
	defer local.claiming.Unlock()
	if s := m.Holder(past.Conversation); s != nil {
		return s, false, nil
	}
	adapter, known := m.adapter(past.Agent)
	if !known {
		return nil, false, api.Errorf(api.CodeBadRequest, "There is no agent %q.", clip(past.Agent, 40))
	}
	if err := checkVacant(ctx, adapter, adapter.Info().AtHome(m.options.Host, past.Home), past.Conversation); err != nil {
		return nil, false, err
	}
	s, err = m.create(ctx, local.offer(past.Agent, "", past.Agent), api.NewSession{Cwd: past.Cwd}, "", past)
	return s, err == nil, err
}

// ResumeAll resumes the sessions that the system ended, as a reboot does. One that fails doesn't stop the rest.
func (m *Manager) ResumeAll(ctx context.Context) []api.Resumed {
	interrupted := slices.DeleteFunc(m.List(), func(view api.Session) bool { return view.Exit == nil || !view.Exit.Interrupted })
	outcomes := make([]api.Resumed, len(interrupted))
	// Each machine goes at its own pace, so that one that hangs holds up no other.
	var workers sync.WaitGroup
	for _, mc := range m.allMachines() {
		workers.Go(func() {
			for i, view := range interrupted {
				if s := m.Get(view.ID); s != nil && s.machine == mc {
					outcomes[i] = s.resumeWithOthers(ctx)
				}
			}
		})
	}
	workers.Wait()
	return slices.DeleteFunc(outcomes, func(outcome api.Resumed) bool { return outcome.Session.ID == "" })
}

func (s *Session) resumeWithOthers(ctx context.Context) (outcome api.Resumed) {
	if err := s.Resume(ctx); err != nil {
		outcome.Problem = "It could not be started; the daemon's log says why."
		if refusal, ok := errors.AsType[*api.Error](err); ok {
			outcome.Problem = refusal.Message
		} else {
			s.m.options.Log.Error("a session could not be resumed", "session", s.id, "error", err)
		}
	}
	outcome.Session = s.View()
	return outcome
}

// Resume starts the agent again, in the same folder and on the same conversation. It does nothing to one that runs.
func (s *Session) Resume(ctx context.Context) error {
	ctx = context.WithoutCancel(ctx)
	if _, err := s.machine.reach(ctx); err != nil {
		return err
	}
	s.machine.claiming.Lock()
	defer s.machine.claiming.Unlock()
	s.life.Lock()
	defer s.life.Unlock()

	s.mu.Lock()
	if s.deleted || s.record.Exit == nil || s.record.Pending != "" {
		s.mu.Unlock()
		return nil
	}
	// The log may have moved since it was last looked for.
	s.log.search = agent.Search{}
	s.followLogLocked(ctx, "")
	next, log, remains := s.record, s.log.files.Path(), s.tmux
	s.stopping = true
	s.mu.Unlock()
	defer func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.stopping = false
		signal(s.machine.hurry)
	}()

	release, err := s.m.takePlace()
	if err != nil {
		return err
	}
	defer release()
	launch, err := s.relaunch(ctx, next, log)
	if err != nil {
		return err
	}
	if remains != nil {
		if s.TerminalStatus().OtherPanes > 0 {
			return api.Errorf(api.CodeConflict, "Its terminal still has windows that you opened; stop the session to close them, then resume it.")
		}
		if err := remains.Kill(ctx); err != nil {
			return err
		}
	}
	return s.restart(ctx, next, launch)
}

// relaunch returns the command that goes on with the record's conversation, or starts one if nothing was ever said.
func (s *Session) relaunch(ctx context.Context, r record, log string) (agent.Launch, error) {
	o, err := s.m.findOffer(r.Host, r.Agent)
	if _, builtIn := s.m.adapter(r.Agent); builtIn && !r.Profile && !s.machine.remote() {
		// A profile may have taken its id since.
		o, err = s.machine.offer(r.Agent, "", r.Agent), nil
	}
	if err != nil || o.kind != cmp.Or(r.Kind, r.Agent) {
		return agent.Launch{}, api.Errorf(api.CodeUnavailable, "There is no agent %q any more, so this session can't be resumed.", clip(r.Agent, 40))
	}
	if _, err := o.folder(ctx, r.Cwd); err != nil {
		return agent.Launch{}, err
	}
	var request agent.LaunchRequest
	if log != "" {
		request.Conversation, request.Log = r.Conversation, log
		if other := s.m.Holder(r.Conversation); other != nil && other.View().Exit == nil {
			return agent.Launch{}, api.Errorf(api.CodeConflict, "Its conversation is open in the session %q; use that one.", other.View().Name)
		}
		if err := checkVacant(ctx, s.adapter, s.host(), r.Conversation); err != nil {
			return agent.Launch{}, err
		}
	}
	return o.launch(ctx, r.Home, request)
}

func (s *Session) restart(ctx context.Context, next record, launch agent.Launch) error {
	token := rand.Text()
	next.ResumedAt, next.TokenHash = time.Now().UTC().Truncate(time.Millisecond), digest(token)
	created, err := s.spawn(ctx, next, launch, token)
	if err != nil {
		return err
	}
	s.mu.Lock()
	before := s.record
	s.record.origin, s.record.Conversation, s.record.Exit, s.record.Archived = next.origin, launch.Conversation, nil, false
	s.touchLocked()
	if err := s.saveLocked(); err != nil {
		s.record = before
		s.mu.Unlock()
		return errors.Join(err, created.Kill(ctx))
	}
	s.tmux, s.since, s.deadSince, s.outage = created, time.Now(), time.Time{}, nil
	s.sight = sight{at: s.since, reading: agent.Reading{State: api.StateStarting}}
	s.status.Store(nil)
	s.publishLocked()
	s.mu.Unlock()
	_, _ = s.look(ctx) // only so that the reply has the pid
	return nil
}
