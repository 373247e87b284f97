import { useEffect, useRef } from "preact/hooks";
import { isTouch } from "../app/device";
import { routedSession } from "../app/router";

/** Puts the cursor in a session's input when that session is chosen. Not on a phone, where it raises the keyboard. */
export function useFocusWhenChosen(id: string, focus: () => void): void {
  const isChosen = routedSession.value?.id === id;
  const mounted = useRef(false);
  useEffect(() => {
    // A pane that was chosen by clicking or tabbing into it keeps the focus where that put it.
    const isInside = mounted.current && document.activeElement?.closest(`[data-session="${id}"]`);
    if (isChosen && !isTouch.value && !isInside) focus();
    mounted.current = true;
  }, [isChosen]);
}
