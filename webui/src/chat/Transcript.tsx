import { ArrowDown, MessageSquare, WifiOff } from "lucide";
import type { RefObject } from "preact";
import { useEffect, useLayoutEffect, useRef } from "preact/hooks";
import type { Session } from "../api/types";
import { link } from "../link/events";
import { Empty, Loading, Problem, Spinner } from "../ui/Empty";
import { Icon, IconButton, keepFocus } from "../ui/Icon";
import { useAction } from "../ui/useAction";
import type { Conversation, Held } from "./conversation";
import { MessageBlocks } from "./MessageBlocks";
import { PendingView } from "./PendingView";
import { pendingMessages } from "./pending";
import type { Scroller } from "./scroller";

function LoadEarlier({ conversation, list }: { conversation: Conversation; list: RefObject<HTMLElement | null> }) {
  const button = useRef<HTMLButtonElement>(null);
  const load = useAction(() => conversation.loadEarlier());
  const from = conversation.held.value?.from;
  useEffect(() => {
    const observer = new IntersectionObserver((entries) => entries.at(-1)?.isIntersecting && load.run(), {
      root: list.current,
      rootMargin: "600px 0px",
    });
    if (button.current) observer.observe(button.current);
    return () => observer.disconnect();
  }, [from]);
  return (
    <div class="earlier">
      <button ref={button} type="button" class="button quiet" aria-disabled={load.busy} onClick={() => load.run()}>
        {load.busy ? "Loading…" : "Load earlier"}
      </button>
      <Problem text={load.error} />
    </div>
  );
}

function Nothing({ held, session }: { held: Held | null; session?: Session }) {
  if (!held && link.failures.value === 0) return <Loading />;
  if (!held) {
    return (
      <Empty icon={WifiOff} title="The chat needs a connection">
        <p>You can write meanwhile. It is sent when the link is back.</p>
      </Empty>
    );
  }
  if (session?.prompt || session?.state === "starting") return null;
  const advice = session?.state === "exited" ? "" : " Send a message to begin, or look at the terminal.";
  return (
    <Empty icon={MessageSquare} title={held.log ? "No messages yet" : "No conversation yet"}>
      <p>{`${held.log ? "This conversation is empty." : "The agent has not written a log, or none fits this session."}${advice}`}</p>
    </Empty>
  );
}

function JumpToEnd({ held, scroller }: { held: Held | null; scroller: Scroller }) {
  const lastRead = useRef(0);
  const messages = held?.messages ?? [];
  if (scroller.atEnd.value) {
    lastRead.current = messages.at(-1)?.at ?? 0;
    return null;
  }
  const count = messages.length - 1 - messages.findLastIndex(({ at }) => at <= lastRead.current);
  const handlers = { onMouseDown: keepFocus, onClick: () => scroller.toEnd() };
  if (count === 0) return <IconButton class="jump" icon={ArrowDown} label="Go to the end" {...handlers} />;
  return (
    <button type="button" class="jump button primary round" {...handlers}>
      <Icon of={ArrowDown} />
      {count === 1 ? "1 new message" : `${count} new messages`}
    </button>
  );
}

interface Props {
  conversation: Conversation;
  session?: Session;
  scroller: Scroller;
}

export function Transcript({ conversation, session, scroller }: Props) {
  const list = useRef<HTMLElement>(null);
  const content = useRef<HTMLDivElement>(null);
  const held = conversation.held.value;
  const pending = pendingMessages(conversation.session, held?.queue ?? [], session);
  const isBusy = link.online.value && (session?.state === "working" || session?.state === "starting");

  useLayoutEffect(
    () => (list.current && content.current ? scroller.attach(list.current, content.current) : undefined),
    [],
  );
  useLayoutEffect(() => scroller.toEnd(), [held?.log]);

  return (
    <div class="transcript">
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it */}
      <section ref={list} class="scroll" aria-label="Conversation" tabIndex={0}>
        <div ref={content} class="messages">
          {held?.earlier && <LoadEarlier conversation={conversation} list={list} />}
          {held && <MessageBlocks key={held.log} held={held} conversation={conversation} list={list} />}
          {!held?.messages.length && pending.length === 0 && <Nothing held={held} session={session} />}
          {isBusy && (
            <p class="busy">
              <Spinner /> {session.state === "working" ? "Working…" : "Starting…"}
            </p>
          )}
          {pending.map((message) => (
            <PendingView key={message.id} session={conversation.session} pending={message} />
          ))}
        </div>
      </section>
      <JumpToEnd held={held} scroller={scroller} />
    </div>
  );
}
