import { type ReadonlySignal, signal } from "@preact/signals";

function media(query: string): ReadonlySignal<boolean> {
  const list = matchMedia(query);
  const matches = signal(list.matches);
  list.addEventListener("change", () => {
    matches.value = list.matches;
  });
  return matches;
}

/** The height keeps a large phone on its side from counting. */
export const isDesktop = media("(min-width: 900px) and (min-height: 480px)");
export const isTouch = media("(pointer: coarse)");
export const prefersDark = media("(prefers-color-scheme: dark)");
export const isApple = /Mac|iPhone|iPad/.test(navigator.userAgent);

export const isVisible = signal(document.visibilityState === "visible");
document.addEventListener("visibilitychange", () => {
  isVisible.value = document.visibilityState === "visible";
});

/** Safari sends the Enter that confirms an IME candidate after compositionend, marked only by key code 229. */
export const belongsToIME = (event: KeyboardEvent) => event.isComposing || event.keyCode === 229;

export const isPlainEnter = (event: KeyboardEvent) => event.key === "Enter" && !event.shiftKey && !belongsToIME(event);

export const isSwitcherKey = (event: KeyboardEvent) =>
  event.key.toLowerCase() === "k" && !event.shiftKey && !event.altKey && (event.metaKey || event.ctrlKey);
