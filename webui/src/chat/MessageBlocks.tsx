// Renders only the messages near the screen. The rest are empty space, as tall as they last were.
// Blocks are small, so that showing one fits in a frame, and they sit in groups, so that few need watching.
import type { ComponentChildren, RefObject } from "preact";
import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import type { Conversation, Held } from "./conversation";
import { MessageView } from "./MessageView";

const blockSize = 4;
const groupSize = 25 * blockSize;

interface RunProps {
  id: string;
  /** How far beyond the screen it is rendered, in pixels. */
  reach: number;
  heights: Map<string, number>;
  list: RefObject<HTMLElement | null>;
  children: () => ComponentChildren;
}

/** A run that has never been measured is rendered once wherever it is, so that no height is a guess. */
function Run({ id, reach, heights, list, children }: RunProps) {
  const element = useRef<HTMLDivElement>(null);
  const [spacerHeight, setSpacerHeight] = useState(heights.get(id));

  useEffect(() => {
    function onCrossing(entries: IntersectionObserverEntry[]) {
      const entry = entries.at(-1);
      if (!entry) return;
      const { height } = entry.target.getBoundingClientRect();
      heights.set(id, height);
      setSpacerHeight(entry.isIntersecting ? undefined : height);
    }
    const observer = new IntersectionObserver(onCrossing, { root: list.current, rootMargin: `${reach}px 0px` });
    if (element.current) observer.observe(element.current);
    return () => observer.disconnect();
  }, []);

  if (spacerHeight === undefined) return <div ref={element}>{children()}</div>;
  return <div ref={element} data-anchor style={{ height: `${spacerHeight}px` }} />;
}

/** Cuts the range from `start` to `end` at the multiples of `size`, which stay put as the range grows. */
function cut(start: number, end: number, size: number) {
  const pieces = [];
  for (let number = Math.floor(start / size); number * size < end; number++) {
    pieces.push({
      id: `${size}:${number}`,
      from: Math.max(start, number * size),
      to: Math.min(end, (number + 1) * size),
    });
  }
  return pieces;
}

interface Props {
  held: Held;
  conversation: Conversation;
  list: RunProps["list"];
}

export function MessageBlocks({ held: { messages, prepended }, conversation, list }: Props) {
  const heights = useRef(new Map<string, number>()).current;
  return useMemo(() => {
    const runs = (start: number, end: number, size: number, reach: number, inside: typeof views) =>
      cut(start, end, size).map(({ id, from, to }) => (
        <Run key={id} id={id} reach={reach} heights={heights} list={list}>
          {() => inside(from, to)}
        </Run>
      ));
    const views = (from: number, to: number): ComponentChildren =>
      messages
        .slice(from + prepended, to + prepended)
        .map((message) => <MessageView key={message.at} message={message} conversation={conversation} />);
    const blocks = (from: number, to: number) => runs(from, to, blockSize, 1200, views);
    return <div>{runs(-prepended, messages.length - prepended, groupSize, 2400, blocks)}</div>;
  }, [messages, prepended]);
}
