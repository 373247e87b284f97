// Renders only the messages near the screen. The rest are blocks of empty space, as tall as they last were.
import type { RefObject } from "preact";
import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import type { Message } from "../api/types";
import type { Conversation, Held } from "./conversation";
import { MessageView } from "./MessageView";

const blockSize = 8;
const nearby = "1200px 0px";

interface BlockProps {
  messages: Message[];
  conversation: Conversation;
  list: RefObject<HTMLElement | null>;
}

function Block({ messages, conversation, list }: BlockProps) {
  const element = useRef<HTMLDivElement>(null);
  const [spacerHeight, setSpacerHeight] = useState<number | null>(null);

  useEffect(() => {
    const observer = new IntersectionObserver(
      (entries) => {
        const entry = entries.at(-1);
        if (entry) setSpacerHeight(entry.isIntersecting ? null : entry.target.getBoundingClientRect().height);
      },
      { root: list.current, rootMargin: nearby },
    );
    if (element.current) observer.observe(element.current);
    return () => observer.disconnect();
  }, []);

  if (spacerHeight !== null) return <div ref={element} data-anchor style={{ height: `${spacerHeight}px` }} />;
  return (
    <div ref={element}>
      {messages.map((message) => (
        <MessageView key={message.at} message={message} conversation={conversation} />
      ))}
    </div>
  );
}

export function MessageBlocks({ held, ...shared }: Omit<BlockProps, "messages"> & { held: Held }) {
  const { log, messages, prepended } = held;
  return useMemo(() => {
    const blocks = [];
    for (let number = Math.floor(-prepended / blockSize); number * blockSize + prepended < messages.length; number++) {
      const start = number * blockSize + prepended;
      const members = messages.slice(Math.max(start, 0), start + blockSize);
      blocks.push(<Block key={`${log} ${number}`} messages={members} {...shared} />);
    }
    return <>{blocks}</>;
  }, [log, messages, prepended]);
}
