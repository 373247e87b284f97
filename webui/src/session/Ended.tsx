import { useLayoutEffect, useRef } from "preact/hooks";
import { request, sessionPath } from "../api/client";
import type { Screen, Session } from "../api/types";
import { clearDraft, draftFor, setDraftText } from "../compose/drafts";
import { stateLabel } from "../deck/describe";
import { confirmDelete } from "../deck/SessionMenu";
import { StateIcon } from "../deck/StateIcon";
import { startSession } from "../start/startSession";
import { Problem } from "../ui/Empty";
import { useAction, useLoaded } from "../ui/useAction";
import { resume } from "./resume";

export function LastOutput({ id }: { id: string }) {
  const output = useRef<HTMLElement>(null);
  const screen = useLoaded(() => request<Screen>("GET", sessionPath(id, "/screen")), id);
  useLayoutEffect(() => output.current?.scrollTo(0, output.current.scrollHeight), [screen.value]);
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
    <section ref={output} class="last-output" aria-label="Last output" tabIndex={0}>
      {screen.value && <pre>{screen.value.text.trim().replace(/\n{3,}/g, "\n\n") || "It left no output."}</pre>}
      <Problem text={screen.error} retry={screen.retry} />
    </section>
  );
}

/** What can be done once the agent has ended. */
export function Ended({ session, withOutput }: { session: Session; withOutput?: boolean }) {
  const { id, agent, host, cwd, exit } = session;
  const draft = draftFor(id).text;
  const again = useAction(() => resume(id));
  const restart = useAction(async () => {
    const next = await startSession({ agent, host, cwd });
    setDraftText(next.id, draft);
    clearDraft(id);
  });
  return (
    <div class="ended stack">
      <p class="ended-title">
        <StateIcon session={session} />
        <strong>{stateLabel(session)}</strong>
      </p>
      {withOutput && exit?.reason === "ended" && <LastOutput id={id} />}
      <Problem text={again.error || restart.error} />
      <div class="actions">
        <button type="button" class="button failed" onClick={() => confirmDelete(session)}>
          Delete
        </button>
        <button type="button" class="button" aria-disabled={restart.busy} onClick={() => restart.run()}>
          New session here
        </button>
        <button type="button" class="button primary" aria-disabled={again.busy} onClick={() => again.run()}>
          Resume
        </button>
      </div>
    </div>
  );
}
