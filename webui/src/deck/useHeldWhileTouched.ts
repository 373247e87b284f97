import { useEffect, useRef, useState } from "preact/hooks";

/** Long enough for the click that follows a lifted finger. */
const releaseMs = 250;
const touchEnds = ["touchend", "touchcancel"];

/** Returns `value` as it was when a finger or mouse button went down, until just after it lifts. */
export function useHeldWhileTouched<T>(value: T): T {
  const held = useRef(value);
  const touched = useRef(false);
  const [, setReleases] = useState(0);

  useEffect(() => {
    const listening = new AbortController();
    const options = { signal: listening.signal, capture: true, passive: true };
    let timer: number | undefined;
    function press({ type, target }: Event) {
      // A touch's end doesn't reach the window once its element has been removed.
      if (type === "touchstart") for (const name of touchEnds) target?.addEventListener(name, lift, { once: true });
      clearTimeout(timer);
      touched.current = true;
    }
    function lift() {
      clearTimeout(timer);
      timer = window.setTimeout(() => {
        touched.current = false;
        setReleases((count) => count + 1);
      }, releaseMs);
    }
    // Not pointer events: those are cancelled as soon as the finger starts to scroll.
    for (const name of ["touchstart", "mousedown"]) addEventListener(name, press, options);
    for (const name of ["mouseup", "dragend", "contextmenu", "blur"]) {
      addEventListener(name, lift, { ...options, capture: name !== "blur" });
    }
    return () => {
      listening.abort();
      clearTimeout(timer);
    };
  }, []);

  if (!touched.current || !held.current) held.current = value;
  return held.current;
}
