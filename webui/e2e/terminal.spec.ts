import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { App } from "./support/app";
import { desktop } from "./support/devices";
import { expect, test } from "./support/fixtures";
import { eventually } from "./support/machine";

const numbersOn = async (app: App) => (await app.terminalLines()).filter((line) => /^\d+$/.test(line)).map(Number);
const topNumber = async (app: App) => (await numbersOn(app))[0];
const range = (from: number, count: number) => Array.from({ length: count }, (_, n) => from + n);

test("the key bar fits 360 px and its keys reach the program", async ({ app, page, machine }) => {
  const session = await machine.start("shell");
  await page.setViewportSize({ width: 360, height: 740 });
  await app.openTerminal(session);
  await app.enter("echo reading-$((1+1)); cat -vT");
  await expect(app.terminal).toContainText("reading-2");
  for (const name of ["Ctrl", "Ctrl", "Tab", "Left", "Up", "Down", "Right", "Esc", "Enter"]) {
    await expect(app.button(name)).toBeInViewport({ ratio: 1 });
    await app.button(name).tap();
  }
  await eventually(() => app.terminalLines()).toContain("^I^[[D^[[A^[[B^[[C^[");
  await expect(app.terminalBox).toBeFocused();

  await app.button("Ctrl").tap();
  await app.compose("c");
  await eventually(() => machine.pane(session, "#{pane_current_command}")).toBe("bash");
  await expect(app.terminalBox).toHaveValue("");
});

test("a finger scrolls the history, and copy mode when the program holds the screen", async ({ app, machine }) => {
  const session = await machine.start("shell");
  await app.openTerminal(session);
  await app.enter("seq 300");
  await eventually(() => numbersOn(app)).toContain(300);
  const top = Number(await topNumber(app));
  await app.drag(300);
  await eventually(() => topNumber(app)).toBeLessThan(top - 10);
  await app.button("Go to the end").tap();
  await eventually(() => topNumber(app)).toBe(top);

  await app.enter("tput smcup; echo holding-$((1+1)); read -n1 key; tput rmcup; echo got-$key");
  await expect(app.terminal).toContainText("holding-2");
  await eventually(async () => {
    await app.drag(100);
    return machine.pane(session, "#{pane_in_mode}");
  }).toBe("1");
  await app.enter("q");
  await expect(app.terminal).toContainText("got-q");
});

test("text size is kept, windows have tabs, and text can be pasted and selected", async ({ app, page, machine }) => {
  const session = await machine.start("shell");
  const columns = async () => Number(await machine.pane(session, "#{window_width}"));
  await app.openTerminal(session);
  const before = await columns();
  await app.button("Larger text").click();
  await app.button("Larger text").click();
  await eventually(columns).toBeLessThan(before - 4);
  await page.reload();
  await expect(app.terminal).toHaveCSS("font-size", "15px");

  await page.evaluate(() => navigator.clipboard.writeText("echo pasted-$((1+1))"));
  await app.button("Paste").click();
  await expect(app.terminal).toContainText("echo pasted");
  await app.button("Enter").click();
  await expect(app.terminal).toContainText("pasted-2");
  await app.button("Select text").click();
  await expect(app.sheet).toContainText("pasted-2");
  await app.button("Close").click();

  await expect(page.getByRole("tab")).toHaveCount(0);
  await machine.tmux("new-window", "-d", "-t", `=${session.tmux}:`, "-n", "logs", "echo the other window; cat");
  await page.getByRole("tab", { name: "logs" }).click();
  await expect(app.terminal).toContainText("the other window");
  await expect(page.getByRole("tab", { selected: true })).toContainText("logs");
});

test("a sentence typed into the terminal never approves an open prompt", async ({ app, machine }) => {
  const session = await machine.start("codex");
  await machine.send(session, "run: touch by-accident");
  await machine.until(session, "waiting");
  await app.openTerminal(session);
  await app.terminalBox.fill("why? please do not run any of it");
  await app.button("Send without Enter").click();
  await app.button("Esc").click();
  await machine.until(session, "idle");
  expect(machine.hasFile("by-accident")).toBe(false);

  await machine.send(session, "be slow");
  await expect(app.button("Send without Enter")).toBeVisible();
});

test("text sent over a dead socket comes back into the box", async ({ app, machine, network }) => {
  const session = await machine.start("shell");
  await app.openTerminal(session);
  await app.enter("echo arrived-$((1+1))");
  await expect(app.terminal).toContainText("arrived-2");
  network.stall();
  await app.enter("echo lost");
  await expect(app.terminalBox).toHaveValue("");
  network.cut();
  await expect(app.terminalBox).toHaveValue("echo lost");
});

test.describe("with a mouse and keyboard", () => {
  test.use(desktop);

  test("5,000 lines are there on opening, and a burst leaves no hole", async ({ app, page, machine }) => {
    const session = await machine.start("shell");
    await machine.send(session, "seq 5000");
    await eventually(() => machine.screen(session)).toContain("\n5000\n");
    await app.openTerminal(session);
    await page.mouse.move(800, 400);
    await page.mouse.wheel(0, -200_000);
    await eventually(() => topNumber(app)).toBeLessThan(10);

    await page.keyboard.type("seq 100001 200000\n");
    await eventually(() => numbersOn(app)).toContain(200_000);
    await page.mouse.wheel(0, -30_000);
    await expect(async () => {
      const shown = await numbersOn(app);
      expect(shown[0]).toBeGreaterThan(197_000);
      expect(shown[0]).toBeLessThan(199_000);
      expect(shown).toEqual(range(Number(shown[0]), shown.length));
    }).toPass({ timeout: 20_000 });
  });

  test("lines that tmux scrolls several at a time are kept", async ({ app, page, machine }) => {
    const session = await machine.start("shell");
    await app.openTerminal(session);
    for (let from = 1; from < 100; from += 20) {
      await page.keyboard.type(`seq ${from} ${from + 19}\n`);
      await eventually(() => numbersOn(app)).toContain(from + 19);
    }
    // Written at once, these cost tmux one scroll and one repaint, however many they are.
    await page.keyboard.type("seq 101 250 >lines; cat lines\n");
    await eventually(() => numbersOn(app)).toContain(250);
    await app.button("Select text").click();
    const shown = async () => (await app.sheet.locator("pre").innerText()).match(/^\d+$/gm)?.map(Number);
    await eventually(shown).toEqual(range(1, 250));
  });

  test("a drag selects even under mouse tracking; Ctrl+C copies it, and otherwise interrupts", async ({
    app,
    page,
    machine,
  }) => {
    const session = await machine.start("shell");
    const running = () => machine.pane(session, "#{pane_current_command}");
    await app.openTerminal(session);
    await page.keyboard.type("printf '\\e[?1002h%s\\n' select-$((1+1)); cat\n");
    const word = app.terminal.getByText("select-2");
    await word.waitFor();
    await eventually(running).toBe("cat");
    const box = await word.boundingBox();
    if (!box) throw new Error("The word is not on screen.");
    await page.mouse.move(box.x + 1, box.y + 5);
    await page.mouse.down();
    await page.mouse.move(box.x + 300, box.y + 5, { steps: 3 });
    await page.mouse.up();

    await page.keyboard.press("Control+c");
    await eventually(() => app.clipboard()).toBe("select-2");
    expect(await running()).toBe("cat");
    await page.keyboard.press("Control+c");
    await eventually(running).toBe("bash");
  });

  test("a paste larger than a frame arrives whole", async ({ app, page, machine }) => {
    const session = await machine.start("shell");
    const text = "한글 and more, ".repeat(6000);
    await app.openTerminal(session);
    await page.keyboard.type(`stty raw -echo; echo go-$((1+1)); head -c ${Buffer.byteLength(text)} >pasted\n`);
    await expect(app.terminal).toContainText("go-2");
    await page.evaluate((copied) => navigator.clipboard.writeText(copied), text);
    await page.keyboard.press("ControlOrMeta+v");
    await eventually(() => readFileSync(join(machine.at.project, "pasted"), "utf8") === text).toBe(true);
  });
});
