// The terminal socket: frames in, in order and acknowledged, and keys out.
import { signal } from "@preact/signals";
import type { Terminal } from "@xterm/xterm";
import { sessionPath } from "../api/client";
import { FrameOutput, FrameSeed, MaxFrameBytes, type TerminalEvent, type TerminalRequest } from "../api/types";
import { LiveSocket } from "../link/socket";
import { linesFromEnd, scrollBy } from "./emulator";

const ackEveryBytes = 4096;
const lastAckMs = 100;
/** Unlike a full reset, this keeps the modes that tmux set when it attached. It starts by ending any half-read code. */
const wipe = "\x18\x1b[r\x1b[m\x1b(B\x1b[H\x1b[2J\x1b[3J";

async function inflate(bytes: Uint8Array<ArrayBuffer>): Promise<Uint8Array> {
  const stream = new Response(bytes).body?.pipeThrough(new DecompressionStream("deflate-raw"));
  return new Uint8Array(await new Response(stream).arrayBuffer());
}

/** What belongs to one connection, so that a late frame of the last one is not counted on the next. */
const freshCounts = () => ({ parsed: 0, acknowledged: 0 });

export class TerminalStream {
  readonly pane = signal<TerminalEvent>({ type: "pane" });
  readonly socket = new LiveSocket({
    path: () => sessionPath(this.session, `/terminal?cols=${this.terminal.cols}&rows=${this.terminal.rows}`),
    onConnect: () => {
      this.counts = freshCounts();
      this.unconfirmed = [];
      this.reportSize();
    },
    onMessage: (data) => (typeof data === "string" ? this.onEvent(JSON.parse(data)) : this.onFrame(data)),
    onFailure: () => {
      for (const lost of this.unconfirmed.splice(0).reverse()) lost();
    },
  });

  private counts = freshCounts();
  /** Inflating is asynchronous, so frames wait their turn here. */
  private frames = Promise.resolve();
  private ackTimer: number | undefined;
  /** tmux skips lines that leave the screen before it has drawn them, so any output may leave holes. */
  private mayHaveHoles = false;
  private closed = false;
  private unconfirmed: (() => void)[] = [];

  constructor(
    private readonly session: string,
    private readonly terminal: Terminal,
  ) {}

  request(request: TerminalRequest): void {
    this.socket.send(JSON.stringify(request));
  }

  /** Keys are dropped while there is no connection: later, they could land on anything. */
  type(keys: string): void {
    const bytes = new TextEncoder().encode(keys);
    const most = MaxFrameBytes / 2;
    for (let at = 0; at < bytes.length; at += most) this.socket.send(bytes.subarray(at, at + most));
  }

  /** Calls `lost` if the connection fails before the daemon has shown that it read the keys so far. */
  ifLost(lost: () => void): void {
    this.unconfirmed.push(lost);
    this.request({ type: "ping" });
  }

  reportSize(): void {
    this.request({ type: "resize", cols: this.terminal.cols, rows: this.terminal.rows });
  }

  distrustScrollback(): void {
    this.mayHaveHoles = true;
  }

  /** The browser's scrollback is only a cache of tmux's. Call this before showing it. */
  refreshScrollback(): void {
    if (!this.mayHaveHoles) return;
    this.mayHaveHoles = false;
    this.request({ type: "reseed" });
  }

  close(): void {
    this.closed = true;
    clearTimeout(this.ackTimer);
    this.socket.stop();
  }

  private onEvent(event: TerminalEvent): void {
    if (event.type === "pane") this.pane.value = event;
    if (event.type === "pong") this.unconfirmed.shift();
    if (event.type === "ended") this.socket.stop();
  }

  private onFrame(frame: ArrayBuffer): void {
    const { counts } = this;
    const kind = new Uint8Array(frame)[0];
    const body = new Uint8Array(frame, 1);
    this.frames = this.frames
      .then(async () => {
        const bytes = kind === FrameOutput ? body : await inflate(body);
        if (this.closed || counts !== this.counts) return;
        if (kind === FrameSeed) return this.seed(bytes);
        this.mayHaveHoles = true;
        this.terminal.write(bytes, () => counts === this.counts && this.onParsed(bytes.length));
      })
      .catch(console.error);
  }

  /** Keeps the reader as far from the end as they were. */
  private seed(scrollback: Uint8Array): void {
    const { terminal } = this;
    let linesUp = 0;
    terminal.write("", () => {
      linesUp = linesFromEnd(terminal);
      scrollBy(terminal, linesUp);
    });
    // One write, so that the empty terminal is never drawn.
    terminal.write(wipe + new TextDecoder().decode(scrollback), () => scrollBy(terminal, -linesUp));
  }

  private onParsed(length: number): void {
    const { counts } = this;
    const acknowledge = () => {
      if (counts !== this.counts) return;
      counts.acknowledged = counts.parsed;
      this.request({ type: "ack", bytes: counts.parsed });
    };
    counts.parsed += length;
    clearTimeout(this.ackTimer);
    if (counts.parsed - counts.acknowledged >= ackEveryBytes) acknowledge();
    else this.ackTimer = window.setTimeout(acknowledge, lastAckMs);
  }
}
