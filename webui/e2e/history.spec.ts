import { appendFileSync, mkdirSync, readFileSync, utimesSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Route } from "@playwright/test";
import { expect, test } from "./support/fixtures";
import { inspect } from "./support/inspect";
import type { Machine } from "./support/machine";

function write(machine: Machine, name: string, content: string): string {
  const path = join(machine.at.home, name);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, content, { mode: 0o700 });
  return path;
}

/** A conversation of Claude Code's from `n` hours ago, in which the owner and the agent take turns. */
function writePast(machine: Machine, n: number, texts: string[]): string {
  const lines = texts.map((content, turn) => ({
    type: turn % 2 ? "assistant" : "user",
    cwd: machine.at.project,
    message: { content },
  }));
  const name = `.claude/projects/-project/00000000-0000-4000-8000-${String(n).padStart(12, "0")}.jsonl`;
  const then = new Date(Date.now() - n * 3_600_000);
  const log = write(machine, name, lines.map((line) => `${JSON.stringify(line)}\n`).join(""));
  utimesSync(log, then, then);
  return log;
}

test("History is listed, searched, read from its tail and exported", async ({ app, page, machine }) => {
  for (let n = 1; n <= 60; n++) writePast(machine, n, [`Tidy the module number ${n}`, "Done, with a retry."]);
  const notes = Array.from({ length: 118 }, (_, n) => `Note ${n}.`);
  writePast(machine, 99, [
    "배포 <b>plan</b> for the billing service, before the freeze",
    "Mind the **zebra** crossing.",
    ...notes,
  ]);
  const rows = page.getByRole("list", { name: "Conversations" }).getByRole("listitem");
  const search = page.getByLabel("Search conversations");

  await page.setViewportSize({ width: 360, height: 740 });
  await app.openDeck();
  const tabs = page.getByRole("navigation", { name: "Sections" }).getByRole("link");
  await expect(tabs).toHaveText(["Deck", "Rooms", "Tasks", "History", "New"]);
  for (const tab of await tabs.all()) {
    const { x = 0, width = 0, height = 0 } = (await tab.boundingBox()) ?? {};
    expect(Math.min(width, height)).toBeGreaterThanOrEqual(44);
    expect(x + width).toBeLessThanOrEqual(360);
  }
  await app.link("History").tap();
  await expect(rows).toHaveCount(50);
  await expect(rows.first()).toHaveAccessibleName("Tidy the module number 1");
  await app.button("Show more").click();
  await expect(rows).toHaveCount(61);

  await test.step("results show while the search goes on, and Stop ends it", async () => {
    // These logs are searched too quickly to watch, so each page is let through by hand, with one result at most.
    const asked: Route[] = [];
    await page.route(/q=retry/, (route) => void asked.push(route));
    await search.fill("retry");
    for (let found = 0; found === 0; ) {
      await expect.poll(() => asked.length).toBe(1);
      const route = asked.pop();
      await route?.continue({ url: `${route.request().url()}&limit=1` });
      await expect.poll(() => asked.length).toBe(1);
      found = await rows.count();
    }
    await app.button("Stop").click();
    await Promise.all([page.waitForEvent("requestfinished"), asked.pop()?.continue()]);
    await expect(page.getByText("1 found so far", { exact: true })).toBeVisible();
    expect(asked).toEqual([]);
    await page.unroute(/q=retry/);
    await app.button("Search further").click();
    await expect.poll(() => rows.count()).toBeGreaterThan(50);
  });
  await inspect(page, "found");

  await search.fill("nowhere at all");
  await expect(page.getByText("No conversation matches")).toBeVisible();
  await search.fill("ZEBRA");
  await expect(rows.locator("mark")).toHaveText(["zebra"]);
  await rows.click();
  await expect(app.answers.last()).toHaveText("Note 117.");
  await expect(app.conversation).not.toContainText("zebra");
  await inspect(page, "reading");
  await expect(async () => {
    await app.conversation.evaluate((list) => list.scrollTo(0, 0));
    await expect(app.mine.first()).toContainText("배포 <b>plan</b>", { timeout: 500 });
  }).toPass();

  const [download] = await Promise.all([page.waitForEvent("download"), app.button("Export as Markdown").click()]);
  expect(readFileSync(await download.path(), "utf8")).toMatch(/^# 배포.*## Claude Code\n\nMind the.*Note 117\.\n$/s);
  await app.link("Back to History").click();
  await page.reload();
  await expect(search).toHaveValue("ZEBRA");
  await expect(rows).toHaveCount(1);
  await page.goto("/history/no-such-id");
  await expect(page.getByRole("alert")).toContainText("There is no such conversation");
});

test("a message from another session is headed by that session's name", async ({ app, page, machine }) => {
  const content =
    '[Agent Deck message m1 from "api <review>" (codex, session 1234abcd).]\nShip it.\n[End of message m1]';
  const log = writePast(machine, 1, ["Wait for the review", "Waiting."]);
  appendFileSync(log, `${JSON.stringify({ type: "user", origin: { kind: "peer" }, message: { content } })}\n`);
  await page.goto("/history");
  await page.getByRole("listitem").click();
  await expect(page.getByRole("article", { name: "Another session" })).toHaveText(
    "From the session “api <review>”Ship it.",
  );
  await expect(app.mine).toHaveCount(1);
});

test("a conversation is watched live, continued, stopped, resumed and archived", async ({ app, page, machine }) => {
  await machine.tmux("new-session", "-d", "-s", "desk", "-c", machine.at.project, "claude 'say: at the desk'");
  await expect.poll(() => machine.cli("history")).toContain("at the desk");
  await page.goto("/history");
  await page.getByRole("listitem").click();
  await expect(page.getByText("Live, read-only.")).toBeVisible();
  await expect(app.answers).toHaveText(["at the desk"]);
  await expect(app.button("Continue")).toHaveCount(0);
  await machine.tmux("send-keys", "-t", "=desk:", "-l", "say: still here");
  await expect.poll(() => machine.tmux("capture-pane", "-p", "-t", "=desk:")).toContain("say: still here");
  await machine.tmux("send-keys", "-t", "=desk:", "Enter");
  await expect(app.answers).toHaveText(["at the desk", "still here"]);
  await inspect(page, "live");

  await machine.tmux("kill-session", "-t", "=desk");
  await app.button("Continue").click();
  await app.send("say: on the deck");
  await expect(app.answers.last()).toHaveText("on the deck");
  await page.goBack();
  await app.link("Go to its session").click();

  await app.fromMenu("Stop");
  await app.button("Stop", app.sheet).click();
  await expect(app.button("Resume")).toBeVisible();
  await inspect(page, "stopped");
  await app.send("say: resumed");
  await app.button("Resume and send", app.sheet).click();
  await expect(app.answers).toHaveText(["at the desk", "still here", "on the deck", "resumed"]);

  await app.fromMenu("Archive");
  await app.button("Stop and archive", app.sheet).click();
  await expect(app.button("Resume")).toBeVisible();
  await app.openDeck();
  await expect(app.button("Archived 1")).toBeVisible();
  await expect(page.getByRole("listitem")).toHaveCount(0);
  await app.button("Archived 1").click();
  await app.fromMenu("Restore");
  await expect(page.getByRole("region", { name: "Stopped" }).getByRole("listitem")).toHaveCount(1);
});

test("after a reboot, one tap resumes what was running", async ({ app, page, machine }) => {
  const [, , old] = await Promise.all(["build", "logs", "old"].map((name) => machine.start("shell", name)));
  await machine.cli("archive", String(old?.id));
  await machine.killDaemon();
  await machine.tmux("kill-server");
  await machine.startDaemon();
  await app.openDeck();
  await expect(page.getByText("2 sessions were interrupted")).toBeVisible();
  await inspect(page, "interrupted");
  await app.button("Resume all").click();
  await expect(page.getByRole("region", { name: "Idle" }).getByRole("listitem")).toHaveCount(2);
  await expect(app.button("Resume all")).toHaveCount(0);
  await expect(app.button("Archived 1")).toBeVisible();
});

test("a session at its limit says so, holds its queue and can continue", async ({ app, page, machine }) => {
  await app.openChat(await machine.start("codex"));
  await app.send("hit the limit");
  await app.button("Continue at the reset").click();
  await expect(page.getByRole("region", { name: "Usage limit" })).toContainText("told to continue at the reset");
  await app.send("say: afterwards");
  await expect(app.pending).toContainText("Queued until the limit resets");
  await inspect(page, "limit");
  await app.button("Try now").click();
  await expect(app.answers.last()).toHaveText("afterwards");
  await expect(page.getByRole("region", { name: "Usage limit" })).toHaveCount(0);
});

test.describe("in Seoul", () => {
  test.use({ timezoneId: "Asia/Seoul", locale: "en-GB" });

  test("usage is asked for only on Check, and resets show in the viewer's zone", async ({ app, page, machine }) => {
    const claudeSays = (result: string) => write(machine, "reply", JSON.stringify({ local_command: "usage", result }));
    const [reset, clock] = new Date().getUTCHours() < 12 ? ["11pm", "08:00"] : ["11am", "20:00"];
    claudeSays(`Current session: 3% used · resets ${reset} (UTC)\nCurrent week (all models): 38% used`);
    const days = Array.from({ length: 20 }, (_, n) => ({ startDate: `2026-03-${n + 10}`, tokens: (n % 7) * 2e5 }));
    const codexSays = [
      {},
      { account: { type: "chatgpt" } },
      { rateLimits: { primary: { usedPercent: 12, resetsAt: Math.floor(Date.now() / 1000) + 9000 } } },
      { summary: { lifetimeTokens: 48e6 }, dailyUsageBuckets: days },
    ].map((result, n) => `echo '${JSON.stringify({ id: n + 1, result })}'\n`);
    Object.assign(machine.at.env, {
      AGENT_DECK_CLAUDE_BIN: write(machine, "claude", "#!/bin/sh\ntouch ~/asked\ncat ~/reply"),
      AGENT_DECK_CODEX_BIN: write(machine, "codex", `#!/bin/sh\n${codexSays.join("")}cat >/dev/null`),
    });
    await machine.killDaemon();
    await machine.startDaemon();

    await Promise.all([page.waitForResponse(/\/usage$/), app.openDeck()]);
    expect(machine.hasFile("../asked")).toBe(false);
    await app.button(/Check/).click();
    await expect(app.button("Claude 62% left · Codex 88% left")).toBeVisible();
    expect(machine.hasFile("../asked")).toBe(true);
    const claude = page.getByRole("region", { name: "Claude Code" });
    await expect(claude).toContainText(new RegExp(`Current97% leftResets.* at ${clock}`));
    await expect(page.getByRole("region", { name: "Codex" })).toContainText("1M on 29 Mar · 48M in all");
    await inspect(page, "usage");

    claudeSays("Failed to load usage data");
    await app.button("Refresh").click();
    await expect(claude).toContainText("couldn't be read");
    await expect(claude).not.toContainText("%");
  });
});
