// A machine with its tunnel on, and a phone that reaches it through the stand-in relay over HTTPS.
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Page } from "@playwright/test";
import type { Status, TunnelState } from "../../src/api/types";
import { App } from "./app";
import { phone } from "./devices";
import { test as base, expect } from "./fixtures";
import { eventually, type Machine } from "./machine";

export const statusOf = async (machine: Machine): Promise<Status> => JSON.parse(await machine.cli("status", "--json"));

export async function restartWith(machine: Machine, env: Record<string, string>): Promise<void> {
  await machine.killDaemon();
  Object.assign(machine.at.env, env);
  await machine.startDaemon();
}

export const turnTunnelOn = (machine: Machine) => restartWith(machine, { AGENT_DECK_TUNNEL_PROVIDER: "devtunnel" });

/** Returns the public address. */
export async function untilTunnel(machine: Machine, state: TunnelState): Promise<string> {
  await eventually(async () => (await statusOf(machine)).tunnel.state).toBe(state);
  return (await statusOf(machine)).tunnel.url ?? "";
}

export async function steerDevtunnel(machine: Machine, change: object): Promise<void> {
  const reply = await fetch(`${machine.at.internet.control}/devtunnel`, {
    method: "PATCH",
    body: JSON.stringify(change),
  });
  expect(reply.status).toBe(204);
}

/** Gives the machine a service manager, for either system, that says that it runs whichever process asks. */
export async function restartAsService(machine: Machine): Promise<void> {
  const { home, env } = machine.at;
  for (const [name, content] of Object.entries({
    "manager/systemctl": '#!/bin/sh\necho "MainPID=$PPID"\n',
    "manager/launchctl": "#!/bin/sh\nprintf '\\tpid = %s\\n' $PPID\n",
    ".config/systemd/user/agentdeck.service": "",
    "Library/LaunchAgents/io.github.agentdeck.agentdeck.plist": "",
  })) {
    mkdirSync(dirname(join(home, name)), { recursive: true });
    writeFileSync(join(home, name), content, { mode: 0o700 });
  }
  await restartWith(machine, { AGENT_DECK_SERVICE: "1", PATH: `${join(home, "manager")}:${env.PATH}` });
}

/** Gives the page's device a passkey store, whose owner is always recognised. */
export async function addAuthenticator(page: Page): Promise<void> {
  const devtools = await page.context().newCDPSession(page);
  await devtools.send("WebAuthn.enable");
  await devtools.send("WebAuthn.addVirtualAuthenticator", {
    options: {
      protocol: "ctap2",
      transport: "internal",
      hasResidentKey: true,
      hasUserVerification: true,
      isUserVerified: true,
    },
  });
}

export const test = base.extend<{ away: App }>({
  // A browser of its own, because passkeys are refused on a page whose certificate error was merely ignored.
  away: async ({ playwright, launchOptions, machine }, use) => {
    const { control, spki } = machine.at.internet as { control: string; spki: string };
    const args = [...(launchOptions.args ?? []), `--ignore-certificate-errors-spki-list=${spki}`];
    const browser = await playwright.chromium.launch({ ...launchOptions, args });
    const storageState = { cookies: [], origins: [] };
    const page = await browser.newPage({ ...phone, storageState, proxy: { server: control } });
    const faults: string[] = [];
    page.on("pageerror", (error) => faults.push(String(error.stack)));
    page.on("console", (line) => line.text().includes("Content Security Policy") && faults.push(line.text()));
    await addAuthenticator(page);
    await use(new App(page));
    await browser.close();
    expect(faults).toEqual([]);
  },
});
