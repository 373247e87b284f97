import type { Session } from "../api/types";
import { hostName } from "../hosts/names";
import { needsOwner, status } from "./sessions";

export const folderName = (path: string) => (path === status.value?.home ? "~" : path.split("/").at(-1) || "/");

export function shortPath(path: string): string {
  const home = status.value?.home;
  return home && `${path}/`.startsWith(`${home}/`) ? `~${path.slice(home.length)}` : path;
}

/** A session's whole folder. Only this computer's home is known, so another host's path stays as it is. */
export const fullPlace = ({ host, cwd }: Session) => (hostName(host) ? `${cwd} on ${hostName(host)}` : shortPath(cwd));

/** Agent, host and folder, as in "claude · api". */
export const whereabouts = ({ agent, host, cwd }: Session) =>
  [agent, hostName(host), folderName(cwd)].filter(Boolean).join(" · ");

export function stateLabel(session: Session): string {
  if (needsOwner(session)) return "Needs you";
  if (session.outage?.pending) return session.outage.pending === "delete" ? "Will be deleted" : "Will be stopped";
  if (session.limit && session.state === "idle") return "At its limit";
  if (session.archived) return "Archived";
  if (session.state !== "exited") return session.state.charAt(0).toUpperCase() + session.state.slice(1);
  const { reason, status: code } = session.exit ?? {};
  if (reason === "stopped") return "Stopped";
  if (session.exit?.interrupted) return "Interrupted";
  if (reason === "vanished") return "Gone from tmux";
  return typeof code === "number" ? `Exited with status ${code}` : "Exited";
}

export function age(time: string, now: number): string {
  const minutes = Math.floor((now - Date.parse(time)) / 60_000);
  if (minutes < 1) return "now";
  if (minutes < 60) return `${minutes}m`;
  return minutes < 24 * 60 ? `${Math.floor(minutes / 60)}h` : `${Math.floor(minutes / (24 * 60))}d`;
}

/** A time in the viewer's zone, as in "at 4:39 PM" or "on Thu, Nov 5 at 4:39 PM". */
export function moment(time: string): string {
  const date = new Date(time);
  const clock = `at ${date.toLocaleTimeString(undefined, { timeStyle: "short" })}`;
  if (date.toDateString() === new Date().toDateString()) return clock;
  return `on ${date.toLocaleDateString(undefined, { weekday: "short", month: "short", day: "numeric" })} ${clock}`;
}

/** macOS spells Korean folder names in decomposed letters, and keyboards type composed ones. */
const fold = (text: string) => text.normalize("NFC").toLowerCase();

export function matches(text: string, query: string): boolean {
  const haystack = fold(text);
  return fold(query)
    .split(/\s+/)
    .every((word) => haystack.includes(word));
}

export const sessionMatches = (session: Session, query: string) =>
  matches(
    [session.name, session.agent, hostName(session.host), shortPath(session.cwd), session.preview].join(" "),
    query,
  );
