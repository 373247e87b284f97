// The network between the browser and the daemon, as a proxy that a test can break. It reaches only that daemon.
import { once } from "node:events";
import { createServer, type IncomingMessage, request, type ServerResponse } from "node:http";
import { type AddressInfo, connect, type Socket } from "node:net";
import type { Duplex } from "node:stream";
import { text } from "node:stream/consumers";

export class Network {
  /** Every request that reached the daemon, as "GET /path". */
  readonly requests: string[] = [];
  /** The daemon handles the next request that matches, and its reply is replaced with a relay's error page. */
  loseReplyTo?: RegExp;
  /** Changes the page and the service worker on their way to the browser. */
  rewrite?: (body: string, path: string) => string;

  private isCut = false;
  private readonly tunnels = new Map<Duplex, Socket>();
  private readonly daemon: URL;
  private readonly server = createServer((asked, reply) => this.forward(asked, reply));

  constructor(daemonURL: string) {
    this.daemon = new URL(daemonURL);
    this.server.on("connect", (asked, browser) => this.tunnel(asked, browser));
  }

  /** Returns the proxy's address. */
  async listen(): Promise<string> {
    await once(this.server.listen(0, "127.0.0.1"), "listening");
    return `http://127.0.0.1:${(this.server.address() as AddressInfo).port}`;
  }

  get openSockets(): number {
    return this.tunnels.size;
  }

  cut(): void {
    this.isCut = true;
    for (const browser of this.tunnels.keys()) browser.destroy();
    this.server.closeAllConnections();
  }

  restore(): void {
    this.isCut = false;
  }

  /** The open WebSockets go silent without closing, as they do when a phone has slept. New ones work. */
  stall(): void {
    for (const [browser, daemon] of this.tunnels) {
      browser.unpipe(daemon).resume();
      daemon.unpipe(browser).resume();
    }
  }

  close(): void {
    this.cut();
    this.server.close();
  }

  private tunnel(asked: IncomingMessage, browser: Duplex): void {
    if (this.isCut || asked.url !== this.daemon.host) {
      browser.destroy();
      return;
    }
    const daemon = connect(Number(this.daemon.port), "127.0.0.1");
    const end = () => {
      browser.destroy();
      daemon.destroy();
      this.tunnels.delete(browser);
    };
    this.tunnels.set(browser, daemon);
    browser.on("error", end).on("end", end).on("close", end);
    // Reading on is what lets the browser's own goodbye be seen.
    daemon.on("error", end).on("close", () => browser.resume());
    browser.write("HTTP/1.1 200 OK\r\n\r\n");
    browser.pipe(daemon).pipe(browser);
  }

  private forward(asked: IncomingMessage, reply: ServerResponse): void {
    const url = URL.canParse(asked.url ?? "") ? new URL(asked.url ?? "") : undefined;
    if (this.isCut || url?.host !== this.daemon.host) {
      reply.destroy();
      return;
    }
    const { method, headers } = asked;
    const line = `${method} ${url.pathname}`;
    const lose = this.loseReplyTo?.test(line);
    const rewrite = ["/", "/sw.js"].includes(url.pathname) ? this.rewrite : undefined;
    this.requests.push(line);
    if (lose) this.loseReplyTo = undefined;
    if (rewrite) Object.assign(headers, { "accept-encoding": "identity", "if-none-match": "" });

    const target = {
      host: "127.0.0.1",
      port: url.port,
      path: url.pathname + url.search,
      method,
      headers,
      agent: false,
    };
    const onward = request(target, async (answer) => {
      if (lose) {
        answer.resume();
        reply.writeHead(504, { "content-type": "text/html" }).end("<h1>Gateway timeout</h1>");
      } else if (rewrite) {
        const { "content-length": _length, etag: _etag, ...kept } = answer.headers;
        reply.writeHead(200, kept).end(rewrite(await text(answer), url.pathname));
      } else {
        answer.pipe(reply.writeHead(answer.statusCode ?? 502, answer.headers));
      }
    });
    asked.pipe(onward).on("error", () => reply.destroy());
  }
}
