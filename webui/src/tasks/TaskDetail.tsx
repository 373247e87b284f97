import { useEffect } from "preact/hooks";
import { request } from "../api/client";
import type { Task } from "../api/types";
import { Markdown } from "../chat/Markdown";
import { moment } from "../deck/describe";
import { revisionOf } from "../link/changes";
import { CopyButton } from "../ui/Copy";
import { Loading, Problem } from "../ui/Empty";
import { openSheet, SheetForm } from "../ui/Sheet";
import { useLoaded } from "../ui/useAction";
import { hasEnded, inInbox, StatusIcon, summary, taskPath } from "./describe";
import { Step } from "./Step";
import { Subpage } from "./Subpage";

/** The rest of a longer task goes below its result. */
const leadLength = 280;

function Answer({ title, text }: { title: string; text?: string }) {
  if (!text) return null;
  return (
    <section aria-label={title}>
      <div class="task-head">
        <h2 class="caption">{title}</h2>
        <CopyButton text={text} label={`Copy the ${title.toLowerCase()}`} />
      </div>
      <div class="card padded">
        <Markdown text={text} />
      </div>
    </section>
  );
}

const confirmCancel = ({ id }: Task) =>
  openSheet(
    "End this task?",
    <SheetForm verb="End the task" danger submit={() => request("POST", taskPath(id, "/cancel"))}>
      <p>Its agents stop, with any tasks that they have delegated. Their chats and the files that they changed stay.</p>
    </SheetForm>,
  );

function Details({ task }: { task: Task }) {
  const unread = inInbox(task);
  useEffect(() => {
    // If this fails, the result only stays in the inbox.
    if (unread) request("POST", taskPath(task.id, "/read")).catch(() => {});
  }, [unread]);
  const letters = [...task.text];
  const isLong = letters.length > leadLength;
  const wentWrong = hasEnded(task) && task.status !== "cancelled";
  return (
    <>
      <div>
        <p class="task-text">{isLong ? `${letters.slice(0, leadLength).join("")}…` : task.text}</p>
        <p class="hint">
          <StatusIcon status={task.status} /> {summary(task)}
          {task.reason && `, because ${task.reason}`} · {task.endedAt ? "ended" : "started"}{" "}
          {moment(task.endedAt ?? task.createdAt)}
        </p>
      </div>
      {wentWrong ? <Problem text={task.problem ?? ""} /> : task.problem && <p class="hint">{task.problem}</p>}
      <Answer title="Result" text={task.result} />
      <section aria-label="Sessions">
        <h2 class="caption">Sessions</h2>
        <ul>
          {task.steps.map((step, index) => (
            <li key={index} class="row" data-attention={step.status === "stuck"}>
              <Step step={step} />
            </li>
          ))}
        </ul>
      </section>
      {task.mode === "plan" && <Answer title="Plan" text={task.steps[0]?.result} />}
      {isLong && <Answer title="Whole task" text={task.text} />}
      {!hasEnded(task) && (
        <button type="button" class="button" onClick={() => confirmCancel(task)}>
          Cancel the task
        </button>
      )}
    </>
  );
}

export function TaskDetail({ id }: { id: string }) {
  const { value: task, error, retry } = useLoaded(() => request<Task>("GET", taskPath(id)), revisionOf("/tasks"));
  return (
    <Subpage title="Task">
      <Problem text={error} retry={retry} />
      {task ? <Details task={task} /> : !error && <Loading />}
    </Subpage>
  );
}
