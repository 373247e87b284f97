package task

import (
	"cmp"
	"slices"
	"strings"

	"github.com/agentdeck/agentdeck/internal/agent"
	"github.com/agentdeck/agentdeck/internal/api"
)

func refuse(format string, args ...any) error { return api.Errorf(api.CodeBadRequest, format, args...) }

// settle cleans a request and fills in its mode and role. reason says why, if the mode was left to us.
func settle(request api.NewTask) (_ api.NewTask, reason string, err error) {
	if size := len(request.Text) + len(strings.Join(request.Subtasks, "")); size > api.MaxTaskBytes {
		return request, "", api.Errorf(api.CodeTooLarge, "A task can have at most %d bytes; put longer text in a file and name that.", api.MaxTaskBytes)
	}
	if len(request.Subtasks) > api.MaxSubtasks {
		return request, "", api.Errorf(api.CodeTooLarge, "A task can have at most %d subtasks.", api.MaxSubtasks)
	}
	texts := append([]string{request.Text}, request.Subtasks...)
	for i, text := range texts {
		if texts[i] = strings.TrimSpace(agent.Clean(text)); agent.Gist(texts[i]) == "" {
			return request, "", refuse("The task, or one of its subtasks, is empty.")
		}
	}
	request.Text, request.Subtasks = texts[0], texts[1:]
	if len(slices.DeleteFunc([]string{request.Agent, string(request.Role), request.Session}, func(who string) bool { return who == "" })) > 1 {
		return request, "", refuse("Give only one of an agent, a role and a session.")
	}
	role := api.RoleWorker
	switch {
	case request.Mode == api.ModeAuto:
		request.Mode, role, reason = pickMode(request)
	case request.Mode == "" && len(request.Subtasks) > 0:
		request.Mode = api.ModeFanOut
	case request.Mode == api.ModeThink, request.Mode == "" && request.Role == api.RoleThinker:
		request.Mode, role = api.ModeThink, api.RoleThinker
	case request.Mode == "":
		request.Mode = api.ModeWork
	}
	request.Role = cmp.Or(request.Role, role)
	return request, reason, check(request, reason != "")
}

func check(r api.NewTask, picked bool) error {
	switch {
	case !slices.Contains([]api.TaskMode{api.ModeWork, api.ModeThink, api.ModePlan, api.ModeFanOut, api.ModeAsk}, r.Mode):
		return refuse("There is no mode %.40q; choose work, think, plan, fanout, ask or auto.", r.Mode)
	case !slices.Contains([]api.TaskRole{api.RoleThinker, api.RoleWorker, api.RoleFast, api.RoleHeavy}, r.Role):
		return refuse("There is no role %.40q; choose thinker, worker, fast or heavy.", r.Role)
	case (r.Mode == api.ModeFanOut) != (len(r.Subtasks) > 0):
		return refuse("A fan-out needs subtasks, and no other mode takes them.")
	case r.Mode == api.ModeFanOut && r.Session != "":
		return refuse("A fan-out starts a session for each subtask, so it can't be given one.")
	case r.Mode == api.ModeAsk && r.Session == "":
		return refuse("Name the session to ask.")
	case r.Thinker != "" && r.Mode != api.ModePlan && !picked:
		return refuse("Only the mode plan has a separate thinker.")
	case r.Session != "" && (r.Worktree || r.Cwd != ""):
		return refuse("That session has its folder already, so it can't be given a folder or a worktree.")
	case r.TimeoutSeconds < 0 || r.TimeoutSeconds > api.MaxTimeoutSeconds:
		return refuse("The timeout must be from 1 second to 30 days, or 0 for none.")
	}
	return nil
}
