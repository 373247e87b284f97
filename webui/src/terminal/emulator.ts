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
  _bufferService: { buffer: { scrollTop: number }; scroll(blank: unknown): void; scrollLines(lines: number): void };
  _inputHandler: { _eraseAttrData(): unknown };
}

const internalsOf = (terminal: Terminal) => (terminal as unknown as { _core: Internals })._core;

export const linesFromEnd = ({ buffer }: Terminal) => buffer.active.baseY - buffer.active.viewportY;

/** The public scrollLines counts from the scrollbar's position, which is wrong just after the history is replaced. */
export function scrollBy(terminal: Terminal, lines: number): void {
  internalsOf(terminal)._bufferService.scrollLines(lines);
  terminal.refresh(0, terminal.rows - 1);
}

/** tmux scrolls several lines at once with CSI S, and xterm.js would discard them. */
function keepScrolledLines(terminal: Terminal, wanted: () => boolean) {
  const { _bufferService: buffers, _inputHandler: input } = internalsOf(terminal);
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
    overviewRulerBorder: cssVariable("--surface"),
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
    // tmux sends 5,000 lines, each of which may wrap several times on a phone.
    scrollback: 20_000,
    // Agents pick their colours for a dark terminal.
    minimumContrastRatio: 4.5,
    theme: currentTheme(),
    // This is also the scrollbar's width.
    overviewRuler: { width: 6 },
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

/** Phone keyboards garble text that is typed straight into xterm.js, so there it raises none. */
export function withoutKeyboard(terminal: Terminal): void {
  terminal.textarea?.setAttribute("inputmode", "none");
  // It draws no cursor until it has had the focus once.
  terminal.options.cursorInactiveStyle = "block";
  terminal.focus();
  terminal.blur();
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
