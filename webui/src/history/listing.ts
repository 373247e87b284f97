import { signal } from "@preact/signals";
import { messageOf, request } from "../api/client";
import type { Conversation, HistoryPage } from "../api/types";

const rowsAtOnce = 50;

interface State {
  rows: Conversation[];
  /** Where to go on from: empty at the start, and null at the end. */
  after: string | null;
  busy: boolean;
  problem: string;
}

/** The conversations that fit one query. The daemon searches only while it is asked for pages, so not asking stops it. */
export class Listing {
  readonly state = signal<State>({ rows: [], after: "", busy: true, problem: "" });
  /** Kept here, so that coming back from a conversation finds the list as it was. */
  scrollTop = 0;
  private run = 0;

  constructor(readonly query: string) {}

  private change(change: Partial<State>) {
    this.state.value = { ...this.state.peek(), ...change };
  }

  /** Asks for page after page, showing each as it comes, until there is another screenful or no more. */
  async more(): Promise<void> {
    const run = ++this.run;
    let { rows, after } = this.state.peek();
    const wanted = rows.length + rowsAtOnce;
    this.change({ busy: true, problem: "" });
    try {
      while (after !== null && rows.length < wanted) {
        const parameters: URLSearchParams = new URLSearchParams({ q: this.query, after });
        const page = await request<HistoryPage>("GET", `/history?${parameters}`);
        if (run !== this.run) return;
        // A conversation that was written to meanwhile has moved, and can come twice.
        const shown = new Set(rows.map(({ id }) => id));
        rows = [...rows, ...page.conversations.filter(({ id }) => !shown.has(id))];
        after = page.next || null;
        this.change({ rows, after });
      }
      this.stop();
    } catch (error) {
      if (run === this.run) this.change({ busy: false, problem: messageOf(error) });
    }
  }

  stop(): void {
    this.run++;
    this.change({ busy: false });
  }
}
