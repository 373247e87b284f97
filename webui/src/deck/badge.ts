import { effect } from "@preact/signals";
import { routedSession } from "../app/router";
import { sessions, sessionWithId, waiting } from "./sessions";

/** Keeps the number of sessions that need the owner in the tab's title and on the installed app's icon. */
export function showWaitingCount(): void {
  effect(() => {
    const count = waiting.value.length;
    const name = sessionWithId(routedSession.value?.id ?? "")?.name;
    document.title = `${count ? `(${count}) ` : ""}${name ? `${name} · ` : ""}Agent Deck`;
  });
  let shown: number | undefined;
  effect(() => {
    if (!sessions.value || waiting.value.length === shown) return;
    shown = waiting.value.length;
    // Refused wherever the app isn't installed.
    navigator.setAppBadge?.(shown).catch(() => {});
  });
}
