import { CircleAlert, CircleCheck, CircleDashed, CircleSlash, Hand, type IconNode, TimerOff } from "lucide";
import type { Task, TaskMode, TaskStatus } from "../api/types";
import { sessionWithId } from "../deck/sessions";
import { Spinner } from "../ui/Empty";
import { Icon } from "../ui/Icon";

const statuses: Record<TaskStatus, [label: string, icon?: IconNode, tone?: string]> = {
  pending: ["Not begun", CircleDashed, "muted"],
  running: ["Running"],
  stuck: ["Stuck", Hand, "attention"],
  completed: ["Completed", CircleCheck, "muted"],
  failed: ["Failed", CircleAlert, "failed"],
  lost: ["Lost", CircleAlert, "failed"],
  timed_out: ["Timed out", TimerOff, "failed"],
  cancelled: ["Cancelled", CircleSlash, "muted"],
};

export const statusLabel = (status: TaskStatus) => statuses[status][0];

export function StatusIcon({ status }: { status: TaskStatus }) {
  const [, icon, tone] = statuses[status];
  return icon ? <Icon of={icon} class={tone} /> : <Spinner />;
}

export const modeNames: Record<TaskMode, string> = {
  auto: "Auto",
  work: "Work",
  think: "Think",
  plan: "Plan",
  fanout: "Fan out",
  ask: "Ask",
};

export const hasEnded = (task: Task) => Boolean(task.endedAt);

/** A result of the owner's own. An agent's stays unread until that agent has seen it. */
export const inInbox = (task: Task) => task.unread && !task.caller;

/** Status, mode and caller, as in "Running · Plan · for api review". */
export function summary({ status, mode, caller }: Task): string {
  const onBehalf = caller && `for ${sessionWithId(caller)?.name ?? "a deleted session"}`;
  return [statusLabel(status), modeNames[mode], onBehalf].filter(Boolean).join(" · ");
}

export const taskPath = (id: string, rest = "") => `/tasks/${id}${rest}`;
