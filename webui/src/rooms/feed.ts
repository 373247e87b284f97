import { signal } from "@preact/signals";
import { hasCode, messageOf, request } from "../api/client";
import { MaxPageMessages, type RoomChat, type RoomDelivery, type RoomMessage } from "../api/types";
import { roomPath } from "./places";

export const isActive = ({ state }: RoomDelivery) => state === "queued" || state === "working";
export const isUnfinished = (delivery: RoomDelivery) => delivery.state === "waiting" || isActive(delivery);

/** A room and the end of its messages. */
export class Feed {
  readonly chat = signal<RoomChat | null>(null);
  readonly problem = signal("");
  readonly gone = signal(false);

  private loading = false;
  private stale = false;

  constructor(readonly id: string) {}

  /** One request at a time, so that an old reply can't overwrite a newer one. */
  async refresh(): Promise<void> {
    this.stale = true;
    if (this.loading) return;
    this.loading = true;
    while (this.stale) {
      this.stale = false;
      try {
        await this.loadChanges();
        this.problem.value = "";
      } catch (error) {
        this.gone.value = hasCode(error, "not_found");
        this.problem.value = messageOf(error);
      }
    }
    this.loading = false;
  }

  async loadEarlier(): Promise<void> {
    const before = this.held()[0]?.number;
    const { messages } = await this.get(`before=${before}`);
    const chat = this.chat.peek();
    if (chat && this.held()[0]?.number === before)
      this.chat.value = { ...chat, messages: [...messages, ...chat.messages] };
  }

  /** A message changes only while it has an unfinished delivery, so those before the first such are kept. */
  private async loadChanges() {
    const firstOpen = this.held().find(({ deliveries }) => deliveries.some(isUnfinished));
    const from = firstOpen?.number ?? (this.held().at(-1)?.number ?? 0) + 1;
    let { room, messages } = await this.get(`from=${from}`);
    // What is at work, and so can be skipped, may be further back than one page.
    if (room.backlog > 0 && (messages[0]?.number ?? from) > from && !messages.some((m) => m.deliveries.some(isActive)))
      ({ room, messages } = await this.get(`from=${from}&limit=${MaxPageMessages}`));
    const leavesGap = (messages[0]?.number ?? from) > from;
    const kept = leavesGap ? [] : this.held().filter(({ number }) => number < from);
    this.chat.value = { room, messages: [...kept, ...messages] };
  }

  private held(): RoomMessage[] {
    return this.chat.peek()?.messages ?? [];
  }

  private get(query: string) {
    return request<RoomChat>("GET", roomPath(this.id, `/messages?${query}`));
  }
}
