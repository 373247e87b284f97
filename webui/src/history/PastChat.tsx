import { ChevronLeft, Download, Eye, Radio } from "lucide";
import { useMemo } from "preact/hooks";
import { request } from "../api/client";
import type { ConversationStatus, Session } from "../api/types";
import { Link, navigate, redirect, sessionURL } from "../app/router";
import { Scroller } from "../chat/scroller";
import { Transcript } from "../chat/Transcript";
import { shortPath } from "../deck/describe";
import { addSession, sessionWithId } from "../deck/sessions";
import { Loading, Problem } from "../ui/Empty";
import { Icon, IconButton } from "../ui/Icon";
import { toastFailure } from "../ui/toast";
import { useAction } from "../ui/useAction";
import { exportMarkdown } from "./exportMarkdown";
import { conversationURL } from "./urls";
import { usePast } from "./usePast";

function returnToList() {
  if (history.state?.cameFrom === "/history") history.back();
  else redirect("/history");
}

function NextStep({ status: { conversation, outside, readOnly, picker } }: { status: ConversationStatus }) {
  const holder = sessionWithId(conversation.session ?? "");
  const goOn = useAction(async () => {
    const session = await request<Session>("POST", `${conversationURL(conversation.id)}/continue`);
    addSession(session);
    navigate(sessionURL(session.id));
  });
  if (holder && !outside) {
    return (
      <Link to={sessionURL(holder.id)} class="button primary">
        Go to its session
      </Link>
    );
  }
  if (readOnly) {
    return (
      <p class="ended-title hint" role="status">
        <Icon of={outside ? Radio : Eye} class={outside ? "accent" : ""} />
        <span>
          <b>{outside ? "Live, read-only." : "Read-only."}</b> {readOnly}
        </span>
      </p>
    );
  }
  return (
    <>
      {picker && <p class="hint">This agent opens its own list of conversations. Choose this one there.</p>}
      <Problem text={goOn.error} />
      <button type="button" class="button primary" aria-disabled={goOn.busy} onClick={() => goOn.run()}>
        {goOn.busy ? "Starting…" : "Continue"}
      </button>
    </>
  );
}

export function PastChat({ id }: { id: string }) {
  const { conversation, status, problem, retry } = usePast(id);
  const scroller = useMemo(() => new Scroller(), []);
  const about = status?.conversation;
  const save = useAction(async () => about && exportMarkdown(about).catch(toastFailure));
  const held = conversation.held.value;
  return (
    <div class="pane">
      <header class="bar session-bar">
        <Link to="/history" go={returnToList} class="icon-button back" aria-label="Back to History">
          <Icon of={ChevronLeft} />
        </Link>
        <div class="session-title">
          <h1 class="clip">{about?.title ?? "Conversation"}</h1>
          {about && (
            <p>
              <span class="clip">{[about.agent, shortPath(about.cwd)].filter(Boolean).join(" · ")}</span>
            </p>
          )}
        </div>
        {about && held && (
          <IconButton icon={Download} label="Export as Markdown" aria-disabled={save.busy} onClick={() => save.run()} />
        )}
      </header>
      <div class="chat">
        {held?.messages.length ? (
          <Transcript conversation={conversation} scroller={scroller} />
        ) : held || problem ? (
          <div class="empty">{held && "This conversation has no messages."}</div>
        ) : (
          <Loading />
        )}
        {(status || problem) && (
          <div class="ended stack">
            <Problem text={problem} retry={retry} />
            {status && held && <NextStep status={status} />}
          </div>
        )}
      </div>
    </div>
  );
}
