import { randomUUID } from "node:crypto";
import { appendFileSync, mkdirSync, readdirSync, readFileSync, renameSync, rmdirSync } from "node:fs";
import { join } from "node:path";
import type { Session } from "../../src/api/types";
import type { Machine } from "./machine";

export type Entry = [role: "user" | "assistant", text: string];

/** The log of a real Claude Code session, for tests that need more messages than it could write in time. */
export class ClaudeLog {
  private constructor(
    readonly session: Session,
    private readonly path: string,
  ) {}

  /** Starts a session and has it write its log, which then ends with the answer `opening`. */
  static async start(machine: Machine, name?: string, opening = "Ready."): Promise<ClaudeLog> {
    const session = await machine.start("claude", name);
    await machine.makeSay(session, opening);
    const projects = join(machine.at.home, ".claude", "projects");
    const path = readdirSync(projects, { recursive: true, encoding: "utf8" })
      .filter((name) => name.endsWith(".jsonl"))
      .map((name) => join(projects, name))
      .find((log) => readFileSync(log, "utf8").includes(`say: ${opening}`));
    if (!path) throw new Error("Claude Code wrote no log.");
    return new ClaudeLog(session, path);
  }

  /** Keeps Claude Code from writing to its log, until the returned function is called. */
  divert(): () => void {
    const aside = `${this.path}.aside`;
    renameSync(this.path, aside);
    mkdirSync(this.path);
    return () => {
      rmdirSync(this.path);
      renameSync(aside, this.path);
    };
  }

  append(entries: Entry[]): void {
    const records = readFileSync(this.path, "utf8").trimEnd().split("\n");
    const last = JSON.parse(records.findLast((line) => line.includes('"parentUuid"')) ?? "{}");
    let parentUuid = last.uuid;
    const lines = entries.map(([role, text]) => {
      const shared = { parentUuid, uuid: randomUUID(), sessionId: last.sessionId, timestamp: new Date(), type: role };
      parentUuid = shared.uuid;
      const fields =
        role === "user"
          ? { origin: { kind: "human" }, message: { role, content: text } }
          : { message: { role, id: shared.uuid, content: [{ type: "text", text }] } };
      return `${JSON.stringify({ ...shared, isSidechain: false, ...fields })}\n`;
    });
    appendFileSync(this.path, lines.join(""));
  }
}

export const numbered = (count: number, prefix: string) =>
  Array.from({ length: count }, (_, n) => `${prefix} ${n + 1}`);

export const fromAgent = (texts: string[]) => texts.map((text): Entry => ["assistant", text]);

/** A conversation of mixed prose, lists and code, in which message n starts with "Note n." */
export function longConversation(count: number): Entry[] {
  const prose = "The **retry** now waits for `expiry`, and gives up after the second failure. ";
  const code = "\n\n```go\nif err := client.Refresh(ctx); err != nil {\n\treturn err\n}\n```";
  const endings = ["", `\n\n${prose.repeat(3)}`, "", code, "", "\n\n- one thing\n- another"];
  return numbered(count, "Note").map((note, n) => [n % 2 ? "assistant" : "user", `${note}.${endings[n % 6]}`]);
}
