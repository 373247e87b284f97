import { request, sessionPath } from "../api/client";
import type { Session } from "../api/types";
import { openSheet, SheetForm } from "../ui/Sheet";

export const resume = (id: string) => request<Session>("POST", sessionPath(id, "/resume"));

/** Asks before a message starts a stopped agent again. `send` runs only once it has started. */
export function offerResume({ id, name }: Session, send: () => unknown): void {
  openSheet(
    "Resume this session?",
    <SheetForm verb="Resume and send" submit={() => resume(id).then(send)}>
      <p>
        <b>{name}</b> has stopped. It starts again on the same conversation, and then gets your message.
      </p>
    </SheetForm>,
  );
}
