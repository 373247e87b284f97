// Holds each message on this device until the room shows it. Its id makes posting it twice harmless.
import { effect } from "@preact/signals";
import { hasCode, messageOf, request } from "../api/client";
import type { NewRoomMessage, RoomMessage } from "../api/types";
import { stored } from "../app/stored";
import { link } from "../link/events";
import { roomPath } from "./places";

const retryMs = 3000;

export interface Unsent {
  id: string;
  room: string;
  text: string;
  /** Its number in the room, once the daemon has taken it. */
  number?: number;
  /** Why the daemon would not take it. It then waits for the owner. */
  refusal?: string;
}

export const unsent = stored<Unsent[]>("roomOutbox", []);

export const queuePost = (room: string, text: string) =>
  unsent.update((items) => [...items, { id: crypto.randomUUID(), room, text }]);

export const dropUnsent = (fits: (item: Unsent) => boolean) =>
  unsent.update((items) => items.filter((item) => !fits(item)));

const nextToPost = () => unsent.value.find(({ number, refusal }) => !number && !refusal);

/** Returns false if it is not known whether the daemon got it. */
async function post({ id, room, text }: Unsent): Promise<boolean> {
  const outcome = await request<RoomMessage, NewRoomMessage>("POST", roomPath(room, "/messages"), { id, text }).then(
    ({ number }) => ({ number }),
    (error) => (hasCode(error, "unreachable", "login_required", "throttled") ? null : { refusal: messageOf(error) }),
  );
  if (outcome) unsent.update((items) => items.map((item) => (item.id === id ? { ...item, ...outcome } : item)));
  return outcome !== null;
}

let posting = false;

async function postAll() {
  if (posting) return;
  posting = true;
  for (let item = nextToPost(); item && link.online.peek(); item = nextToPost()) {
    if (!(await post(item))) await new Promise((resolve) => setTimeout(resolve, retryMs));
  }
  posting = false;
}

effect(() => {
  if (link.online.value && nextToPost()) queueMicrotask(postAll);
});
