import { BellOff, Columns2, Ellipsis } from "lucide";
import type { Limit, Session } from "../api/types";
import { isDesktop } from "../app/device";
import { Link, routedSession, sessionURL } from "../app/router";
import { drafts } from "../compose/drafts";
import { outbox } from "../compose/outbox";
import { dragType, openBeside, panes } from "../desk/panes";
import { fitsInList, PromptCard, PromptSummary } from "../prompt/PromptCard";
import { Icon, IconButton } from "../ui/Icon";
import { age, moment, stateLabel, whereabouts } from "./describe";
import { openSessionMenu } from "./SessionMenu";
import { StateIcon } from "./StateIcon";
import { needsOwner } from "./sessions";

const limitOutlook = ({ resetsAt, continue: goesOn }: Limit) =>
  resetsAt ? `${goesOn ? "Continues" : "Resets"} ${moment(resetsAt)}` : "";

/** The one line under a row's name, and the word that sets it apart from what the agent said. */
function summary(session: Session): [tag: string, text: string] {
  const unsent = outbox.value.filter((item) => item.session === session.id);
  const refused = unsent.find((item) => item.refusal);
  const queued = unsent.length + session.queued;
  const draft = drafts.value[session.id]?.text;
  if (refused) return ["Not sent", refused.text];
  if (session.outage) return [session.outage.pending ? stateLabel(session) : "Reconnecting", session.outage.error];
  if (session.state === "exited") return [stateLabel(session), session.preview];
  if (session.draft) return ["Held up", "There is text in the agent's own input box."];
  if (session.limit) return ["At its limit", limitOutlook(session.limit)];
  if (draft) return ["Draft", draft];
  if (queued) return [`${queued} queued`, session.preview];
  return ["", session.state === "starting" ? "Starting…" : session.preview];
}

export function SessionRow({ session, now }: { session: Session; now: number }) {
  const { id, name, prompt } = session;
  const [tag, text] = summary(session);
  const isOpen = isDesktop.value && panes.value.includes(id);
  return (
    <li class="row" data-attention={needsOwner(session)} data-open={isOpen} aria-label={name}>
      <div class="row-head">
        <Link
          to={sessionURL(id)}
          class="row-link"
          aria-current={routedSession.value?.id === id ? "page" : undefined}
          onDragStart={(event) => event.dataTransfer?.setData(dragType, id)}
        >
          <StateIcon session={session} />
          <span class="row-title">
            <strong class="clip">{name}</strong>
            {session.unseen && <span class="unseen" role="img" aria-label="Unseen output" />}
          </span>
          <span class="row-meta">
            <span class="clip">{whereabouts(session)}</span>
            <time dateTime={session.activeAt}>· {age(session.activeAt, now)}</time>
            {session.muted && (
              <span role="img" aria-label="Muted">
                <Icon of={BellOff} />
              </span>
            )}
          </span>
          {!prompt && (tag || text) && (
            <span class="row-preview">
              {tag && <b>{text ? `${tag} · ` : tag}</b>}
              {text}
            </span>
          )}
        </Link>
        {isDesktop.value && !isOpen && (
          <IconButton class="small beside" icon={Columns2} label="Open beside" onClick={() => openBeside(id)} />
        )}
        <IconButton class="small" icon={Ellipsis} label="Session menu" onClick={() => openSessionMenu(session)} />
      </div>
      {prompt &&
        (fitsInList(prompt) ? <PromptCard session={id} prompt={prompt} /> : <PromptSummary session={session} />)}
    </li>
  );
}
