import { FitAddon } from "@xterm/addon-fit";
import type { Terminal } from "@xterm/xterm";
import { isTouch } from "../app/device";

export const lineHeightOf = (terminal: Terminal) =>
  (terminal.element?.querySelector(".xterm-screen")?.clientHeight ?? 0) / terminal.rows || 16;

function lastUsedRow(terminal: Terminal): number {
  const buffer = terminal.buffer.active;
  if (buffer.viewportY < buffer.baseY) return terminal.rows - 1;
  let row = terminal.rows - 1;
  while (
    row > buffer.cursorY &&
    !buffer
      .getLine(buffer.baseY + row)
      ?.translateToString(true)
      .trim()
  )
    row--;
  return row;
}

/**
 * Fits the terminal to `host`, and returns a function that does so at once.
 *
 * A phone's keyboard is the exception. A resize makes agents print their whole history again, so the terminal keeps
 * its rows, and slides up until the last one in use is above the keyboard.
 */
export function keepFitted(terminal: Terminal, host: HTMLElement, signal: AbortSignal): () => void {
  const addon = new FitAddon();
  terminal.loadAddon(addon);

  function slide() {
    const hidden = (lastUsedRow(terminal) + 1) * lineHeightOf(terminal) - host.clientHeight;
    terminal.element?.style.setProperty("translate", hidden > 0 ? `0 ${-hidden}px` : "none");
  }

  function fitUnlessTyping() {
    const next = addon.proposeDimensions();
    const isTyping = isTouch.peek() && document.activeElement?.matches("textarea, input");
    if (!(isTyping && next?.cols === terminal.cols && next.rows < terminal.rows)) addon.fit();
  }

  let timer: number | undefined;
  const observer = new ResizeObserver(() => {
    slide();
    clearTimeout(timer);
    // A keyboard takes this long to leave, after its input has lost the focus.
    timer = window.setTimeout(fitUnlessTyping, isTouch.peek() ? 450 : 100);
  });
  observer.observe(host);
  terminal.onRender(() => isTouch.peek() && slide());
  terminal.onResize(slide);
  signal.addEventListener("abort", () => {
    observer.disconnect();
    clearTimeout(timer);
  });
  return () => addon.fit();
}
