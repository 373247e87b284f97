// Another scratch computer, behind a real sshd, over a link that a test can cut.
import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";

export class RemoteHost {
  private constructor(
    private readonly rig: ChildProcess,
    readonly at: { home: string; project: string; ssh: string[] },
  ) {}

  static async create(): Promise<RemoteHost> {
    const program = fileURLToPath(new URL("../../../bin/rig", import.meta.url));
    const rig = spawn(program, ["host"], { stdio: ["pipe", "pipe", "inherit"] });
    for await (const line of createInterface(rig.stdout)) return new RemoteHost(rig, JSON.parse(line));
    throw new Error("The rig made no host.");
  }

  setLink(order: "cut" | "restore"): void {
    this.rig.stdin?.write(`${order}\n`);
  }

  async close(): Promise<void> {
    this.rig.stdin?.end();
    await once(this.rig, "exit");
  }
}
