package main

import (
	"errors"
	"fmt"
	"io"
	"math"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/agentdeck/agentdeck/internal/api"
	"github.com/agentdeck/agentdeck/internal/client"
)

type taskCommands struct {
	Run    taskRunCommand    `cmd:"" help:"Give a job to a new session, or to one that runs."`
	Go     taskGoCommand     `cmd:"" help:"Pick the mode from the text, say which, and wait for the result."`
	Ask    taskAskCommand    `cmd:"" help:"Put a question to an idle session, and wait for its answer."`
	List   taskListCommand   `cmd:"" help:"List the tasks, newest first."`
	Status taskStatusCommand `cmd:"" help:"Show a task, and its result if it has one."`
	Cancel taskCancelCommand `cmd:"" help:"End a task, and stop the sessions that it started."`
}

// taskText is what every way of starting a task takes.
type taskText struct {
	Text    string        `arg:"" help:"The text, or - to read it from stdin. Put -- before one that starts with a dash."`
	Timeout time.Duration `placeholder:"30m" help:"End the task after this long. By default it has all the time it needs."`
}

type taskJob struct {
	taskText
	Agent    string   `placeholder:"NAME" help:"The agent or preset that does it."`
	Role     string   `placeholder:"NAME" help:"Or its role: thinker, worker, fast or heavy. The default follows the mode."`
	Session  string   `placeholder:"SESSION" help:"Or a running session to reuse."`
	Thinker  string   `placeholder:"NAME" help:"The agent or preset that writes the plan."`
	Subtask  []string `placeholder:"TEXT" sep:"none" help:"One part of a fan-out. Repeat it for each."`
	Cwd      string   `placeholder:"DIR" help:"The folder to work in. The default is the preset's, or the current one."`
	Worktree bool     `help:"Give each worker its own git worktree and branch."`
	Keep     bool     `help:"Leave the sessions running afterwards."`
}

type taskRunCommand struct {
	taskJob
	Mode string `placeholder:"MODE" help:"work (the default), think (read-only), plan (a thinker plans for a worker) or fanout."`
	Wait bool   `help:"Wait, and print the result. The exit status is 0 completed, 2 failed, 3 lost, 4 timed out or 5 cancelled."`
}

func (c taskRunCommand) Run(i *invocation) error { return c.delegate(i, api.TaskMode(c.Mode), c.Wait) }

type taskGoCommand struct {
	taskJob
	Wait bool `default:"true" negatable:"" help:"Wait, and print the result."`
}

func (c taskGoCommand) Run(i *invocation) error { return c.delegate(i, api.ModeAuto, c.Wait) }

type taskAskCommand struct {
	sessionArgument
	taskText
	Wait bool `default:"true" negatable:"" help:"Wait, and print the answer."`
}

func (c taskAskCommand) Run(i *invocation) error {
	return c.start(i, api.NewTask{Mode: api.ModeAsk, Session: c.Session}, c.Wait)
}

func (j taskJob) delegate(i *invocation, mode api.TaskMode, wait bool) error {
	here, err := os.Getwd()
	if j.Cwd != "" && !filepath.IsAbs(j.Cwd) && j.Cwd != "~" && !strings.HasPrefix(j.Cwd, "~/") {
		if err != nil {
			return err
		}
		j.Cwd = here + "/" + j.Cwd
	}
	return j.start(i, api.NewTask{
		Mode: mode, Agent: j.Agent, Role: api.TaskRole(j.Role), Session: j.Session, Thinker: j.Thinker, Subtasks: j.Subtask,
		Cwd: j.Cwd, DefaultCwd: here, Worktree: j.Worktree, Keep: j.Keep,
	}, wait)
}

func (t taskText) start(i *invocation, request api.NewTask, wait bool) error {
	if t.Text == "-" {
		text, err := io.ReadAll(io.LimitReader(os.Stdin, api.MaxTaskBytes+1))
		if err != nil {
			return err
		}
		t.Text = string(text)
	}
	if len(t.Text) > api.MaxTaskBytes {
		return fmt.Errorf("a task can have at most %d bytes; put longer text in a file and name that", api.MaxTaskBytes)
	}
	if !utf8.ValidString(t.Text + strings.Join(request.Subtasks, " ")) {
		return errors.New("the text isn't UTF-8; convert it first")
	}
	if t.Timeout < 0 {
		return errors.New("--timeout can't be negative")
	}
	request.Text, request.TimeoutSeconds = strings.TrimPrefix(t.Text, "\ufeff"), int(math.Ceil(t.Timeout.Seconds()))
	task, err := i.daemon().StartTask(i, request)
	switch {
	case err != nil:
		return err
	case !wait:
		return i.print(task, describeTask(task))
	case !i.json:
		// On stderr, so that the output is the result alone.
		fmt.Fprintln(os.Stderr, taskHeadline(task))
	}
	return i.awaitTask(task.ID)
}

// outcomeError is a task that didn't complete.
type outcomeError struct{ task api.Task }

func (e outcomeError) Error() string {
	return fmt.Sprintf("task %s %s: %s", e.task.ID, statusWords(e.task.Status), e.task.Problem)
}

// ExitCode leaves 1 for a command that went wrong itself.
func (e outcomeError) ExitCode() int {
	return max(2, map[api.TaskStatus]int{api.TaskLost: 3, api.TaskTimedOut: 4, api.TaskCancelled: 5}[e.task.Status])
}

func (i *invocation) awaitTask(id string) error {
	task, err := i.daemon().AwaitTask(i, id)
	if i.Err() != nil {
		return fmt.Errorf("stopped waiting; task %s goes on, and its result will be in `agentdeck inbox`", id)
	}
	if err == nil {
		err = i.printResult(task, task.Result)
	}
	if err == nil && task.Status != api.TaskCompleted {
		return outcomeError{task}
	}
	return err
}

// printResult marks a result as read only once it has been printed.
func (i *invocation) printResult(task api.Task, text string) error {
	if err := i.print(task, text); err != nil {
		return err
	}
	if task.Unread {
		_ = i.daemon().MarkRead(i, task.ID) // at worst it stays in the inbox
	}
	return nil
}

type taskListCommand struct{}

func (taskListCommand) Run(i *invocation) error {
	tasks, err := client.Call[[]api.Task](i, i.daemon(), http.MethodGet, "/tasks", nil)
	if err != nil {
		return err
	}
	return i.print(tasks, describeTasks(tasks))
}

type taskStatusCommand struct {
	Task string `arg:"" help:"An id, or a unique id prefix."`
	Wait bool   `help:"Wait, and print the result, as task run --wait does."`
}

func (c taskStatusCommand) Run(i *invocation) error {
	task, err := i.daemon().Task(i, c.Task)
	if err != nil {
		return err
	}
	if c.Wait {
		return i.awaitTask(task.ID)
	}
	return i.print(task, describeTask(task))
}

type taskCancelCommand struct {
	Task string `arg:"" help:"An id, or a unique id prefix."`
}

func (c taskCancelCommand) Run(i *invocation) error {
	task, err := i.daemon().CancelTask(i, c.Task)
	if err != nil {
		return err
	}
	return i.print(task, describeTask(task))
}
