// Holds each message on this device until the daemon has it. Its id makes sending it twice harmless.
import { batch, effect, signal } from "@preact/signals";
import { hasCode, messageOf, request, sessionPath } from "../api/client";
import type { Delivery, MessageEdit, NewMessage } from "../api/types";
import { stored } from "../app/stored";
import { sessionWithId } from "../deck/sessions";
import { link, onEvent } from "../link/events";
import { toast } from "../ui/toast";
import { changeDraft, type Draft, firstPromptKey } from "./drafts";

const retryMs = 3000;

export interface Outgoing extends Draft {
  id: string;
  session: string;
  /** The daemon may have it already. */
  posted?: boolean;
  /** What the owner has done to it since, which the daemon's copy must follow. */
  change?: "edited" | "cancelled";
  /** Why the daemon would not take it. It then waits for the owner. */
  refusal?: string;
}

export const outbox = stored<Outgoing[]>("outbox", []);

/** Taken by the daemon but not yet in a chat event. Showing these keeps a bubble from blinking out. */
export const handedOver = signal<Outgoing[]>([]);

export function enqueue(session: string, { text, attachments }: Draft, id: string = crypto.randomUUID()): void {
  outbox.update((items) => [...items.filter((item) => item.id !== id), { id, session, text, attachments }]);
}

export function amend(id: string, change: Partial<Outgoing>): void {
  outbox.update((items) => items.map((item) => (item.id === id ? { ...item, ...change } : item)));
}

export const withdraw = (id: string) => outbox.update((items) => items.filter((item) => item.id !== id));

export const messagePath = (session: string, id: string) => sessionPath(session, `/messages/${encodeURIComponent(id)}`);

const nextToPost = () => outbox.value.find((item) => !item.refusal);

function rescue({ id, text }: Outgoing) {
  changeDraft(firstPromptKey, (draft) => ({ ...draft, text: [draft.text, text].filter(Boolean).join("\n\n") }));
  withdraw(id);
  toast("A message's session was deleted before it could be sent. Its text is kept under New.");
}

async function handOver({ id, session, text, attachments, change }: Outgoing) {
  const message = { id, text, attachments: attachments.map((attachment) => attachment.id) };
  if (change !== "cancelled") await request<Delivery, NewMessage>("POST", sessionPath(session, "/messages"), message);
  try {
    if (change === "edited") await request<Delivery, MessageEdit>("PATCH", messagePath(session, id), { text });
    if (change === "cancelled") await request("DELETE", messagePath(session, id));
  } catch (error) {
    if (hasCode(error, "conflict")) toast(`A message had been typed before it could be ${change}.`);
    else if (!hasCode(error, "not_found")) throw error;
  }
}

/** Returns false if it is not known whether the daemon got it. */
async function post(item: Outgoing): Promise<boolean> {
  const { id, session } = item;
  amend(id, { posted: true });
  try {
    await handOver(item);
    const now = outbox.peek().find((other) => other.id === id);
    // It goes round again if it was changed on its way.
    if (now && (now.change !== item.change || now.text !== item.text)) return true;
    batch(() => {
      if (now && !now.change) handedOver.value = [...handedOver.value, item];
      withdraw(id);
    });
  } catch (error) {
    if (hasCode(error, "unreachable", "login_required", "throttled")) return false;
    if (hasCode(error, "not_found") && !sessionWithId(session)) rescue(item);
    else amend(id, { posted: false, change: undefined, refusal: messageOf(error) });
  }
  return true;
}

let flushing = false;
let retry: number | undefined;

async function flush() {
  if (flushing || !link.online.peek()) return;
  flushing = true;
  clearTimeout(retry);
  let item = nextToPost();
  while (item && (await post(item))) item = nextToPost();
  flushing = false;
  if (!item) return;
  link.wake();
  retry = window.setTimeout(flush, retryMs);
}

export function deliverOutbox(): void {
  effect(() => {
    if (link.online.value && nextToPost()) queueMicrotask(flush);
  });
  onEvent(({ type, id: removed, chat }) => {
    if (type === "removed") outbox.update((items) => items.filter((item) => item.session !== removed || !item.refusal));
    if (!chat) return;
    for (const { id, change } of outbox.value) {
      if (!change && chat.queue.some((delivery) => delivery.id === id)) withdraw(id);
    }
    if (handedOver.value.length) handedOver.value = handedOver.value.filter((item) => item.session !== chat.session);
  });
}
