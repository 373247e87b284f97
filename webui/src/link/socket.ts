import { signal } from "@preact/signals";
import { apiRoot, endLogin, loginKey } from "../api/client";
import { CloseLoginEnded, SocketKeyPrefix, SocketProtocol } from "../api/types";
import { isVisible } from "../app/device";

const retryDelaysMs = [0, 500, 1000, 2000, 4000, 8000, 15_000];
const quietMs = 10_000;
const pongMs = 8000;
const pongAfterWakingMs = 3000;
/** A relay's handshake has been seen to take 40 seconds, so each failure buys the next try more time. */
const connectMs = (failures: number) => Math.min(8000 * (failures + 1), 45_000);

interface Handlers {
  /** Asked anew for each connection. */
  path(): string;
  /** Called before a new connection's first message. */
  onConnect?(): void;
  onMessage(data: string | ArrayBuffer): void;
  onFailure?(): void;
}

/** A WebSocket that is kept connected while the page is visible, and closed while it is hidden. */
export class LiveSocket {
  /** True once the daemon has spoken on the present connection. */
  readonly online = signal(false);
  /** Attempts that have failed since it was last online. */
  readonly failures = signal(0);

  private socket: WebSocket | null = null;
  private running: AbortController | null = null;
  /** The one thing that is awaited: the next attempt, the handshake, the next ping, or its answer. */
  private timer: number | undefined;
  private retries = 0;
  private onlineSince = 0;

  constructor(private readonly handlers: Handlers) {}

  start(): void {
    this.running = new AbortController();
    const options = { signal: this.running.signal };
    const wake = () => this.wake();
    addEventListener("online", wake, options);
    addEventListener("offline", () => this.probe(), options);
    addEventListener("pageshow", (event) => event.persisted && wake(), options);
    document.addEventListener("resume", wake, options);
    const unsubscribe = isVisible.subscribe((visible) => (visible ? wake() : this.drop()));
    this.running.signal.addEventListener("abort", unsubscribe);
  }

  stop(): void {
    this.running?.abort();
    this.running = null;
    this.drop();
  }

  /** Connects now, without waiting out the backoff. A connection that looks open has to prove it. */
  wake(): void {
    if (!this.running || !isVisible.peek()) return;
    this.retries = 0;
    if (this.online.peek()) this.probe();
    else this.connect();
  }

  /** Returns false, and sends nothing later, when there is no connection. */
  send(data: string | Uint8Array<ArrayBuffer>): boolean {
    if (this.socket?.readyState !== WebSocket.OPEN) return false;
    this.socket.send(data);
    return true;
  }

  private connect(): void {
    this.drop();
    const key = loginKey.peek();
    const url = location.origin.replace(/^http/, "ws") + apiRoot + this.handlers.path();
    const socket = new WebSocket(url, [SocketProtocol, SocketKeyPrefix + key]);
    socket.binaryType = "arraybuffer";
    socket.onmessage = (event) => this.receive(event.data);
    socket.onclose = (event) => (event.code === CloseLoginEnded ? endLogin(key) : this.fail());
    this.socket = socket;
    this.after(connectMs(this.failures.peek()), () => this.fail());
  }

  private receive(data: string | ArrayBuffer): void {
    this.after(quietMs, () => this.ping(pongMs));
    if (!this.online.peek()) {
      this.onlineSince = Date.now();
      this.handlers.onConnect?.();
      this.failures.value = 0;
      this.online.value = true;
    }
    this.handlers.onMessage(data);
  }

  private probe(): void {
    if (!this.online.peek()) return;
    this.ping(navigator.onLine ? pongAfterWakingMs : 1000);
  }

  private ping(patienceMs: number): void {
    this.send(JSON.stringify({ type: "ping" }));
    this.after(patienceMs, () => this.fail());
  }

  private fail(): void {
    // A connection that dies as soon as it is made keeps its backoff, or it would spin.
    if (!this.online.peek()) this.failures.value++;
    else if (Date.now() - this.onlineSince > 2000) this.retries = 0;
    this.drop();
    this.after(retryDelaysMs[Math.min(this.retries++, retryDelaysMs.length - 1)] ?? 0, () => this.connect());
    this.handlers.onFailure?.();
  }

  private drop(): void {
    clearTimeout(this.timer);
    if (this.socket) {
      this.socket.onmessage = this.socket.onclose = null;
      this.socket.close();
      this.socket = null;
    }
    this.online.value = false;
  }

  private after(ms: number, then: () => void): void {
    clearTimeout(this.timer);
    this.timer = window.setTimeout(then, ms);
  }
}
