import { Hourglass } from "lucide";
import { request, sessionPath } from "../api/client";
import type { ContinueWhen, Limit, LimitChoice, Session } from "../api/types";
import { moment } from "../deck/describe";
import { Problem } from "../ui/Empty";
import { Icon } from "../ui/Icon";
import { useAction } from "../ui/useAction";

function outlook({ resetsAt, continue: goesOn }: Limit): string {
  if (!resetsAt) return "The agent didn't say when it resets. Messages wait until you try again.";
  return goesOn
    ? `It will be told to continue at the reset, ${moment(resetsAt)}.`
    : `It resets ${moment(resetsAt)}. Messages wait until then.`;
}

export function LimitNotice({ id, limit }: { id: string; limit: Limit }) {
  const choose = useAction((when: ContinueWhen) =>
    request<Session, LimitChoice>("PUT", sessionPath(id, "/limit"), { continue: when }),
  );
  const button = (label: string, when: ContinueWhen, look = "button") => (
    <button type="button" class={look} aria-disabled={choose.busy} onClick={() => choose.run(when)}>
      {label}
    </button>
  );
  return (
    <section class="notice" aria-label="Usage limit">
      <Icon of={Hourglass} />
      <div>
        <strong>This agent has hit its usage limit</strong>
        <p role="status">{outlook(limit)}</p>
        <Problem text={choose.error} />
        <div class="notice-actions">
          {limit.continue && button("Don't continue", "never")}
          {!limit.continue && limit.resetsAt && button("Continue at the reset", "reset", "button primary")}
          {button("Try now", "now")}
        </div>
      </div>
    </section>
  );
}
