import { useEffect } from "preact/hooks";
import { isTouch } from "../app/device";
import { routedSession } from "../app/router";

/** Puts the cursor in a session's input when that session is chosen. Not on a phone, where it raises the keyboard. */
export function useFocusWhenChosen(id: string, focus: () => void): void {
  const isChosen = routedSession.value?.id === id;
  useEffect(() => {
    // A pane that was chosen by clicking in it keeps the focus where the click put it.
    const clickedInside = document.activeElement?.closest(`[data-session="${id}"] .pane > :not(header)`);
    if (isChosen && !isTouch.value && !clickedInside) focus();
  }, [isChosen]);
}
