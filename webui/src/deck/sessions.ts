import { batch, computed, signal } from "@preact/signals";
import { loginKey } from "../api/client";
import type { Session, Status } from "../api/types";
import { onEvent } from "../link/events";

/** Most recently active first. Null until the daemon has sent them. They are never stored on the device. */
export const sessions = signal<Session[] | null>(null);
export const status = signal<Status | null>(null);

export const needsOwner = (session: Session) =>
  session.state === "waiting" || (session.state !== "exited" && Boolean(session.draft));

export const waiting = computed(() => sessions.value?.filter(needsOwner) ?? []);

export const sessionWithId = (id: string) => sessions.value?.find((session) => session.id === id);

function replaceAll(list: Session[]) {
  sessions.value = list.toSorted((a, b) => Date.parse(b.activeAt) - Date.parse(a.activeAt));
}

const allBut = (id?: string) => sessions.value?.filter((session) => session.id !== id) ?? [];

/** Shows a session that was just created. The socket's word on it, which may have come first, is newer. */
export function addSession(session: Session): void {
  if (sessions.value && !sessionWithId(session.id)) replaceAll([session, ...sessions.value]);
}

onEvent((event) =>
  batch(() => {
    if (event.status) status.value = event.status;
    if (event.type === "hello") replaceAll(event.sessions ?? []);
    if (event.type === "removed") replaceAll(allBut(event.id));
    if (event.session) replaceAll([event.session, ...allBut(event.session.id)]);
  }),
);

computed(() => loginKey.value).subscribe((key) => {
  if (!key) sessions.value = null;
});
