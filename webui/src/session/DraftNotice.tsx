import { TextCursorInput } from "lucide";
import { request, sessionPath } from "../api/client";
import type { DraftDiscard, Session } from "../api/types";
import { Link, redirect, sessionURL } from "../app/router";
import { Icon } from "../ui/Icon";
import { openSheet, SheetForm } from "../ui/Sheet";

/** Text that was typed at the desk and not sent. Nothing is typed on top of it, so it holds everything else up. */
export function DraftNotice({ id, draft }: { id: string; draft: string }) {
  const discard = () => request<Session, DraftDiscard>("POST", sessionPath(id, "/discard-draft"), { draft });
  const confirm = () =>
    openSheet(
      "Discard this text?",
      <SheetForm verb="Discard" danger submit={discard}>
        <pre class="detail">{draft}</pre>
      </SheetForm>,
    );
  return (
    <div class="notice needs-you" role="alert">
      <Icon of={TextCursorInput} />
      <div>
        <strong>Text in the agent's own input box is in the way</strong>
        <p class="clip">{draft}</p>
        <div class="notice-actions">
          <Link to={sessionURL(id, "terminal")} go={redirect} class="button">
            Open the terminal
          </Link>
          <button type="button" class="button" onClick={confirm}>
            Discard it
          </button>
        </div>
      </div>
    </div>
  );
}
