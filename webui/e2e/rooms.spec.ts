import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Page } from "@playwright/test";
import type { RoomMessage } from "../src/api/types";
import { desktop } from "./support/devices";
import { expect, test } from "./support/fixtures";
import { inspect } from "./support/inspect";

const said = (page: Page, name: string) => page.getByRole("article", { name, exact: true });

test("Claude Code and Codex edit in their own worktrees; one is merged and the other conflicts", async ({
  app,
  page,
  machine,
}) => {
  const { project, env } = machine.at;
  const repository = `rm -rf .git; git init -qb main; git config user.name Owner; git config user.email owner@example.com
    echo Shop >README.md; git add -A; git commit -qm Start`;
  execFileSync("/bin/sh", ["-ec", repository], { cwd: project, env });

  await app.openDeck();
  await app.link("Rooms").click();
  await app.link("Make a room").click();
  await page.getByLabel("Name").fill("Checkout 출시");
  await app.button(/^Shared folder/).click();
  await app.button(/^project/, app.sheet).click();
  await app.button("Use project", app.sheet).click();
  await inspect(page, "new");
  await app.button("Make the room").click();

  await app.link("Add a member").click();
  await page.getByRole("radio", { name: "Claude Code" }).check();
  await page.getByRole("switch", { name: /worktree/ }).click();
  await page.getByLabel("Name").fill("민수");
  await inspect(page, "add");
  await app.button("Add to the room").click();
  await app.link("Add a member").click();
  await page.getByRole("radio", { name: "Codex" }).check();
  await expect(page.getByRole("switch", { name: /worktree/ })).toBeChecked();
  await app.button("Add to the room").click();
  await expect(page.getByText("Serial · 민수, codex")).toBeVisible();

  // The name is completed while its first syllable is still being composed.
  await app.button("Mention a member").tap();
  await expect(page.getByRole("option")).toHaveText(["@민수", "@codex", "@all"]);
  await inspect(page, "mention");
  await app.compose("ㅁ", "미");
  await expect(page.getByRole("option")).toHaveText(["@민수"]);
  await page.getByRole("option").tap();
  await page.keyboard.type("write: greeting.txt Hello from Claude");
  await expect(app.composer).toHaveValue("@민수 write: greeting.txt Hello from Claude");
  await app.button("Send").tap();
  await app.send("@codex write: greeting.txt Hello from Codex");

  const asking = page.getByRole("region", { name: "민수 needs you" });
  await expect(asking).toContainText("greeting.txt");
  const deliveries = page.getByRole("list", { name: "Deliveries" });
  await expect(deliveries).toHaveText(["민수: working", "codex: waiting"]);
  await inspect(page, "asking");
  await app.approval(asking).click();
  await expect(deliveries).toHaveText(["민수: done", "codex: done"]);
  await expect(said(page, "민수")).toContainText("Wrote greeting.txt.");
  await expect(said(page, "codex")).toContainText("Wrote greeting.txt.");

  await app.link("Artifacts").click();
  await expect(app.link(/^greeting.txt/)).toHaveText([/codex/, /민수/]);
  await inspect(page, "artifacts");
  await app.link(/^greeting.txt codex/).click();
  await expect(page.getByText("Hello from Codex")).toBeVisible();
  await page.goBack();
  await app.link("Back").click();

  await app.link("Members and mode").click();
  await inspect(page, "details");
  for (const [member, line] of Object.entries({ codex: "Hello from Codex", 민수: "Hello from Claude" })) {
    await app.link(`Changes of ${member}`).click();
    await app.link(/^greeting.txt/).click();
    await expect(page.getByRole("region", { name: "Diff" }).getByText(line)).toBeInViewport({ ratio: 1 });
    await page.goBack();
    await page.goBack();
  }
  const worktree = page.getByRole("region", { name: "Worktree" });
  await app.link("Changes of 민수").click();
  await app.button("Merge", worktree).click();
  await app.button("Merge", app.sheet).click();
  await expect(worktree).toContainText("Nothing to merge");
  await app.link("Back").click();
  await app.link("Changes of codex").click();
  await expect(worktree).toContainText(/Conflicts with main.*greeting.txt/);
  await expect(app.button("Ask the agent to resolve")).toBeVisible();
  expect(readFileSync(join(project, "greeting.txt"), "utf8").trim()).toBe("Hello from Claude");

  await app.link("Back").click();
  await app.button("Archive").click();
  await expect(app.row("codex")).toContainText("Archived");
  await app.button("Restore").click();
  await expect(app.row("codex")).toContainText("Stopped");
  await app.button("Delete").click();
  await expect(app.sheet).toContainText(/민수, codex.*unmerged work is kept/);
  await app.button("Delete", app.sheet).click();
  await expect(page.getByText("No rooms yet")).toBeVisible();
  expect(await machine.sessions()).toEqual([]);
  await page.goto("/review");
  await expect(app.link(/agentdeck\//)).toHaveText([/codex/]);
});

test.describe("on a desktop", () => {
  test.use(desktop);

  test("a room keeps drafts, sends once across an outage, and shows skips and the hop limit", async ({
    app,
    page,
    machine,
    network,
  }) => {
    const { id } = JSON.parse(
      await machine.cli("room", "new", "Token refresh", "--root", machine.at.project, "--json"),
    );
    await Promise.all(Array.from({ length: 50 }, (_, n) => machine.cli("room", "say", id, `Note ${n}`)));
    await machine.cli("room", "add", id, "codex", "--name", "小明");
    await machine.cli("room", "add", id, "codex", "--name", "reviewer");
    await page.goto(`/rooms/${id}`);
    await expect(app.mine).toHaveCount(48);
    await app.button("Load earlier").click();
    await expect(app.mine).toHaveCount(50);

    await app.composer.click();
    await page.keyboard.type("ask me@rev");
    await expect(page.getByRole("option")).toHaveCount(0);
    await page.keyboard.type(", @");
    await page.keyboard.press("ArrowDown");
    await page.keyboard.press("Enter");
    await app.compose("n", "ni");
    await app.composer.dispatchEvent("keydown", { key: "Enter", keyCode: 229 });
    await page.keyboard.insertText("你 show markdown");
    await page.reload();
    await expect(app.composer).toHaveValue("ask me@rev, @reviewer 你 show markdown");

    await expect(app.conversation).toBeVisible();
    network.cut();
    await app.composer.press("Enter");
    await expect(app.pending).toContainText("Sent when the link is back");
    network.restore();
    await page.reload();
    await expect(said(page, "reviewer").getByRole("table")).toBeVisible();
    await expect(app.pending).toHaveCount(0);
    const log: RoomMessage[] = JSON.parse(await machine.cli("room", "log", id, "--json"));
    expect(log.filter(({ text }) => text.startsWith("ask me"))).toHaveLength(1);

    const deliveries = page.getByRole("list", { name: "Deliveries" }).last();
    await app.send("be slow");
    await expect(deliveries).toHaveText(/小明: working.*reviewer: waiting/);
    await app.button("Mention a member").click();
    await inspect(page, "chat");
    await app.button("Skip 小明").click();
    await expect(deliveries).toHaveText(/小明: skipped.*reviewer: working/);
    await app.button("Cancel all").click();
    await expect(deliveries).toHaveText(/reviewer: cancelled/);

    await machine.cli(
      "room",
      "say",
      id,
      "--to",
      "小明",
      "say: @reviewer say: @小明 say: @reviewer say: @小明 over to you",
    );
    await expect(deliveries).toHaveText("小明: held by the hop limit");
    await expect(said(page, "Notice").last()).toContainText("until you speak");
    await inspect(page, "hops");
    await app.link("Back").click();
    await expect(app.row("Token refresh")).toContainText("小明, reviewer");
    await inspect(page, "list");
  });
});
