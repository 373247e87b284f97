import { KeyHeader } from "../src/api/types";
import { expect, password, test } from "./support/fixtures";
import { eventually } from "./support/machine";

test("an ended login keeps the draft and the outbox, and returns to the same session", async ({
  app,
  page,
  machine,
  network,
  owner,
}) => {
  const session = await machine.start("claude", "private name");
  await app.openChat(session);
  network.cut();
  await app.send("sent once I am back");
  await app.composer.fill("half a thought");
  const headers = { Origin: machine.at.url, Cookie: owner.cookie, [KeyHeader]: owner.key };
  await fetch(`${machine.at.url}/api/v1/auth/logout`, { method: "POST", headers });
  network.restore();

  await expect(page.getByText("What you were writing is kept")).toBeVisible();
  await expect(page).toHaveTitle("Agent Deck");
  await app.logIn(password, "not-a-code");
  await expect(page.getByRole("alert")).toBeVisible();
  await page.reload();
  await app.logIn(password, owner.recoveryCodes[0] ?? "");

  await expect(app.answers).toHaveText(["You said: sent once I am back"]);
  await expect(app.composer).toHaveValue("half a thought");
  await expect(page).toHaveURL(`/s/${session.id}/chat`);
});

test("logging out closes every tab and forgets drafts, and a link logs in once", async ({
  app,
  page,
  machine,
  network,
  context,
}) => {
  const other = await context.newPage();
  await other.goto("/new");
  await other.getByLabel("First prompt").fill("a private plan");
  await page.goto("/settings");
  await app.button("Log out").click();
  await app.button("Log out", app.sheet).click();
  await expect(app.button("Log in", other)).toBeVisible();
  await eventually(() => network.openSockets).toBe(0);
  expect(await page.evaluate(() => JSON.stringify(localStorage))).not.toContain("a private plan");
  await other.close();

  const link = await machine.link();
  await page.goto(link);
  await expect(page.getByText("No sessions yet")).toBeVisible();
  await expect(page).toHaveURL("/");

  await context.clearCookies();
  await page.evaluate(() => localStorage.clear());
  await page.goto(link);
  await expect(page.getByRole("alert")).toBeVisible();
  await expect(app.button("Log in")).toBeVisible();
});

test("only a gesture counts as activity, and at most once a minute", async ({ app, page, machine, network }) => {
  await machine.start("shell");
  const reports = () => network.requests.filter((line) => line === "POST /api/v1/auth/activity").length;
  await page.clock.install();
  await app.openDeck();
  await page.evaluate(() => document.body.dispatchEvent(new Event("pointerdown", { bubbles: true })));
  await page.evaluate(() => fetch("/api/v1/auth"));
  expect(reports()).toBe(0);

  await page.getByLabel("Filter sessions").pressSequentially("several keys");
  await eventually(reports).toBe(1);
  await page.clock.fastForward("01:01");
  await page.getByLabel("Filter sessions").pressSequentially("and more");
  await eventually(reports).toBe(2);
});

test.describe("before setup", () => {
  test.use({ loggedIn: false });

  test("a page without a good link says how to get one", async ({ app, page }) => {
    await page.goto("/");
    await expect(page.getByText("agentdeck open")).toBeVisible();
    await page.goto("/setup#made-up");
    await expect(page.getByRole("alert")).toBeVisible();
    await expect(app.button("Finish setup")).toHaveCount(0);
  });
});
