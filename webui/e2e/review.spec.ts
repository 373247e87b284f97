import { execFileSync } from "node:child_process";
import { existsSync, linkSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Session } from "../src/api/types";
import { fileURL } from "../src/review/urls";
import { expect, test } from "./support/fixtures";
import { inspect } from "./support/inspect";
import { eventually, type Machine } from "./support/machine";

const sh = (machine: Machine, cwd: string, script: string) =>
  execFileSync("/bin/sh", ["-ec", script], { cwd, env: machine.at.env, encoding: "utf8" }).trim();

function write(folder: string, files: Record<string, string | Uint8Array>) {
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
}

const commitAll = `rm -rf .git; git init -qb main; git config user.name Owner; git config user.email owner@example.com
  git add -A; git commit -qm Start --allow-empty`;

const source = `import { clock } from "../clock";

export async function refreshToken(session: Session, options: RefreshOptions = {}): Promise<Token> {
  const margin = 30_000;
  if (session.token.expiresAt - clock.now() > margin) {
    return session.token;
  }
  const reply = await fetch(session.issuer + "/oauth/token", { method: "POST", body: formOf(session) });
  return parseToken(await reply.json());
}
`;

test("a diff is read, quoted and merged, a conflict is handed over, and work is never lost", async ({
  app,
  page,
  machine,
}) => {
  const { project } = machine.at;
  write(project, { "src/auth/refresh.ts": source, "docs/old.md": "# Tokens\n\nThey expire.\n", "legacy.js": "gone\n" });
  sh(machine, project, commitAll);
  const start = async (agent: string, name: string): Promise<Session> =>
    JSON.parse(await machine.cli("new", agent, "--worktree", "--cwd", project, "--name", name, "--json"));
  const [agent, shell] = [await start("claude", "Token refresh"), await start("shell", "Wider margin")];
  write(shell.cwd, { "src/auth/refresh.ts": source.replace("30_000", "90_000") });
  write(agent.cwd, {
    "src/auth/refresh.ts": source
      .replace("30_000", "options.marginMs ?? 60_000")
      .replace(
        "  return parse",
        "  if (!reply.ok) throw new RefreshError(reply.status); // 토큰 갱신 실패\n  return parse",
      ),
    "assets/logo.png": new Uint8Array([137, 80, 0, 1]),
    "src/auth/100% <b>.test.ts": "test();\n",
  });
  sh(machine, agent.cwd, "git mv docs/old.md docs/tokens.md; git commit -qm 'Rename the token page'; rm legacy.js");
  await machine.until(agent, "idle");

  await app.openChat(agent);
  await app.fromMenu("Changes and files");
  const worktree = page.getByRole("region", { name: "Worktree" });
  await expect(page.getByRole("region", { name: "Changed files" }).getByRole("link")).toHaveText([
    /tokens.md docs · renamed from docs\/old.md/,
    /legacy.js deleted.*−1/,
    /refresh.ts src\/auth\+2 −1/,
    /logo.png assets · untracked · binary/,
    /100% <b>.test.ts src\/auth · untracked/,
  ]);
  await expect(worktree).toContainText("Merges cleanly into main");
  await inspect(page, "changes");
  await app.link(/^100%/).click();
  await page.reload();
  const diff = page.getByRole("region", { name: "Diff" });
  await expect(diff).toContainText("test();");
  await app.link("Back").click();
  await app.link(/^refresh.ts/).click();
  await diff.getByRole("button", { name: "30_000" }).click();
  await diff.getByRole("button", { name: "60_000" }).click();
  await page.getByLabel("Comment").fill("Why a minute?");
  await inspect(page, "diff");
  await app.button("Quote").click();
  await app.link("Go to your unsent message").click();
  await expect(app.composer).toHaveValue(
    "In src/auth/refresh.ts, line 4:\n```diff\n-  const margin = 30_000;\n+  const margin = options.marginMs ?? 60_000;\n```\nWhy a minute?",
  );

  await page.goto(`/review/${shell.id}`);
  await app.button("Merge", worktree).click();
  await app.button("Merge", app.sheet).click();
  await expect(worktree).toContainText("Nothing to merge");
  expect(readFileSync(join(project, "src/auth/refresh.ts"), "utf8")).toContain("90_000");

  await page.goto(`/review/${agent.id}`);
  await expect(worktree).toContainText("Conflicts with main in 1 filesrc/auth/refresh.ts");
  await inspect(page, "conflict");
  await app.button("Ask the agent to resolve").click();
  await eventually(async () => (await machine.said(agent, "user")).join()).toContain('- "src/auth/refresh.ts"');

  for (const { id } of [agent, shell]) await machine.cli("rm", id);
  await page.goto("/review");
  await expect(app.link(/agentdeck\//)).toHaveText([/token-refresh/]);
  await app.link(/token-refresh/).click();
  await app.button("Remove worktree").click();
  await expect(app.sheet).toContainText(/legacy.js.*Rename the token page/);
  await inspect(page, "remove");
  await app.button("Discard and remove").click();
  await expect(page.getByText("No worktrees")).toBeVisible();
  expect(existsSync(agent.cwd)).toBe(false);
});

/** A second of moving picture, made by the browser's own encoder. */
async function recordVideo(): Promise<number[]> {
  const canvas = document.createElement("canvas");
  const recorder = new MediaRecorder(canvas.captureStream(), { mimeType: "video/webm" });
  const parts: Blob[] = [];
  recorder.ondataavailable = ({ data }) => data.size > 0 && parts.push(data);
  recorder.start(50);
  for (let x = 0; parts.length < 3; x++) {
    canvas.getContext("2d")?.fillRect(x % 300, 0, 9, 9);
    await new Promise(requestAnimationFrame);
  }
  recorder.stop();
  await new Promise((resolve) => recorder.addEventListener("stop", resolve));
  return [...new Uint8Array(await new Blob(parts).arrayBuffer())];
}

test("files are previewed, and nothing in them runs or leads outside", async ({ app, page, machine }) => {
  const { project, home } = machine.at;
  const session = await machine.start("shell", "Report");
  const open = (path: string) => page.goto(fileURL(session.id, path));
  await app.openDeck();
  const script = "<script>localStorage.ran = 1</script>";
  write(project, {
    "docs/Plan.md": `\ufeff# The plan\r\n\r\nRefresh **early**.\r\n\r\n${script}\r\n`,
    "page.html": script,
    "empty.txt": "",
    "wide.txt": Buffer.from("\ufeffhello", "utf16le"),
    "drawing.svg": `<svg xmlns="http://www.w3.org/2000/svg" width="80" height="80"><circle r="70"/>${script}</svg>`,
    "shot.png": await page.screenshot({ scale: "css" }),
    "demo.webm": new Uint8Array(await page.evaluate(recordVideo)),
    "report.pdf": await page.pdf(),
    "false.pdf": script,
    "broken.docx": script,
  });
  write(home, { secret: "not for the page" });
  symlinkSync(join(home, "secret"), join(project, "escape"));

  await open("");
  await expect(app.link("page.html")).toBeVisible();
  await inspect(page, "files");
  await page.getByLabel("Find by name").fill("plan");
  await app.link("Plan.md").click();
  await expect(page.getByRole("heading", { name: "The plan" })).toBeVisible();
  await inspect(page, "markdown");
  await app.link("Back").click();
  await expect(page.getByLabel("Find by name")).toHaveValue("plan");

  await open(join(session.cwd, "page.html"));
  await expect(page.getByRole("region", { name: "Text" })).toContainText(script);
  await open("empty.txt");
  await expect(page.getByText("This file is empty")).toBeVisible();
  await open("wide.txt");
  await expect(page.getByText("This isn't UTF-8 text")).toBeVisible();
  await open("drawing.svg");
  await expect(page.getByRole("img", { name: "drawing.svg" })).toHaveJSProperty("naturalWidth", 80);
  await expect(page.getByRole("img", { name: "drawing.svg" })).toHaveAttribute("src", /^data:/);
  await open("shot.png");
  await expect(page.getByRole("img", { name: "shot.png" })).toHaveJSProperty("naturalWidth", 390);
  await open("demo.webm");
  await expect(page.locator("video")).toHaveJSProperty("videoWidth", 300);
  for (const name of ["report.pdf", "false.pdf"]) {
    await open(name);
    const [tab] = await Promise.all([page.context().waitForEvent("page"), app.link("Open the PDF").click()]);
    await eventually(() => tab.evaluate(() => document.contentType).catch(String)).toBe("application/pdf");
    await tab.close();
  }

  await open("broken.docx");
  await expect(page.getByRole("alert")).toContainText("LibreOffice", { timeout: 70_000 });
  const [download] = await Promise.all([page.waitForEvent("download"), app.button("Download").click()]);
  expect(readFileSync(await download.path(), "utf8")).toBe(script);
  for (const path of ["escape", "../secret", join(home, "secret")]) {
    await open(path);
    await expect(page.getByRole("alert")).toContainText("leads outside this folder");
  }
  expect(await page.evaluate(() => localStorage.ran)).toBeUndefined();
});

test("a 50,000-line diff and a folder of 100,000 files are paged", async ({ app, page, machine }) => {
  const { project } = machine.at;
  sh(machine, project, commitAll);
  // Links to two files cost the disk far less than as many new ones.
  sh(
    machine,
    project,
    "seq -f 'const line%.0f = compute(alpha, beta);' 50000 >a-long.ts; mkdir many; : >many/0; : >many/1",
  );
  for (let i = 2; i < 100_000; i++) linkSync(join(project, "many", String(i % 2)), join(project, "many", String(i)));
  const session = await machine.start("shell", "Huge");
  const expectSmallPage = async () => expect(await page.locator("*").count()).toBeLessThan(3000);

  await page.goto(`/review/${session.id}`);
  await expect(page.getByText("1–200 of 100,001")).toBeVisible();
  await expectSmallPage();
  await app.link(/^a-long.ts/).click();
  await expect(page.getByText("1–500 of 50,001")).toBeVisible();
  await app.button("Last page").click();
  await expect(page.getByRole("region", { name: "Diff" })).toContainText("const line50000 =");
  await app.button("Previous page").click();
  await expect(page.getByText("49,501–50,000 of 50,001")).toBeVisible();
  expect(await page.locator(".lines > button").count()).toBe(500);

  await app.button("Files").click();
  await app.link("many").click();
  await app.button("Last page").click();
  await expect(page.getByText("99,801–100,000 of 100,000")).toBeVisible();
  await expectSmallPage();
  await page.getByLabel("Find by name").fill("99999");
  await expect(page.getByRole("region", { name: "Files" }).getByRole("link")).toHaveText([/^99999/]);
});
