// One shape for every message that is not in the agent's log yet, whether this device or the daemon holds it.
import { request } from "../api/client";
import type { Attachment, Delivery, DeliveryState, MessageEdit, Session } from "../api/types";
import { amend, enqueue, handedOver, messagePath, type Outgoing, outbox, withdraw } from "../compose/outbox";
import { sessionWithId } from "../deck/sessions";
import { link } from "../link/events";
import { offerResume } from "../session/resume";

export interface Pending {
  id: string;
  text: string;
  attachments: Attachment[];
  fromPeer?: boolean;
  /** The name of the session that sent it, while that is on the deck. */
  peer?: string;
  status: string;
  wentWrong?: boolean;
  editable?: boolean;
  sendAgain?: () => Promise<unknown>;
  remove?: () => Promise<unknown>;
}

/** Looks for the message anew, because it may have gone to the daemon while its editor was open. */
export async function editPending(session: string, id: string, text: string): Promise<void> {
  const local = outbox.peek().find((item) => item.id === id);
  if (local) amend(id, { text, refusal: undefined, change: local.posted ? "edited" : undefined });
  else await request<Delivery, MessageEdit>("PATCH", messagePath(session, id), { text });
}

/** A stopped session takes no message, so sending one again first offers to resume it. */
const onceRunning = (session: Session | undefined, send: () => Promise<unknown>) =>
  session?.state === "exited" ? async () => offerResume(session, send) : send;

function fromOutbox(item: Outgoing, session?: Session): Pending {
  const remove = async () => (item.posted ? amend(item.id, { change: "cancelled" }) : withdraw(item.id));
  if (item.refusal) {
    const sendAgain = onceRunning(session, async () => amend(item.id, { refusal: undefined }));
    return { ...item, status: `Not sent. ${item.refusal}`, wentWrong: true, editable: true, sendAgain, remove };
  }
  if (item.change === "cancelled") return { ...item, status: "Cancelling…" };
  const status = link.online.value ? "Sending…" : "Waiting for a connection";
  return item.posted && link.online.value ? { ...item, status } : { ...item, status, editable: true, remove };
}

function whyQueued(session?: Session): string {
  if (session?.prompt) return "Queued until you answer";
  if (session?.limit) return "Queued until the limit resets";
  if (session?.draft) return "Queued behind the agent's own draft";
  if (session?.state === "starting") return "Queued until the agent has started";
  return "Queued";
}

const labels: Record<Exclude<DeliveryState, "queued">, string> = {
  typing: "Sending…",
  typed: "Typed",
  sent: "Sent",
  unconfirmed: "Unconfirmed.",
  failed: "Not sent.",
  cancelled: "Cancelled",
};

function fromQueue(id: string, delivery: Delivery, session?: Session): Pending {
  const { text, state, attachments = [], reason = "" } = delivery;
  const base = {
    id: delivery.id,
    text,
    attachments,
    fromPeer: Boolean(delivery.from),
    peer: sessionWithId(delivery.from ?? "")?.name,
  };
  const remove = () => request("DELETE", messagePath(id, delivery.id));
  if (state === "queued") return { ...base, status: whyQueued(session), editable: !base.fromPeer, remove };
  if (state !== "failed" && state !== "unconfirmed") return { ...base, status: labels[state] };

  const sendAgain = onceRunning(session, () => {
    // Dismissing may fail and leave the button there, so a second tap must give the same id.
    enqueue(id, { text, attachments }, `${delivery.id.replaceAll(":", "-").slice(-98)}-2`);
    return remove();
  });
  const status = `${labels[state]} ${reason.charAt(0).toUpperCase()}${reason.slice(1)}`;
  // Sending a peer's words again would make them the owner's.
  return { ...base, status, wentWrong: true, remove, sendAgain: base.fromPeer ? undefined : sendAgain };
}

export function pendingMessages(id: string, queue: Delivery[], session?: Session): Pending[] {
  const isApart = (item: Outgoing) => item.session === id && !queue.some((delivery) => delivery.id === item.id);
  return [
    ...queue.map((delivery) => fromQueue(id, delivery, session)),
    ...handedOver.value.filter(isApart).map((item) => ({ ...item, status: labels.typing })),
    ...outbox.value.filter(isApart).map((item) => fromOutbox(item, session)),
  ];
}
