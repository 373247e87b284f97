import { ListChecks } from "lucide";
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { request } from "../api/client";
import type { Task } from "../api/types";
import { Link } from "../app/router";
import { age } from "../deck/describe";
import { PageTabs } from "../deck/Tabs";
import { revisionOf } from "../link/changes";
import { Empty, Loading, Problem } from "../ui/Empty";
import { toastFailure } from "../ui/toast";
import { useLoaded } from "../ui/useAction";
import { hasEnded, inInbox, StatusIcon, summary, taskPath } from "./describe";
import { Step } from "./Step";

const donePage = 20;

const plain = (markdown: string) => markdown.replace(/^#{1,6} |^```.*|\*\*|`/gm, "");

function Row({ task }: { task: Task }) {
  const time = task.endedAt ?? task.createdAt;
  const preview = hasEnded(task) && plain(task.problem || task.result);
  return (
    <li class="row" data-attention={task.status === "stuck"} aria-label={task.text}>
      <Link to={taskPath(task.id)} class="row-link">
        <StatusIcon status={task.status} />
        <span class="row-title">
          <strong class="clip">{task.text}</strong>
          {inInbox(task) && <span class="unseen" role="img" aria-label="Unread" />}
        </span>
        <span class="row-meta">
          <span class="clip">{summary(task)}</span>
          <time dateTime={time}>· {age(time, Date.now())}</time>
        </span>
        {preview && <span class="row-preview">{preview}</span>}
      </Link>
      {!hasEnded(task) && task.steps.map((step, index) => <Step key={index} step={step} />)}
    </li>
  );
}

function Group({ title, tasks, children }: { title: string; tasks: Task[]; children?: ComponentChildren }) {
  if (tasks.length === 0) return null;
  return (
    <section aria-label={title}>
      <div class="task-head">
        <h2 class="caption">{title}</h2>
        {children}
      </div>
      <ul>
        {tasks.map((task) => (
          <Row key={task.id} task={task} />
        ))}
      </ul>
    </section>
  );
}

async function markRead(tasks: Task[]) {
  for (const { id } of tasks) await request("POST", taskPath(id, "/read"));
}

export function Board() {
  const [wanted, setWanted] = useState(donePage);
  const load = () => request<Task[]>("GET", `/tasks?done=${wanted + 1}`);
  const { value, error, retry } = useLoaded(load, `${revisionOf("/tasks")} ${wanted}`);
  const tasks = value ?? [];
  const inbox = tasks.filter(inInbox);
  const done = tasks.filter((task) => hasEnded(task) && !inInbox(task));
  return (
    <>
      <header class="bar task-head">
        <h1>Tasks</h1>
        <Link to="/tasks/new" class="button quiet">
          New task
        </Link>
      </header>
      <div class="scroll">
        <div class="page task-board">
          <Problem text={error} retry={retry} />
          {!value && !error && <Loading />}
          {value?.length === 0 && (
            <Empty icon={ListChecks} title="No tasks yet">
              <p>Hand a job to an agent, or to several. The result comes back here.</p>
              <Link to="/tasks/new" class="button primary">
                Delegate a task
              </Link>
            </Empty>
          )}
          <Group title="Needs you" tasks={tasks.filter(({ status }) => status === "stuck")} />
          <Group title="Inbox" tasks={inbox}>
            <button type="button" class="button quiet" onClick={() => markRead(inbox).catch(toastFailure)}>
              Mark all read
            </button>
          </Group>
          <Group title="Running" tasks={tasks.filter(({ status }) => status === "running")} />
          <Group title="Done" tasks={done.slice(0, wanted)} />
          {done.length > wanted && (
            <button type="button" class="button" onClick={() => setWanted(wanted + 2 * donePage)}>
              Show older
            </button>
          )}
        </div>
      </div>
      <PageTabs />
    </>
  );
}
