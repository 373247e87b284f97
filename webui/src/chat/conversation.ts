import { computed, signal } from "@preact/signals";
import { useEffect, useMemo } from "preact/hooks";
import { loginKey, request, sessionPath } from "../api/client";
import type { Chat, Message } from "../api/types";
import { handedOver } from "../compose/outbox";
import { link, onEvent, tellDaemon } from "../link/events";

const pageSize = 50;

export interface Held extends Pick<Chat, "log" | "messages" | "from" | "earlier" | "cursor" | "queue"> {
  /** How many messages were loaded above the first page. It gives each message a number that never changes. */
  prepended: number;
}

/** One chat, in memory only. */
export class Conversation {
  readonly held = signal<Held | null>(null);
  isOpen = false;

  /** One from History has a path of its own, and no session. */
  constructor(
    readonly session: string,
    private readonly path = sessionPath(session),
  ) {}

  follow(): void {
    const { log, cursor } = this.held.peek() ?? {};
    if (this.isOpen) tellDaemon({ type: "follow", session: this.session, log, cursor });
  }

  open(): void {
    this.isOpen = true;
    if (link.online.peek()) this.follow();
  }

  /** Keeps the last page, so that coming back is instant and costs only what is new. */
  close(): void {
    this.isOpen = false;
    tellDaemon({ type: "unfollow", session: this.session });
    const held = this.held.peek();
    if (!held || held.messages.length <= pageSize) return;
    const messages = held.messages.slice(-pageSize);
    this.held.value = { ...held, messages, from: messages[0]?.at ?? held.from, earlier: true, prepended: 0 };
  }

  apply(chat: Chat): void {
    const held = this.held.peek();
    if (chat.reset || !held) {
      this.held.value = { ...chat, prepended: 0 };
      return;
    }
    const messages = [...held.messages.filter(({ at }) => at < chat.from), ...chat.messages];
    const from = Math.min(held.from, chat.from);
    this.held.value = { ...held, log: chat.log, cursor: chat.cursor, queue: chat.queue, messages, from };
  }

  /** Asks for what is new, for a conversation that no event tells of. Returns whether there was anything. */
  async catchUp(): Promise<boolean> {
    const asked = this.held.peek();
    const chat = await this.page(asked ? `log=${asked.log}&cursor=${asked.cursor}` : `limit=${pageSize}`);
    const isNews = chat.reset || chat.cursor !== asked?.cursor;
    if (isNews) this.apply(chat);
    return isNews;
  }

  async loadEarlier(): Promise<void> {
    const asked = this.held.peek();
    if (!asked?.earlier) return;
    const page = await this.page(`before=${asked.from}&limit=${pageSize}`);
    const held = this.held.peek();
    if (held?.log !== page.log || held.from !== asked.from) return;
    this.held.value = {
      ...held,
      messages: [...page.messages, ...held.messages],
      from: page.from,
      earlier: page.earlier,
      prepended: held.prepended + page.messages.length,
    };
  }

  async unclip({ at }: Message): Promise<void> {
    const page = await this.page(`before=${at + 1}&limit=1&whole=1`);
    const [whole] = page.messages;
    const held = this.held.peek();
    if (held?.log !== page.log || whole?.at !== at) return;
    this.held.value = { ...held, messages: held.messages.map((message) => (message.at === at ? whole : message)) };
  }

  private page(query: string) {
    return request<Chat>("GET", `${this.path}/chat?${query}`);
  }
}

const conversations = new Map<string, Conversation>();

export function useConversation(session: string): Conversation {
  const conversation = useMemo(() => conversations.get(session) ?? new Conversation(session), [session]);
  useEffect(() => {
    conversations.set(session, conversation);
    conversation.open();
    return () => conversation.close();
  }, [conversation]);
  return conversation;
}

onEvent(({ type, chat, id }) => {
  if (type === "hello") for (const conversation of conversations.values()) conversation.follow();
  if (type === "removed" && id) conversations.delete(id);
  if (chat) conversations.get(chat.session)?.apply(chat);
});

// The event about a message may have come before the reply did. Following again is always answered with another.
handedOver.subscribe((items) => {
  for (const session of new Set(items.map((item) => item.session))) conversations.get(session)?.follow();
});

computed(() => loginKey.value).subscribe((key) => key || conversations.clear());
