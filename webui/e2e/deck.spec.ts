import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "./support/fixtures";
import { eventually } from "./support/machine";

test("the blocked agent is first among six, and one tap approves it", async ({ app, page, machine, network }) => {
  const blocked = await machine.start("codex", "deploy hotfix");
  await machine.send(blocked, "run: touch shipped");
  await machine.until(blocked, "waiting");
  const [busy, stopped] = await Promise.all([machine.start("claude", "busy"), machine.start("shell", "stopped")]);
  await machine.send(busy, "be slow");
  await machine.cli("stop", stopped.id);
  for (const name of ["one", "two", "three"]) await machine.start("shell", name);

  await app.openDeck();
  await expect(page.getByRole("heading", { level: 2 })).toHaveText(["Needs you 1", "Working 1", "Idle 3", "Stopped 1"]);
  await expect(page.locator(".row-title")).toHaveText(["deploy hotfix", "busy", "three", "two", "one", "stopped"]);
  await expect(page).toHaveTitle("(1) Agent Deck");

  const row = app.row("deploy hotfix");
  await expect(row).toContainText("touch shipped");
  await app.approval(row).tap();
  await expect(row).toContainText("The command step is over.");
  expect(machine.hasFile("shipped")).toBe(true);
  await expect(page).toHaveURL("/");
  expect(network.requests).not.toContain("GET /api/v1/sessions");

  await expect(row.getByLabel("Unseen output")).toBeVisible();
  await row.getByRole("link").tap();
  await expect(app.answers.last()).toHaveText("The command step is over.");
  await eventually(async () => (await machine.until(blocked, "idle")).unseen).toBe(false);
  await page.goBack();
  await expect(row).toBeVisible();
  await expect(row.getByLabel("Unseen output")).toHaveCount(0);
});

test("a session can be filtered for, renamed, stopped and deleted", async ({ app, page, machine }) => {
  const session = await machine.start("shell", "first");
  await machine.start("shell", "second");
  await app.openDeck();
  await app.fromMenu("Rename", app.row("first"));
  await app.sheet.getByLabel("Name", { exact: true }).fill("배포 준비");
  await app.button("Rename", app.sheet).click();
  await expect(app.row("배포 준비")).toBeVisible();
  expect(await machine.pane(session, "#{@agent_deck_name}")).toBe("배포 준비");

  await page.getByLabel("Filter sessions").fill("배포 shell");
  await expect(page.getByRole("listitem")).toHaveCount(1);
  await page.getByLabel("Filter sessions").fill("nothing like it");
  await app.button("Show all").click();
  await expect(page.getByRole("listitem")).toHaveCount(2);

  const row = app.row("배포 준비");
  await app.fromMenu("Delete", row);
  await app.button("Cancel", app.sheet).click();
  await app.fromMenu("Stop", row);
  await app.button("Stop", app.sheet).click();
  await expect(page.getByRole("region", { name: "Stopped" })).toContainText("배포 준비");
  await app.fromMenu("Delete", row);
  await app.button("Delete", app.sheet).click();
  await expect(row).toHaveCount(0);
  expect(machine.hasFile("README.md")).toBe(true);

  await page.goto(`/s/${session.id}`);
  await expect(page.getByText("This session is gone")).toBeVisible();
});

test("rows hold still under a finger", async ({ app, page, machine, context }) => {
  await machine.start("shell", "touched");
  await app.openDeck();
  const touch = await context.newCDPSession(page);
  await touch.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints: [{ x: 200, y: 600 }] });

  const asking = await machine.start("shell", "asking");
  await machine.send(asking, "read -p 'Overwrite it? [y/N] '");
  // The title is not held, so it proves that the news has reached the page.
  await expect(page).toHaveTitle("(1) Agent Deck");
  await expect(page.locator(".row-title")).toHaveText(["touched"]);
  await touch.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
  await expect(page.locator(".row-title")).toHaveText(["asking", "touched"]);
});

test("a recent pair starts in two taps", async ({ app, machine }) => {
  const first = await machine.start("shell");
  await app.openDeck();
  await app.link("New session").tap();
  await app.button(/^Shell in project/).tap();
  await expect(app.terminal).toContainText(/project [$#]/);
  expect((await machine.sessions()).map(({ cwd }) => cwd)).toEqual([first.cwd, first.cwd]);
});

test("the folder picker stays in home, and takes any legal name", async ({ app, page, machine }) => {
  const awkward = "C#Sharp & 한글 50%?";
  mkdirSync(join(machine.at.home, awkward, "inner"), { recursive: true });
  await page.goto("/new");
  await app.button(/^Folder:/).click();
  await expect(app.button("Up")).toBeDisabled();
  const search = page.getByLabel("Filter, or type a path");
  await search.fill("/usr");
  await search.press("Enter");
  await expect(app.sheet.getByRole("alert")).toContainText(/home/i);

  await search.fill("sharp");
  await expect(app.button("project git")).toHaveCount(0);
  await app.button(awkward).click();
  await app.button("inner").click();
  await app.button("Use inner").waitFor();
  await app.button("Up").click();
  await app.button(`Use ${awkward}`).click();
  await page.getByRole("radio", { name: "Shell" }).check();
  await page.getByLabel("Name (optional)").fill("odd one");
  await app.button("Start Shell").click();
  await expect(app.terminal).toContainText("C#Sharp");
  expect(await machine.sessions()).toMatchObject([{ name: "odd one", cwd: join(machine.at.home, awkward) }]);
});

test("an agent that isn't installed says so, and the shell still starts", async ({ app, page, machine }) => {
  await machine.killDaemon();
  Object.assign(machine.at.env, { AGENT_DECK_CLAUDE_BIN: "no-such-claude", AGENT_DECK_CODEX_BIN: "no-such-codex" });
  await machine.startDaemon();
  await page.goto("/new");
  await expect(app.button(/^Start (?!Claude|Codex)/)).toBeEnabled();
  await page.getByRole("radio", { name: "Codex" }).check();
  await expect(page.getByRole("alert")).toContainText("AGENT_DECK_CODEX_BIN");
  await expect(app.button("Start Codex")).toBeDisabled();
  await page.getByRole("radio", { name: "Shell" }).check();
  await app.button("Start Shell").click();
  await expect(app.terminal).toContainText(/[$#]/);
});

test("an earlier conversation is continued through the agent's own picker", async ({ app, page, machine }) => {
  const earlier = await machine.start("claude");
  await machine.makeSay(earlier, "remember the lighthouse");
  await machine.cli("rm", earlier.id);
  await page.goto("/new");
  await app.button("Continue an earlier conversation").click();
  await expect(app.prompt).toContainText("lighthouse");
  await app.button("Enter", app.prompt).click();
  await expect(app.answers).toHaveText(["remember the lighthouse"]);
});

test("the first load to a usable deck is at most 60 kB", async ({ app, page, machine }) => {
  const session = await machine.start("shell", "asking");
  await machine.send(session, "read -p 'Overwrite it? [y/N] '");
  let socketBytes = 0;
  page.on("websocket", (socket) =>
    socket.on("framereceived", ({ payload }) => {
      socketBytes += Buffer.byteLength(payload);
    }),
  );
  await page.goto("/");
  await expect(app.prompt.getByRole("button").first()).toBeEnabled();
  const sizes = await page.evaluate(() =>
    performance.getEntries().flatMap((entry) => (entry instanceof PerformanceResourceTiming ? entry.transferSize : [])),
  );
  const total = sizes.reduce((sum, size) => sum + size, socketBytes);
  console.log(`First load: ${total} bytes in ${sizes.length} requests and the events socket`);
  expect(Math.min(...sizes), "nothing came from a cache").toBeGreaterThan(0);
  expect(total).toBeLessThanOrEqual(60_000);
});
