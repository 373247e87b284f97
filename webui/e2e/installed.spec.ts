import type { Page } from "@playwright/test";
import type { Push, PushSubscription } from "../src/api/types";
import { ClaudeLog } from "./support/claudeLog";
import { expect, test } from "./support/fixtures";
import { eventually, type Machine } from "./support/machine";

test.use({ serviceWorkers: "allow" });

const workerInCharge = (page: Page) => page.waitForFunction(() => navigator.serviceWorker.controller);

const cached = (page: Page) =>
  page.evaluate(async () => {
    const requests = await Promise.all((await caches.keys()).map(async (name) => (await caches.open(name)).keys()));
    return requests.flat().map(({ url }) => new URL(url).pathname);
  });

/** Chromium can subscribe only with Google, so the page is handed a subscription of the stand-in service. */
async function standInPushService(page: Page, machine: Machine): Promise<() => Promise<Push[]>> {
  const { control } = machine.at.internet;
  const made = (await (await fetch(`${control}/push/subscriptions`, { method: "POST" })).json()) as PushSubscription;
  await page.addInitScript((json) => {
    const subscription = async () => ({ ...json, options: {}, toJSON: () => json, unsubscribe: async () => true });
    Object.assign(PushManager.prototype, { subscribe: subscription, getSubscription: subscription });
  }, made);
  return async () => (await (await fetch(`${control}/push/received`)).json()) ?? [];
}

test("the app opens offline with its outbox, and keeps no conversation", async ({ app, page, machine, network }) => {
  const log = await ClaudeLog.start(machine, "agent", "A secret answer.");
  await app.openChat(log.session);
  await workerInCharge(page);
  const browser = await page.context().newCDPSession(page);
  expect((await browser.send("Page.getAppManifest")).errors).toEqual([]);
  const { installabilityErrors } = await browser.send("Page.getInstallabilityErrors");
  expect(installabilityErrors.filter(({ errorId }) => errorId !== "in-incognito")).toEqual([]);

  network.cut();
  await page.reload();
  await app.send("written on a train");
  await page.reload();
  await expect(app.pending).toContainText("written on a train");
  expect(await page.content()).not.toContain("secret answer");
  expect(await page.evaluate(() => JSON.stringify(localStorage))).not.toContain("secret answer");
  expect((await cached(page)).filter((path) => !path.startsWith("/assets/")).sort()).toEqual(["/", "/icon.svg"]);

  network.restore();
  await expect(app.answers).toHaveText(["A secret answer.", "You said: written on a train"]);
});

test("a new build replaces the old one, and a relay's page never does", async ({ app, page, network }) => {
  const build = page.locator("meta[name=agent-deck-build]");
  await app.openDeck();
  await workerInCharge(page);
  const old = String(await build.getAttribute("content"));

  network.rewrite = (body, path) => (path === "/" ? "<h1>You are about to connect to a tunnel</h1>" : `${body};`);
  const outcome = await page.evaluate(async () => {
    const registration = await navigator.serviceWorker.ready;
    await registration.update();
    const worker = registration.installing;
    return new Promise((resolve) => worker?.addEventListener("statechange", () => resolve(worker.state)));
  });
  expect(outcome).toBe("redundant");
  await app.openDeck();

  network.rewrite = (body) => body.replaceAll(old, "next");
  await app.openDeck();
  await expect(build).toHaveAttribute("content", old);
  await app.button("Reload").click();
  await expect(build).toHaveAttribute("content", "next");
  expect(await page.evaluate(() => caches.keys())).toEqual(["agentdeck-next"]);
});

test("only someone looking holds back a push, which keeps terminal text to itself", async ({ app, page, machine }) => {
  const received = await standInPushService(page, machine);
  const about = async (id: string) => (await received()).filter(({ path }) => path === `/s/${id}`);
  const [watched, muted, other] = await Promise.all([
    machine.start("shell", "watched"),
    machine.start("shell", "muted"),
    machine.start("shell", "other"),
  ]);
  const ask = "read -p 'Drop the secret table? [y/N] '";
  await page.clock.install();
  await app.openDeck();
  await app.fromMenu("Mute notifications", app.row("muted"));
  await app.link("Get notified").click();
  await page.getByRole("switch", { name: "Notify this device" }).click();
  await expect(page.getByRole("switch", { name: "Show details" })).not.toBeChecked();

  // Pushes leave in order, so the last session's proves that the first two had none.
  await app.openTerminal(watched);
  for (const session of [watched, muted, other]) {
    await machine.send(session, ask);
    await machine.until(session, "waiting");
  }
  await eventually(received).toMatchObject([{ path: `/s/${other.id}`, badge: 3 }]);
  expect(JSON.stringify(await received())).not.toContain("secret");

  // The tab stays open, visible and attached to tmux, and nobody touches it.
  await page.clock.fastForward("01:00");
  await machine.cli("answer", watched.id, "2");
  await machine.until(watched, "idle");
  const before = (await about(watched.id)).length;
  await machine.send(watched, ask);
  await eventually(async () => (await about(watched.id)).length).toBeGreaterThan(before);
  expect(await machine.pane(watched, "#{session_attached}")).not.toBe("0");
});

test("a push is shown by the worker, and tapping it opens its session", async ({ app, page, machine, context }) => {
  const received = await standInPushService(page, machine);
  const session = await machine.start("claude", "migration");
  await page.goto("/settings");
  await page.getByRole("switch", { name: "Notify this device" }).click();
  await page.getByRole("switch", { name: "Show details" }).click();
  await expect(page.getByRole("switch", { name: "Show details" })).toBeChecked();
  await machine.send(session, "run: touch table");
  await eventually(received).toMatchObject([{ body: expect.stringContaining("proceed") }]);
  const [push] = await received();

  const browser = await context.newCDPSession(page);
  const registrationId = new Promise<string>((resolve) =>
    browser.on("ServiceWorker.workerRegistrationUpdated", ({ registrations: [one] }) => {
      if (one) resolve(one.registrationId);
    }),
  );
  await browser.send("ServiceWorker.enable");
  const delivery = { origin: machine.at.url, registrationId: await registrationId, data: JSON.stringify(push) };
  const [worker] = context.serviceWorkers();
  // Listing notifications can drop one that is still being shown, so this first waits for the worker's own call.
  await worker?.evaluate(`{
    const show = registration.showNotification.bind(registration);
    self.shown = new Promise((resolve) => { registration.showNotification = (...args) => show(...args).then(resolve) });
  } void 0`);
  await browser.send("ServiceWorker.deliverPushMessage", delivery);
  const shown = await worker?.evaluate(`shown.then(() => registration.getNotifications()).then(([notification]) => {
    dispatchEvent(Object.assign(new NotificationEvent("notificationclick", { notification }), { waitUntil() {} }));
    return { title: notification.title, body: notification.body };
  })`);
  expect(shown).toEqual({ title: push?.title, body: push?.body });
  await expect(page).toHaveURL(`/s/${session.id}`);
  await expect(app.prompt).toContainText("touch table");
});

test.describe("in an iPhone's browser tab", () => {
  test.use({ userAgent: "Mozilla/5.0 (iPhone; CPU iPhone OS 18_0 like Mac OS X) AppleWebKit/605.1.15" });

  test("the settings say how to get notifications", async ({ app, page }) => {
    await page.addInitScript("delete window.Notification; delete window.PushManager");
    await app.openDeck();
    await app.link("Settings").click();
    await expect(page.getByText("Add to Home Screen")).toBeVisible();
  });
});
