import type { Locator } from "@playwright/test";
import { ClaudeLog, fromAgent, numbered } from "./support/claudeLog";
import { desktop } from "./support/devices";
import { expect, test } from "./support/fixtures";
import { eventually } from "./support/machine";

async function bottomOf(locator: Locator): Promise<number> {
  const box = await locator.boundingBox();
  return box ? box.y + box.height : Number.NaN;
}

test("Korean, Chinese and GBoard text arrives intact in chat and terminal", async ({ app, page, machine }) => {
  async function typeInThreeWays() {
    await app.compose("ㅎ", "하", "한");
    await page.keyboard.insertText("한");
    await app.compose("n", "ni", "ni h", "ni hao");
    await page.keyboard.insertText("你好");
    await app.compose("t", "te", "teh");
    await page.keyboard.insertText("the🙂");
    // The last syllable is still being composed when Send is tapped.
    await app.compose("ㄱ", "그", "글");
  }
  const [agent, shell] = await Promise.all([machine.start("claude"), machine.start("shell")]);

  await app.openChat(agent);
  await app.composer.tap();
  await page.keyboard.type("line one");
  await page.keyboard.press("Enter");
  await typeInThreeWays();
  await app.button("Send").tap();
  await eventually(() => machine.said(agent, "user")).toEqual(["line one\n한你好the🙂글"]);
  await expect(app.composer).toBeFocused();
  await expect(app.composer).toHaveValue("");

  await app.openTerminal(shell);
  await page.getByRole("region", { name: /^Terminal/ }).tap();
  await expect(app.terminalBox).toBeFocused();
  await page.keyboard.type("echo ");
  await typeInThreeWays();
  await app.button("Send").tap();
  await eventually(() => app.terminalLines()).toContain("한你好the🙂글");
  await expect(app.terminalBox).toHaveValue("");
});

test("with the keyboard up, the input, the send button and the last reply stay visible", async ({
  app,
  page,
  machine,
}) => {
  const log = await ClaudeLog.start(machine);
  log.append(fromAgent(numbered(30, "Reply")));
  await app.openChat(log.session);
  await app.composer.fill("a long draft\n".repeat(12));
  const mustShow = [app.composer, app.button("Send"), app.answers.getByText("Reply 30")];

  // Android resizes the page.
  await page.setViewportSize({ width: 390, height: 420 });
  for (const part of mustShow) await expect(part).toBeInViewport({ ratio: 1 });

  // iOS only covers it.
  await page.setViewportSize({ width: 390, height: 844 });
  await app.coverWithKeyboard(420);
  for (const part of mustShow) {
    await eventually(() => bottomOf(part)).toBeLessThanOrEqual(420);
    await expect(part).toBeInViewport({ ratio: 1 });
  }
  await app.fromMenu("Rename");
  expect(await bottomOf(app.button("Rename", app.sheet))).toBeLessThanOrEqual(420);
});

test("toggling the keyboard neither resizes the terminal nor hides its last line", async ({ app, page, machine }) => {
  const session = await machine.start("shell");
  await page.clock.install();
  await app.openTerminal(session);
  await app.enter("trap 'echo resized-$((1+1))' WINCH; seq 200");
  await expect(app.terminal).toContainText(/199200.*[$#]/);
  const size = await machine.pane(session, "#{window_width}x#{window_height}");
  const lines = await app.terminalLines();

  for (const height of [420, 844, 420]) {
    await page.setViewportSize({ width: 390, height });
    await expect(app.terminalBox).toBeInViewport({ ratio: 1 });
    await expect(app.terminal.getByText("200", { exact: true })).toBeInViewport();
    await page.clock.runFor(1000);
    expect(await app.terminalLines()).toEqual(lines);
  }
  await app.enter("echo done-$((1+1))");
  await expect(app.terminal).toContainText("done-2");
  await expect(app.terminal).not.toContainText("resized-2");
  expect(await machine.pane(session, "#{window_width}x#{window_height}")).toBe(size);
});

test.describe("on a keyboard", () => {
  test.use(desktop);

  test("Enter sends, Shift+Enter breaks, and an IME's Enter does neither", async ({ app, page, machine }) => {
    const session = await machine.start("claude");
    await app.openChat(session);
    await expect(app.composer).toBeFocused();
    await app.compose("ㅎ", "한");
    await app.composer.dispatchEvent("keydown", { key: "Enter", isComposing: true });
    await page.keyboard.insertText("한");
    // Safari's comes after the composition has ended.
    await app.composer.dispatchEvent("keydown", { key: "Enter", keyCode: 229 });
    await page.keyboard.press("Shift+Enter");
    await page.keyboard.type("two");
    await expect(app.composer).toHaveValue("한\ntwo");
    await page.keyboard.press("Enter");
    await eventually(() => machine.said(session, "user")).toEqual(["한\ntwo"]);

    await app.composer.fill("한".repeat(40_000));
    await expect(page.getByRole("alert")).toContainText("Attach it as a file instead");
    await expect(app.button("Send")).toBeDisabled();
  });
});
