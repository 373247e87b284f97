// Which sessions sit side by side on a desktop. The URL names the one that has the focus.
import { navigate, redirect, routedSession, sessionURL } from "../app/router";
import { stored } from "../app/stored";
import { toast } from "../ui/toast";

export const mostPanes = 6;
export const dragType = "application/x-agentdeck-session";

export const panes = stored<string[]>("panes", []);
let lastFocused = "";

/** Shows the session where the focus last was, unless it is on screen already. */
export function showInPane(id: string): void {
  panes.update((ids) => {
    if (ids.includes(id)) return ids;
    return ids.length === 0 ? [id] : ids.with(ids.indexOf(lastFocused), id);
  });
  lastFocused = id;
}

export function openBeside(id: string): void {
  const others = panes.value.filter((other) => other !== id);
  if (others.length >= mostPanes) {
    toast(`There is room for ${mostPanes} panes. Close one first.`);
    return;
  }
  panes.update((ids) => (ids.includes(id) ? ids : [...ids, id]));
  navigate(sessionURL(id));
}

/** Puts the session in the place of `target`. If it is on screen already, the two change places. */
export function replacePane(target: string, id: string): void {
  const swap = { [target]: id, [id]: target };
  panes.update((ids) => ids.map((other) => swap[other] ?? other));
  navigate(sessionURL(id));
}

export function closePane(id: string): void {
  const rest = panes.value.filter((other) => other !== id);
  const next = rest.at(-1);
  if (routedSession.value?.id === id) redirect(next ? sessionURL(next) : "/");
  panes.set(rest);
}
