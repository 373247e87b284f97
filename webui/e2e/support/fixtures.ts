import { test as base, expect, type Page, type Route } from "@playwright/test";
import { TOTP } from "otpauth";
import type { Enrolment, LoggedIn } from "../../src/api/types";
import { App } from "./app";
import { Machine } from "./machine";
import { Network } from "./network";

export { expect };

export const password = "a made-up phrase for tests";

export const codeFor = (secret: string) => new TOTP({ secret }).generate();

/** Keeps the next request that matches in the browser, until the test lets it go on. */
export const holdNext = (page: Page, url: RegExp) =>
  new Promise<Route>((resolve) => void page.route(url, resolve, { times: 1 }));

interface Owner {
  recoveryCodes: string[];
  cookie: string;
  key: string;
}

async function setUp(machine: Machine): Promise<Owner> {
  const { url } = machine.at;
  const token = new URL(await machine.link()).hash.slice(1);
  const post = (path: string, body: object) =>
    fetch(`${url}/api/v1/auth/${path}`, {
      method: "POST",
      headers: { Origin: url, "Content-Type": "application/json" },
      body: JSON.stringify(body),
    });
  const { secret } = (await (await post("enrolment", { token })).json()) as Enrolment;
  const reply = await post("setup", { token, password, code: codeFor(secret) });
  const { key, recoveryCodes = [] } = (await reply.json()) as LoggedIn;
  const cookie = reply.headers.getSetCookie().map((line) => line.split(";")[0]);
  return { key, recoveryCodes, cookie: cookie.join("; ") };
}

interface Fixtures {
  /** False leaves the daemon waiting for its first setup. */
  loggedIn: boolean;
  machine: Machine;
  network: Network;
  owner: Owner;
  app: App;
}

export const test = base.extend<Fixtures>({
  loggedIn: [true, { option: true }],

  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern
  machine: async ({}, use, info) => {
    const machine = await Machine.create();
    try {
      await machine.startDaemon();
      await use(machine);
      if (info.status !== info.expectedStatus) {
        await info.attach("daemon log", { body: machine.daemonLog });
        for (const session of await machine.sessions().catch(() => [])) {
          const screen = await machine.screen(session).catch(String);
          console.log(JSON.stringify(session), `\n${screen.replace(/\s*\n/g, "\n")}`);
        }
      }
    } finally {
      await machine.close();
    }
  },

  network: async ({ machine }, use) => {
    const network = new Network(machine.at.url);
    await use(network);
    network.close();
  },

  owner: async ({ machine, loggedIn }, use) => {
    await use(loggedIn ? await setUp(machine) : { key: "", cookie: "", recoveryCodes: [] });
  },

  baseURL: ({ machine }, use) => use(machine.at.url),

  proxy: async ({ network }, use) => use({ server: await network.listen() }),

  storageState: ({ machine, owner }, use) => {
    const shared = { domain: "localhost", path: "/", expires: -1, httpOnly: true, secure: false };
    const cookies = [...owner.cookie.matchAll(/([^=; ]+)=([^;]*)/g)].map(([, name = "", value = ""]) => ({
      ...shared,
      sameSite: "Strict" as const,
      name,
      value,
    }));
    const localStorage = [{ name: "agentdeck.key", value: JSON.stringify(owner.key) }];
    return use({ cookies, origins: [{ origin: machine.at.url, localStorage }] });
  },

  // Every test also checks that nothing throws, breaks the CSP or opens a native dialog.
  app: async ({ page }, use) => {
    const faults: string[] = [];
    page.on("pageerror", (error) => faults.push(String(error.stack)));
    page.on("console", (line) => line.text().includes("Content Security Policy") && faults.push(line.text()));
    page.on("dialog", (dialog) => faults.push(`dialog: ${dialog.message()}`) && dialog.dismiss());
    await use(new App(page));
    expect(faults).toEqual([]);
  },
});
