import { signal } from "@preact/signals";
import { isApple, isSwitcherKey, isTouch } from "../app/device";
import { terminalFontSize } from "../app/preferences";
import { appliedTheme } from "../app/theme";
import { link } from "../link/events";
import { copyText } from "../ui/Copy";
import { createEmulator, currentTheme, linesFromEnd, scrollBy, withoutKeyboard } from "./emulator";
import { watchScrolling } from "./gestures";
import { keepFitted, lineHeightOf } from "./sizing";
import { TerminalStream } from "./stream";

const scrollEveryMs = 40;

/** One session's terminal: the emulator, its socket, and what the owner does to it. */
export class TerminalController {
  readonly terminal = createEmulator(terminalFontSize.peek(), (): boolean => !this.isAlternate);
  readonly stream: TerminalStream;
  readonly scrolledUp = signal(false);

  private remoteLines = 0;
  private remoteTimer: number | undefined;

  constructor(session: string) {
    this.stream = new TerminalStream(session, this.terminal);
  }

  /** Returns the function that closes it. `leave` moves the focus out, since Tab belongs to the program. */
  open(host: HTMLElement, leave: () => void): () => void {
    const { terminal, stream } = this;
    const lifetime = new AbortController();
    terminal.open(host);
    if (isTouch.peek()) withoutKeyboard(terminal);
    terminal.attachCustomKeyEventHandler((event) => !this.claimsKey(event, leave));
    const refit = keepFitted(terminal, host, lifetime.signal);
    const target = { lineHeight: () => lineHeightOf(terminal), scroll: (lines: number) => this.scroll(lines) };
    watchScrolling(host, target, lifetime.signal);
    host.addEventListener("paste", (event) => this.onPaste(event), { signal: lifetime.signal, capture: true });

    const subscriptions = [
      terminalFontSize.subscribe((size) => {
        terminal.options.fontSize = size;
        refit();
      }),
      appliedTheme.subscribe(() => {
        terminal.options.theme = currentTheme();
      }),
      link.online.subscribe((online) => online && stream.socket.wake()),
    ];
    terminal.onData((keys) => stream.type(keys));
    terminal.onResize(() => {
      stream.distrustScrollback();
      stream.reportSize();
    });
    terminal.onRender(() => {
      this.scrolledUp.value = linesFromEnd(terminal) > 0;
    });
    stream.socket.start();

    return () => {
      lifetime.abort();
      for (const unsubscribe of subscriptions) unsubscribe();
      clearTimeout(this.remoteTimer);
      stream.close();
      terminal.dispose();
    };
  }

  type(keys: string): void {
    this.terminal.input(keys);
  }

  /** An escape character in the text could end the paste early and have the rest run as keys. */
  paste(text: string): void {
    this.terminal.paste(text.replaceAll("\x1b", ""));
  }

  toEnd(): void {
    scrollBy(this.terminal, linesFromEnd(this.terminal));
  }

  arrow(direction: "A" | "B" | "C" | "D"): string {
    return `\x1b${this.terminal.modes.applicationCursorKeysMode ? "O" : "["}${direction}`;
  }

  private get isAlternate(): boolean {
    return this.stream.pane.peek().alternate ?? false;
  }

  private scroll(lines: number): void {
    if (!this.isAlternate) {
      if (lines < 0 && linesFromEnd(this.terminal) === 0) this.stream.refreshScrollback();
      scrollBy(this.terminal, lines);
      return;
    }
    // The daemon runs tmux for each request, so a flick goes in a few large steps.
    this.remoteLines += lines;
    this.remoteTimer ??= window.setTimeout(() => {
      if (this.remoteLines) this.stream.request({ type: "scroll", lines: this.remoteLines });
      this.remoteLines = 0;
      this.remoteTimer = undefined;
    }, scrollEveryMs);
  }

  private onPaste(event: ClipboardEvent): void {
    event.preventDefault();
    event.stopPropagation();
    this.paste(event.clipboardData?.getData("text/plain") ?? "");
  }

  /** Handles the keys that are not the program's, and reports whether this was one. */
  private claimsKey(event: KeyboardEvent, leave: () => void): boolean {
    const chord = (event.ctrlKey || event.metaKey) && !event.altKey ? event.key.toLowerCase() : "";
    const once = (act: () => void) => {
      event.preventDefault();
      event.stopPropagation();
      if (event.type === "keydown") act();
      return true;
    };
    if (event.key === "F6") return once(leave);
    if (chord === "c") return once(() => this.copyOrInterrupt());
    if (chord === "k" && event.shiftKey) return once(() => this.type("\x0b"));
    // The browser handles these, except that a Mac has Command for them and leaves Ctrl to the program.
    return (chord === "v" || isSwitcherKey(event)) && (event.metaKey || !isApple);
  }

  private copyOrInterrupt(): void {
    if (this.terminal.hasSelection()) void copyText(this.terminal.getSelection());
    else this.type("\x03");
    this.terminal.clearSelection();
  }
}
