// Another scratch computer, behind a real sshd, over a link that a test can cut.
import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";

export class RemoteHost {
  private constructor(
    private readonly rig: ChildProcess,
    private readonly replies: AsyncIterator<string>,
    readonly at: { home: string; project: string; ssh: string[] },
  ) {}

  static async create(): Promise<RemoteHost> {
    const program = fileURLToPath(new URL("../../../bin/rig", import.meta.url));
    const rig = spawn(program, ["host"], { stdio: ["pipe", "pipe", "inherit"] });
    const replies = createInterface(rig.stdout)[Symbol.asyncIterator]();
    const { value, done } = await replies.next();
    if (done) throw new Error("The rig made no host.");
    return new RemoteHost(rig, replies, JSON.parse(value));
  }

  async setLink(order: "cut" | "restore"): Promise<void> {
    this.rig.stdin?.write(`${order}\n`);
    await this.replies.next();
  }

  async close(): Promise<void> {
    this.rig.stdin?.end();
    await once(this.rig, "exit");
  }
}
