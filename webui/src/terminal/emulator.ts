// xterm.js, adjusted to sit behind `tmux attach`.
import { Unicode11Addon } from "@xterm/addon-unicode11";
import { WebLinksAddon } from "@xterm/addon-web-links";
import { type ITheme, Terminal } from "@xterm/xterm";
import { cssVariable } from "../app/theme";

const alternateScreen = [47, 1047, 1049];
const mouseTracking = [9, 1000, 1001, 1002, 1003, 1005, 1006, 1015, 1016];
/** tmux takes a focus report for typing, and would resize the window for a tab that was only looked at. */
const focusReports = 1004;
const ignoredModes = new Set<unknown>([...alternateScreen, ...mouseTracking, focusReports]);

/** tmux always asks for the alternate screen, which has no scrollback, and mouse tracking stops a drag selecting. */
function ignoreModes(terminal: Terminal) {
  for (const final of ["h", "l"]) {
    terminal.parser.registerCsiHandler({ prefix: "?", final }, (modes) => modes.some((mode) => ignoredModes.has(mode)));
  }
}

/** Private to xterm.js 6.0. A browser test fails if an upgrade moves them. */
interface Internals {
  _bufferService: { buffer: { scrollTop: number }; scroll(blank: unknown): void };
  _inputHandler: { _eraseAttrData(): unknown };
}

/** tmux scrolls several lines at once with CSI S, and xterm.js would discard them. */
function keepScrolledLines(terminal: Terminal, wanted: () => boolean) {
  const { _bufferService: buffers, _inputHandler: input } = (terminal as unknown as { _core: Internals })._core;
  terminal.parser.registerCsiHandler({ final: "S" }, ([count]) => {
    if (!wanted() || buffers.buffer.scrollTop !== 0) return false;
    for (let left = Math.min(Number(count) || 1, terminal.rows); left > 0; left--) {
      buffers.scroll(input._eraseAttrData());
    }
    return true;
  });
}

const colours = ["black", "red", "green", "yellow", "blue", "magenta", "cyan", "white"];

export function currentTheme(): ITheme {
  const palette = colours.flatMap((name) => [
    [name, cssVariable(`--ansi-${name}`)],
    [`bright${name.charAt(0).toUpperCase()}${name.slice(1)}`, cssVariable(`--ansi-${name}`)],
  ]);
  return {
    ...Object.fromEntries(palette),
    brightBlack: cssVariable("--text-muted"),
    background: cssVariable("--surface"),
    cursorAccent: cssVariable("--surface"),
    foreground: cssVariable("--text"),
    cursor: cssVariable("--accent-text"),
    selectionBackground: cssVariable("--selection"),
  };
}

function openLink(_: MouseEvent, address: string) {
  if (/^https?:\/\//i.test(address)) window.open(address, "_blank", "noopener,noreferrer");
}

export function createEmulator(fontSize: number, keepsHistory: () => boolean): Terminal {
  const terminal = new Terminal({
    allowProposedApi: true,
    fontFamily: cssVariable("--font-mono"),
    fontSize,
    lineHeight: 1.1,
    // tmux sends 5,000 lines, each of which may wrap several times on a phone.
    scrollback: 20_000,
    // Agents pick their colours for a dark terminal.
    minimumContrastRatio: 4.5,
    theme: currentTheme(),
    // The default handler asks with confirm().
    linkHandler: { activate: openLink },
  });
  terminal.loadAddon(new Unicode11Addon());
  terminal.unicode.activeVersion = "11";
  terminal.loadAddon(new WebLinksAddon(openLink));
  ignoreModes(terminal);
  keepScrolledLines(terminal, keepsHistory);
  return terminal;
}

/** The last `count` lines as plain text, with wrapped ones joined. */
export function recentText(terminal: Terminal, count: number): string {
  const buffer = terminal.buffer.active;
  let text = "";
  for (let row = Math.max(0, buffer.viewportY + terminal.rows - count); row < buffer.viewportY + terminal.rows; row++) {
    const line = buffer.getLine(row);
    text += (line?.isWrapped ? "" : "\n") + (line?.translateToString(true) ?? "");
  }
  return text.trim();
}
