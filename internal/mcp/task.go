package mcp

import (
	"context"
	"net/http"
	"time"

	"github.com/agentdeck/agentdeck/internal/api"
	"github.com/agentdeck/agentdeck/internal/client"
)

func taskTools() []tool {
	return []tool{
		newTool("run_agent_deck_task", "Delegate a job to another agent, in a session that the user can see. Its result goes to your inbox.", runTask),
		newTool("get_agent_deck_task", "Get a task's status and its whole result, waiting for it if asked to. Waiting costs nothing, so never poll.",
			getTask).withoutPrompt(),
		newTool("cancel_agent_deck_task", "End a task that you delegated.", cancelTask),
		newTool("read_agent_deck_inbox", "Get the start of each unread result of your tasks, and mark them as read.", readInbox).withoutPrompt(),
	}
}

type newTask struct {
	Text           string   `json:"text" jsonschema:"the job; the agent sees nothing else of your conversation"`
	Mode           string   `json:"mode,omitempty" jsonschema:"work (default), think (read-only), plan (a thinker plans, then a worker does it), fanout, ask (a question to an idle session) or auto"`
	Agent          string   `json:"agent,omitempty" jsonschema:"an agent such as claude or codex, or a preset; give at most one of agent, role and session"`
	Role           string   `json:"role,omitempty" jsonschema:"thinker, worker, fast or heavy"`
	Session        string   `json:"session,omitempty" jsonschema:"a running session to use instead of a new one"`
	Subtasks       []string `json:"subtasks,omitempty" jsonschema:"parts to run at the same time, each in its own session"`
	Cwd            string   `json:"cwd,omitempty" jsonschema:"an absolute folder; the default is this session's"`
	Worktree       bool     `json:"worktree,omitempty" jsonschema:"give each worker its own git worktree and branch"`
	TimeoutSeconds int      `json:"timeoutSeconds,omitempty" jsonschema:"end the task after this long"`
	WaitSeconds    int      `json:"waitSeconds,omitempty" jsonschema:"how long to wait for the result, at most 3600; the task goes on afterwards"`
}

// taskReport leaves out what the caller wrote itself.
type taskReport struct {
	ID      string         `json:"id"`
	Status  api.TaskStatus `json:"status"`
	Mode    api.TaskMode   `json:"mode"`
	Result  string         `json:"result,omitempty"`
	Problem string         `json:"problem,omitempty"`
	Clipped bool           `json:"clipped,omitempty"`
}

func report(task api.Task) taskReport {
	return taskReport{ID: task.ID, Status: task.Status, Mode: task.Mode, Result: task.Result, Problem: task.Problem, Clipped: task.Clipped}
}

func runTask(ctx context.Context, daemon *client.Client, in newTask) (taskReport, error) {
	task, err := daemon.StartTask(ctx, api.NewTask{
		Text: in.Text, Mode: api.TaskMode(in.Mode), Agent: in.Agent, Role: api.TaskRole(in.Role), Session: in.Session,
		Subtasks: in.Subtasks, Cwd: in.Cwd, Worktree: in.Worktree, TimeoutSeconds: in.TimeoutSeconds,
	})
	if err != nil {
		return taskReport{}, err
	}
	if later, err := getTask(ctx, daemon, taskQuery{ID: task.ID, WaitSeconds: in.WaitSeconds}); err == nil {
		return later, nil
	}
	// It has been started, and an error would have the agent start it again.
	return report(task), nil
}

type taskQuery struct {
	ID          string `json:"id"`
	WaitSeconds int    `json:"waitSeconds,omitempty" jsonschema:"how long to wait for the task to end, at most 3600"`
}

func getTask(ctx context.Context, daemon *client.Client, in taskQuery) (taskReport, error) {
	if in.WaitSeconds > 0 {
		waiting, stop := context.WithTimeout(ctx, time.Duration(min(in.WaitSeconds, api.MaxToolWaitSeconds))*time.Second)
		defer stop()
		_, _ = daemon.AwaitTask(waiting, in.ID) // the next call tells how it stands either way
	}
	task, err := daemon.Task(ctx, in.ID)
	if err == nil && task.Unread {
		_ = daemon.MarkRead(ctx, task.ID) // at worst it stays in the inbox
	}
	return report(task), err
}

type taskID struct {
	ID string `json:"id"`
}

func cancelTask(ctx context.Context, daemon *client.Client, in taskID) (taskReport, error) {
	task, err := daemon.CancelTask(ctx, in.ID)
	return report(task), err
}

type inbox struct {
	Results []taskReport `json:"results"`
}

func readInbox(ctx context.Context, daemon *client.Client, _ struct{}) (inbox, error) {
	tasks, err := client.Call[[]api.Task](ctx, daemon, http.MethodGet, "/inbox", nil)
	unread := inbox{Results: []taskReport{}}
	for _, task := range tasks {
		unread.Results = append(unread.Results, report(task))
		_ = daemon.MarkRead(ctx, task.ID) // at worst it stays in the inbox
	}
	return unread, err
}
