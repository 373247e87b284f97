import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Session } from "../src/api/types";
import { test as base, expect } from "./support/fixtures";
import { RemoteHost } from "./support/host";
import { inspect } from "./support/inspect";
import type { Machine } from "./support/machine";

const test = base.extend<{ far: RemoteHost }>({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern
  far: async ({}, use) => {
    const far = await RemoteHost.create();
    await use(far);
    await far.close();
  },
});

function writeData(machine: Machine, name: string, content: string | object) {
  const text = typeof content === "string" ? content : JSON.stringify(content);
  writeFileSync(join(machine.at.home, ".agent-deck", name), text);
}

test("a remote session starts in a browsed folder, and outlasts a cut link", async ({ far, app, page, machine }) => {
  const awkward = `it's $(한글) #1 & 50%`;
  mkdirSync(join(far.at.project, awkward));
  // It drops our arguments, so Codex never names its thread.
  writeFileSync(join(far.at.home, "wrapper"), "#!/bin/sh\nexec codex --no-daemon\n", { mode: 0o700 });
  let received = "";
  page.on("websocket", (socket) =>
    socket.on("framereceived", ({ payload }) => {
      received += payload;
    }),
  );
  await page.goto("/new");
  await app.button(/^Folder:/).waitFor();
  await expect(page.getByRole("group", { name: "Host" })).toHaveCount(0);

  const agents = [{ id: "shell" }, { id: "codex" }, { id: "deaf", agent: "codex", command: "~/wrapper" }];
  const entry = { id: "개발@box", name: "Dev box", ssh: far.at.ssh, defaultCwd: far.at.project, agents };
  writeData(machine, "hosts.json", [entry]);
  const deaf: Session = JSON.parse(
    await machine.cli("new", "deaf", "--host", entry.id, "--prompt", "say: found", "--json"),
  );
  await page.getByRole("radio", { name: "Dev box" }).check();
  await expect(page.getByRole("group", { name: "Agent", exact: true }).locator("label")).toHaveText([
    "Shell",
    "Codex",
    "deaf",
  ]);
  await page.getByRole("radio", { name: "Codex" }).check();
  await expect(app.button("Continue an earlier conversation")).toHaveCount(0);
  await app.button(`Folder: ${far.at.project}`).click();
  await app.button(awkward).click();
  await app.button(`Use ${awkward}`).click();
  await page.getByLabel("Name (optional)").fill("far away");
  await page.getByLabel("First prompt (optional)").fill("say: before");
  await app.button("Start Codex").click();
  await expect(app.answers).toHaveText(["before"]);
  await expect(page.getByText("Matched by time")).toHaveCount(0);
  const session = (await machine.sessions()).find(({ name }) => name === "far away") as Session;
  expect(session).toMatchObject({ host: entry.id, cwd: join(far.at.project, awkward) });

  const outage = page.getByRole("status").filter({ hasText: "Dev box can't be reached" });
  async function mend() {
    await far.setLink("restore");
    // This spares the wait for the daemon's next try, unless that has come first.
    await app.button("Try now").evaluateAll((buttons: HTMLElement[]) => buttons[0]?.click());
    await expect(outage).toHaveCount(0);
  }
  await far.setLink("cut");
  await expect(outage).toContainText("Messages wait");
  await app.send("say: after");
  await expect(app.pending).toContainText("Queued");
  await inspect(page, "remote-session");
  // A chat that is first opened during the outage must fill in afterwards.
  await page.reload();
  await expect(outage).toBeVisible();
  await mend();
  await expect(app.answers).toHaveText(["before", "after"]);
  expect((await machine.until(session, "idle")).pid).toBe(session.pid);

  await app.openTerminal(session);
  await far.setLink("cut");
  await expect(outage).toBeVisible();
  await mend();
  await machine.makeSay(session, "redrawn");
  await expect(app.terminal).toContainText("redrawn");

  await far.setLink("cut");
  await expect(outage).toBeVisible();
  await machine.cli("rm", session.id);
  await expect(outage).toContainText("will be deleted when it is back");
  await app.button("Try now").click();
  await expect(page.locator(".toast")).toContainText("Dev box can't be reached");
  await mend();
  await expect(page.getByText("This session is gone")).toBeVisible();

  await app.openChat(deaf);
  await expect(app.answers).toHaveText(["found"]);
  await expect(page.getByText("Matched by time")).toBeVisible();
  expect(received).toContain("far away");
  expect(received).not.toMatch(/ssh_config|\.jsonl|wrapper/);
});

test("a profile becomes a preset, which starts in one tap and is edited", async ({ app, page, machine }) => {
  const profile = { id: "echo", name: "Echo", description: "Says it back", command: ["cat"], cwd: "~/project" };
  writeData(machine, "profiles.json", [profile]);
  await page.goto("/new");
  await page.getByRole("radio", { name: "Echo" }).check();
  await expect(page.getByText("Says it back")).toBeVisible();
  await app.button("Save as a preset").click();
  await expect(app.button("Folder: ~/project")).toBeVisible();
  await page.getByLabel("Name", { exact: true }).fill("<b>메아리</b>");
  await page.getByRole("radio", { name: "teal" }).check();
  await inspect(page, "presets");
  await app.button("Save").click();

  const shortcut = app.button("<b>메아리</b> Echo · project");
  await expect(shortcut.locator("[data-color=teal]")).toBeVisible();
  await shortcut.tap();
  await app.enter("hello there");
  await expect(app.terminal).toContainText(/hello there.*hello there/);
  expect(await machine.sessions()).toMatchObject([{ name: "<b>메아리</b>", agent: "echo", cwd: machine.at.project }]);

  await page.goto("/presets");
  await app.link("메아리").click();
  await page.getByRole("switch", { name: "Enabled" }).click();
  await app.button("Save").click();
  await expect(app.link("메아리")).toContainText("Switched off");
  await app.link("Start a session").click();
  await app.link("Edit presets").waitFor();
  await expect(shortcut).toHaveCount(0);

  await app.link("Edit presets").click();
  writeData(machine, "profiles.json", []);
  await expect(app.link("메아리")).toContainText('There is no agent "echo"');
  await app.link("메아리").click();
  await app.button("Delete this preset").click();
  await app.button("Delete", app.sheet).click();
  await expect(page.getByText("No presets yet")).toBeVisible();

  await app.openDeck();
  writeData(machine, "profiles.json", '[\n  {"id": "echo",\n   "comand": ["cat"]}\n]');
  await expect(page.getByRole("alert")).toContainText('profiles.json, line 3: there is no field "comand"');
  writeData(machine, "profiles.json", [profile]);
  await expect(page.getByRole("alert")).toHaveCount(0);
});

test("a session gets its own worktree when that box is ticked", async ({ app, page, machine }) => {
  const author = ["-c", "user.name=test", "-c", "user.email=test@example.com"];
  execFileSync("git", [...author, "commit", "--allow-empty", "-m", "First"], {
    cwd: machine.at.project,
    env: machine.at.env,
  });
  await page.goto("/new");
  await page.getByRole("radio", { name: "Shell" }).check();
  await app.button(/^Folder:/).click();
  await app.button("project git").click();
  await app.button("Use project").click();
  await page.getByRole("checkbox", { name: "Work in its own git worktree" }).check();
  await app.button("Start Shell").click();
  await expect(app.terminal).toContainText(/[$#]/);
  expect(await machine.sessions()).toMatchObject([{ cwd: expect.stringContaining("/.agent-deck-worktrees/") }]);
});
