import type { RefObject } from "preact";
import { useEffect, useLayoutEffect, useState } from "preact/hooks";

/** Longer than a thumb takes to land after its owner has decided to tap. */
const guardMs = 600;

/** True for a moment after the element appears, shows something else or moves: a tap then was meant for another. */
export function useTapGuard(element: RefObject<HTMLElement | null>, content: string): boolean {
  const [top, setTop] = useState(0);
  const [trusted, setTrusted] = useState("");
  const showing = `${content} at ${top}`;

  useLayoutEffect(() => setTop(element.current?.offsetTop ?? 0));
  useEffect(() => {
    // A change above it moves it without rendering it again.
    const list = element.current?.closest(".scroll");
    const observer = new MutationObserver(() => setTop(element.current?.offsetTop ?? 0));
    if (list) observer.observe(list, { childList: true, characterData: true, subtree: true });
    return () => observer.disconnect();
  }, [element]);
  useEffect(() => {
    setTrusted("");
    const timer = setTimeout(() => setTrusted(showing), guardMs);
    return () => clearTimeout(timer);
  }, [showing]);
  return trusted !== showing;
}
