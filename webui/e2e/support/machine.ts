// A scratch computer from the rig, with the real daemon on it.
import { type ChildProcess, execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { expect } from "@playwright/test";
import type { Message, Session, State } from "../../src/api/types";

const bin = (name: string) => fileURLToPath(new URL(`../../../bin/${name}`, import.meta.url));

/** Polls often, so that waiting on the daemon costs no more than it must. */
export const eventually = <T>(read: () => T | Promise<T>) =>
  expect.poll(read, { intervals: [50, 100], timeout: 40_000 });

interface Description {
  home: string;
  project: string;
  url: string;
  /** Where the stand-ins, such as the push service, take orders. */
  internet: { control: string };
  env: Record<string, string>;
}

export class Machine {
  daemonLog = "";
  private daemon?: ChildProcess;

  private constructor(
    private readonly rig: ChildProcess,
    readonly at: Description,
  ) {
    // Said outright, so that no fault in finding the default can lead a test to the owner's real data.
    at.env.AGENT_DECK_DATA_DIR = join(at.home, ".agent-deck");
  }

  static async create(): Promise<Machine> {
    if (!existsSync(bin("rig")) || !existsSync(bin("agentdeck"))) throw new Error("Run these with scripts/test.");
    const rig = spawn(bin("rig"), ["machine"], { stdio: ["pipe", "pipe", "inherit"] });
    for await (const line of createInterface(rig.stdout)) return new Machine(rig, JSON.parse(line));
    throw new Error("The rig made no machine.");
  }

  async startDaemon(): Promise<void> {
    this.daemon = spawn(bin("agentdeck"), [], { env: this.at.env, cwd: this.at.home });
    for (const output of [this.daemon.stdout, this.daemon.stderr]) {
      output?.on("data", (text) => {
        this.daemonLog += text;
      });
    }
    const answers = () => fetch(`${this.at.url}/api/v1/auth`).then(({ ok }) => ok);
    await eventually(() => answers().catch(() => this.daemonLog)).toBe(true);
  }

  /** As kill -9 does. */
  async killDaemon(): Promise<void> {
    if (this.daemon?.kill("SIGKILL")) await once(this.daemon, "exit");
  }

  async close(): Promise<void> {
    await this.killDaemon();
    this.rig.stdin?.end();
    await once(this.rig, "exit");
  }

  private async run(program: string, args: string[]): Promise<string> {
    const options = { env: this.at.env, cwd: this.at.home, maxBuffer: 64 << 20 };
    return (await promisify(execFile)(program, args, options)).stdout;
  }

  cli(...args: string[]): Promise<string> {
    return this.run(bin("agentdeck"), args);
  }

  tmux(...args: string[]): Promise<string> {
    return this.run("tmux", ["-u", "-L", String(this.at.env.AGENT_DECK_TMUX_SOCKET), ...args]);
  }

  /** A setup link before setup, and a login link after. */
  async link(): Promise<string> {
    return JSON.parse(await this.cli("open", "--json")).url;
  }

  /** Starts a session and waits until it takes messages. */
  async start(agent: string, name?: string, cwd = this.at.project): Promise<Session> {
    const named = name ? ["--name", name] : [];
    const session: Session = JSON.parse(await this.cli("new", agent, "--cwd", cwd, ...named, "--json"));
    return this.until(session, "idle");
  }

  async sessions(): Promise<Session[]> {
    return JSON.parse(await this.cli("ls", "--json"));
  }

  async until({ id }: Pick<Session, "id">, state: State): Promise<Session> {
    let found: Session | undefined;
    await eventually(async () => {
      found = (await this.sessions()).find((session) => session.id === id);
      return found?.state;
    }).toBe(state);
    return found as Session;
  }

  async send(session: Session, text: string): Promise<void> {
    await this.cli("send", session.id, text);
  }

  /** The texts in the agent's own log, of one role. */
  async said(session: Session, role: Message["role"]): Promise<string[]> {
    const messages: Message[] = JSON.parse(await this.cli("log", session.id, "--json"));
    return messages.filter((message) => message.role === role).map(({ text }) => text);
  }

  /** Has the agent answer with `text`, and waits for the end of its turn. */
  async makeSay(session: Session, text: string): Promise<void> {
    await this.send(session, `say: ${text}`);
    await eventually(() => this.said(session, "assistant")).toContain(text);
    await this.until(session, "idle");
  }

  screen(session: Session): Promise<string> {
    return this.tmux("capture-pane", "-p", "-J", "-t", `=${session.tmux}:`);
  }

  /** Expands a tmux format for the session's pane. */
  async pane(session: Session, format: string): Promise<string> {
    return (await this.tmux("display", "-p", "-t", `=${session.tmux}:`, format)).trim();
  }

  hasFile(name: string): boolean {
    return existsSync(join(this.at.project, name));
  }
}
