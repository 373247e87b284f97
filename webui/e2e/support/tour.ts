// Visits every screen with realistic content, for the accessibility checks and the screenshots.
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { expect } from "@playwright/test";
import type { App } from "./app";
import { codeFor, password } from "./fixtures";
import { eventually, type Machine } from "./machine";
import type { Network } from "./network";

export type Visit = (screen: string) => Promise<void>;

export async function tourSetup(app: App, machine: Machine, visit: Visit): Promise<void> {
  const { page } = app;
  await page.goto(await machine.link());
  await page.getByLabel("Password").fill(password);
  await visit("setup");
  const secret = await page.getByTestId("secret").innerText();
  await page.getByLabel("Code from the app").fill(codeFor(secret.replaceAll(" ", "")));
  await app.button("Finish setup").click();
  await app.button("I have saved them").waitFor();
  await visit("recovery-codes");
  await app.button("I have saved them").click();
  await page.getByText("No sessions yet").waitFor();
  await visit("empty-deck");
}

/** Fills the deck with a session in each state. */
export async function populate(machine: Machine) {
  const folder = (name: string) => {
    const path = join(machine.at.project, name);
    mkdirSync(path, { recursive: true });
    return path;
  };
  const [chat, asking, shell, ended] = await Promise.all([
    machine.start("claude", "token refresh", folder("api")),
    machine.start("codex", "deploy hotfix"),
    machine.start("shell", "dev server", folder("web")),
    machine.start("shell", "nightly import of the customer catalogue, second attempt", folder("데이터")),
  ]);
  await machine.send(ended, "echo 'import: row 4182 has no price'; exit 1");
  await machine.send(shell, "clear; git status; ls --color=auto -l ..");
  await machine.send(asking, "run: git push --force origin main");
  await machine.send(chat, "show markdown");
  await eventually(() => machine.said(chat, "assistant")).toHaveLength(1);
  await Promise.all([machine.until(asking, "waiting"), machine.until(ended, "exited"), machine.until(chat, "idle")]);
  return { chat, asking, shell, ended };
}

export async function tourSessions(app: App, machine: Machine, network: Network, visit: Visit): Promise<void> {
  const { page } = app;
  const { chat, asking, shell, ended } = await populate(machine);
  async function visitSheet(screen: string) {
    await visit(screen);
    await page.keyboard.press("Escape");
  }

  await app.openDeck();
  await expect(app.approval(app.row(asking.name))).toBeEnabled();
  await visit("deck");
  await app.button("Session menu", app.row(chat.name)).click();
  await visitSheet("menu");
  await page.keyboard.press("ControlOrMeta+k");
  await page.getByRole("combobox").waitFor();
  await visitSheet("switcher");

  await app.link("New session").click();
  await app.button(/^Folder:/).waitFor();
  await visit("new");
  await app.button(/^Folder:/).click();
  await app.button("Home folder").click();
  await app.button("project git").waitFor();
  await visitSheet("folders");

  await app.openChat(chat);
  await app.answers.locator("[data-token]").first().waitFor();
  await page.locator("input[type=file]").setInputFiles({ name: "trace.log", mimeType: "", buffer: Buffer.alloc(9000) });
  await app.button("Remove trace.log").waitFor();
  await visit("chat");

  await app.openChat(asking);
  await app.send("After that, tag the release and tell me what changed since Friday.");
  await expect(app.pending).toContainText("Queued");
  await expect(app.approval()).toBeEnabled();
  await visit("prompt");

  await app.openTerminal(shell);
  await visit("terminal");
  await page.goto(`/s/${ended.id}`);
  await expect(page.getByRole("region", { name: "Last output" })).toContainText("no price");
  await visit("exited");
  await page.goto("/settings");
  await app.button("Log out").waitFor();
  await visit("settings");

  await page.context().clearCookies();
  await page.reload();
  await app.button("Log in").waitFor();
  await visit("login");

  await page.goto(await machine.link());
  await app.row(chat.name).waitFor();
  network.cut();
  await app.button("Reconnect").waitFor();
  await visit("offline");
}
