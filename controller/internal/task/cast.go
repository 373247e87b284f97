package task

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/agentdeck/agentdeck/internal/api"
)

// casting decides who takes each step of one request.
type casting struct {
	board   *Board
	request api.NewTask
	caller  string
	choices api.Choices
	presets []api.Preset
}

func (b *Board) cast(ctx context.Context, request api.NewTask, caller string) (steps []api.TaskStep, seats []seat, err error) {
	c := casting{board: b, request: request, caller: caller}
	if c.choices, err = b.options.Sessions.Choices(ctx); err != nil {
		return nil, nil, err
	}
	if c.presets, err = b.options.Presets(); err != nil {
		return nil, nil, err
	}
	step, main := api.TaskStep{Role: request.Role, Status: api.TaskPending}, seat{}
	if request.Session != "" {
		main, step.Session, err = c.borrow()
	} else {
		main, err = c.choose(request.Agent, request.Role)
		main.ReadOnly = request.Mode == api.ModeThink || request.Role == api.RoleThinker
		main.Worktree = request.Worktree && !main.ReadOnly
	}
	if err != nil {
		return nil, nil, err
	}
	step.Agent = main.Agent
	switch request.Mode {
	case api.ModePlan:
		thinker, err := c.choose(request.Thinker, api.RoleThinker)
		// It plans for the files that the worker will see.
		thinker.Cwd, thinker.ReadOnly = main.Cwd, true
		if err == nil && thinker.Host != main.Host {
			err = refuse("The thinker and the worker must be on the same host.")
		}
		return []api.TaskStep{{Role: api.RoleThinker, Agent: thinker.Agent, Status: api.TaskPending}, step}, []seat{thinker, main}, err
	case api.ModeFanOut:
		for _, step.Subtask = range request.Subtasks {
			steps, seats = append(steps, step), append(seats, main)
		}
		return steps, seats, nil
	default:
		return []api.TaskStep{step}, []seat{main}, nil
	}
}

// borrow checks the session that the request names.
func (c casting) borrow() (_ seat, id string, err error) {
	s, err := c.board.options.Sessions.Find(c.request.Session)
	if err != nil {
		return seat{}, "", err
	}
	view := s.View()
	switch {
	case view.ID == c.caller:
		err = refuse("A session can't give a task to itself.")
	case !view.Chat:
		err = refuse("%q is not an agent with a chat, so it can't be given a task.", view.Name)
	case view.Exit != nil:
		err = api.Errorf(api.CodeExited, "%q has ended; resume it first.", view.Name)
	case c.request.Mode == api.ModeAsk && (view.State != api.StateIdle || view.Queued > 0):
		err = api.Errorf(api.CodeConflict, "%q is busy; ask when it is idle, or give it a task, which waits its turn.", view.Name)
	case c.request.Mode == api.ModeThink && !view.ReadOnly:
		err = refuse("%q can change files, and thinking is read-only; ask it instead, or leave the session out.", view.Name)
	}
	return seat{Borrowed: true, NewSession: api.NewSession{Agent: view.Agent, Host: view.Host, Cwd: view.Cwd, ReadOnly: view.ReadOnly}}, view.ID, err
}

// choose returns the named agent or preset, or else the first of the role's that can be started.
func (c casting) choose(name string, role api.TaskRole) (seat, error) {
	if name != "" {
		return c.named(name)
	}
	var first error
	roles := c.board.options.Roles
	for name := range strings.SplitSeq(cmp.Or(roles[role], roles[api.RoleWorker]), ",") {
		found, err := c.named(strings.TrimSpace(name))
		if found.ByRole = true; err == nil {
			return found, nil
		}
		first = cmp.Or(first, err)
	}
	return seat{}, api.Errorf(api.CodeUnavailable, "No agent of AGENT_DECK_ROLE_%s can be started. %v", strings.ToUpper(string(role)), first)
}

// named looks among the agents before the presets, which the web app can name anything.
func (c casting) named(name string) (seat, error) {
	start, agents := api.NewSession{Agent: name, Host: api.LocalHost}, c.choices.Agents
	isAsked := func(agent api.Agent) bool { return agent.ID == start.Agent }
	at := slices.IndexFunc(c.presets, func(p api.Preset) bool { return p.Enabled && (p.Name == name || p.ID == name) })
	if at >= 0 && !slices.ContainsFunc(agents, isAsked) {
		start = api.NewSession{Agent: c.presets[at].Agent, Host: c.presets[at].Host, Cwd: c.presets[at].Cwd}
	}
	if at := slices.IndexFunc(c.choices.Hosts, func(host api.Host) bool { return host.ID == start.Host }); at >= 0 {
		agents = c.choices.Hosts[at].Agents
	}
	if at = slices.IndexFunc(agents, isAsked); at < 0 {
		return seat{}, cmp.Or(c.board.options.Sessions.CheckOffered(start.Host, start.Agent), refuse("%.40q is not installed.", name))
	}
	switch agent := agents[at]; {
	case agent.Problem != "":
		return seat{}, api.Errorf(api.CodeUnavailable, "%s", agent.Problem)
	case !agent.Chat:
		return seat{}, refuse("%s is not an agent with a chat, so it can't be given a task.", agent.ID)
	}
	if start.Cwd = cmp.Or(c.request.Cwd, start.Cwd, agents[at].Cwd); start.Cwd == "" && start.Host == api.LocalHost {
		start.Cwd = c.request.DefaultCwd
		if s := c.board.options.Sessions.Get(c.caller); s != nil {
			start.Cwd = cmp.Or(start.Cwd, s.View().Cwd)
		}
	}
	return seat{NewSession: start}, nil
}
