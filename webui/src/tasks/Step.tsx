import { ChevronRight } from "lucide";
import type { TaskStep } from "../api/types";
import { Link, sessionURL } from "../app/router";
import { sessionWithId } from "../deck/sessions";
import { fitsInList, PromptCard, PromptSummary } from "../prompt/PromptCard";
import { Icon } from "../ui/Icon";
import { StatusIcon, statusLabel } from "./describe";

/** One step, which leads to its session, with the question that it is stuck on. */
export function Step({ step }: { step: TaskStep }) {
  const session = sessionWithId(step.session ?? "");
  const prompt = step.status === "stuck" && session?.prompt;
  const gone = step.session && !session ? " · Session deleted" : "";
  const words = (
    <>
      <StatusIcon status={step.status} />
      <span class="clip">
        <b>{step.agent}</b> · {step.subtask ?? step.role}
      </span>
      <small>{statusLabel(step.status) + gone}</small>
    </>
  );
  if (!session) return <div class="item task-step">{words}</div>;
  return (
    <>
      <Link to={sessionURL(session.id)} class="item task-step">
        {words}
        <Icon of={ChevronRight} class="muted" />
      </Link>
      {prompt &&
        (fitsInList(prompt) ? (
          <PromptCard session={session.id} prompt={prompt} />
        ) : (
          <PromptSummary session={session} />
        ))}
    </>
  );
}
