package api

import "time"

// Limits on tasks.
const (
	// MaxTaskBytes bounds a task's text together with its subtasks.
	MaxTaskBytes = 32_000
	// MaxResultBytes bounds one step's result. The rest of a longer one stays in its session's chat.
	MaxResultBytes  = 64_000
	MaxSubtasks     = 8
	MaxTaskDepth    = 2
	MaxRunningTasks = 30
	// MaxUnreadTasks is for one caller's inbox.
	MaxUnreadTasks     = 500
	MaxTimeoutSeconds  = 30 * 24 * 3600
	MaxToolWaitSeconds = 3600
)

// TaskMode is how a task is gone about.
type TaskMode string

// The modes of a task.
const (
	ModeWork   TaskMode = "work"
	ModeThink  TaskMode = "think"
	ModePlan   TaskMode = "plan"
	ModeFanOut TaskMode = "fanout"
	ModeAsk    TaskMode = "ask"
	// ModeAuto is only for asking: the daemon picks one of the others from the text.
	ModeAuto TaskMode = "auto"
)

// TaskRole names a kind of agent. The settings say which agent or preset it is.
type TaskRole string

// The roles.
const (
	RoleThinker TaskRole = "thinker"
	RoleWorker  TaskRole = "worker"
	RoleFast    TaskRole = "fast"
	RoleHeavy   TaskRole = "heavy"
)

// TaskStatus is how far a task, or one step of it, has come.
type TaskStatus string

// The statuses. All from TaskCompleted on are final.
const (
	// TaskPending is a step that has not begun.
	TaskPending TaskStatus = "pending"
	TaskRunning TaskStatus = "running"
	// TaskStuck needs the owner, and goes on afterwards.
	TaskStuck     TaskStatus = "stuck"
	TaskCompleted TaskStatus = "completed"
	TaskFailed    TaskStatus = "failed"
	TaskLost      TaskStatus = "lost"
	TaskTimedOut  TaskStatus = "timed_out"
	TaskCancelled TaskStatus = "cancelled"
)

// Ended is true for a final status.
func (s TaskStatus) Ended() bool { return s != TaskPending && s != TaskRunning && s != TaskStuck }

// NewTask delegates a job. Only Text is required.
type NewTask struct {
	Text string `json:"text"`
	// Mode defaults to fanout with Subtasks, and otherwise to work.
	Mode TaskMode `json:"mode,omitempty"`
	// At most one of Agent, Role and Session says who does it. Agent may also be a preset's name.
	Agent   string   `json:"agent,omitempty"`
	Role    TaskRole `json:"role,omitempty"`
	Session string   `json:"session,omitempty"`
	// Thinker is the agent or preset that writes the plan, in mode plan.
	Thinker  string   `json:"thinker,omitempty"`
	Subtasks []string `json:"subtasks,omitempty"`
	Cwd      string   `json:"cwd,omitempty"`
	// DefaultCwd stands in for Cwd, unless the preset or profile has a folder of its own.
	DefaultCwd string `json:"defaultCwd,omitempty"`
	// Worktree gives each session that may change files its own git worktree.
	Worktree bool `json:"worktree,omitempty"`
	// Keep leaves the sessions running after a clean finish.
	Keep           bool `json:"keep,omitempty"`
	TimeoutSeconds int  `json:"timeoutSeconds,omitempty"`
}

// Task is a delegated job. Once it has ended, it is also the item in its caller's inbox.
type Task struct {
	ID     string     `json:"id"`
	Status TaskStatus `json:"status"`
	Result string     `json:"result"`
	// Problem says why it is stuck, or why it didn't complete.
	Problem string   `json:"problem,omitempty"`
	Text    string   `json:"text"`
	Mode    TaskMode `json:"mode"`
	// Reason says why this mode was picked, if the caller left that open.
	Reason string `json:"reason,omitempty"`
	// Caller is the id of the session that asked, and empty for the owner.
	Caller string     `json:"caller,omitempty"`
	Depth  int        `json:"depth"`
	Steps  []TaskStep `json:"steps"`
	// Unread is true from its end until its caller has seen the result.
	Unread bool `json:"unread"`
	// Clipped is true when the texts are only their starts, as in a list.
	Clipped   bool      `json:"clipped,omitempty"`
	CreatedAt time.Time `json:"createdAt"`
	EndedAt   time.Time `json:"endedAt,omitzero"`
}

// TaskStep is one turn of one session.
type TaskStep struct {
	Role    TaskRole   `json:"role"`
	Agent   string     `json:"agent"`
	Session string     `json:"session,omitempty"`
	Status  TaskStatus `json:"status"`
	// Subtask is its part of a fan-out.
	Subtask string `json:"subtask,omitempty"`
	Result  string `json:"result,omitempty"`
	Problem string `json:"problem,omitempty"`
}
