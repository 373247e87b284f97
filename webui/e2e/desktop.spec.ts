import type { Locator, Page } from "@playwright/test";
import { desktop } from "./support/devices";
import { expect, password, test } from "./support/fixtures";

test.use(desktop);

test("up to six sessions sit side by side, by click or drag, and the layout is kept", async ({
  app,
  page,
  machine,
}) => {
  await Promise.all(["mon", "tue", "wed", "thu", "fri", "sat", "sun"].map((name) => machine.start("shell", name)));
  const titles = page.locator(".session-title h2");
  const pane = (name: string) => page.getByRole("region", { name: `Session ${name}` });
  await app.openDeck();
  await app.row("mon").getByRole("link").click();
  await expect(titles).toHaveText(["mon"]);

  await app.row("tue").getByRole("link").hover();
  await page.mouse.down();
  await page.mouse.move(700, 400, { steps: 4 });
  await page.locator(".drop-target").getByText("Open beside").hover();
  await page.mouse.up();
  await expect(titles).toHaveText(["mon", "tue"]);
  for (const name of ["wed", "thu", "fri", "sat", "sun"]) await app.button("Open beside", app.row(name)).press("Enter");
  await expect(page.getByText("Close one first")).toBeVisible();

  await page.reload();
  await expect(titles).toHaveText(["mon", "tue", "wed", "thu", "fri", "sat"]);
  await expect(pane("wed")).toContainText(/project [$#]/);
  await pane("wed").locator(".xterm").click();
  await page.keyboard.type("echo only-$((1+2))\n");
  await expect(pane("wed")).toContainText("only-3");
  await expect(app.terminal.getByText("only-3")).toHaveCount(1);

  await page.keyboard.press("ControlOrMeta+k");
  await page.keyboard.type("sun\n");
  await expect(titles).toHaveText(["mon", "tue", "sun", "thu", "fri", "sat"]);
  await app.button("Close pane", pane("mon")).click();
  await machine.cli("rm", "fri");
  await expect(titles).toHaveText(["tue", "sun", "thu", "sat"]);
});

test("the theme follows the system or the setting, and each session remembers its view", async ({
  app,
  page,
  machine,
}) => {
  const session = await machine.start("claude", "agent");
  await page.goto("/settings");
  await page.getByRole("radio", { name: "Terminal" }).check();
  await app.row("agent").getByRole("link").click();
  await expect(app.terminal).toHaveCSS("color", "rgb(25, 26, 33)");
  await page.emulateMedia({ colorScheme: "dark" });
  await expect(app.terminal).toHaveCSS("color", "rgb(233, 234, 239)");

  await app.button("Chat").click();
  await app.link("Settings").click();
  await page.getByRole("radio", { name: "Light" }).check();
  await page.goto(`/s/${session.id}`);
  await expect(app.composer).toBeVisible();
  await expect(page.locator("html")).toHaveCSS("color-scheme", "light");
});

async function tabTo(page: Page, target: Locator) {
  await expect(target).toBeEnabled();
  for (let presses = 0; presses < 40; presses++) {
    if (await target.evaluate((element) => element === document.activeElement)) return;
    await page.keyboard.press("Tab");
  }
  throw new Error(`Tab never reached ${target}`);
}

test("the main job can be done by keyboard alone", async ({ app, page, machine, owner, context }) => {
  const { keyboard } = page;
  async function activate(target: Locator) {
    await tabTo(page, target);
    await keyboard.press("Enter");
  }
  await context.clearCookies();
  await page.goto("/");
  await activate(app.button("Use a recovery code"));
  await tabTo(page, page.getByLabel("Password"));
  await keyboard.type(password);
  await keyboard.press("Tab");
  await keyboard.type(`${owner.recoveryCodes[0]}\n`);

  await activate(app.link("New session"));
  await activate(app.button(/^Folder:/));
  await activate(app.button("project git"));
  await activate(app.button("Use project"));
  await expect(app.button("Folder: ~/project")).toBeFocused();
  await activate(app.button("Start Claude Code"));

  await expect(app.composer).toBeFocused();
  await keyboard.type("run: touch by-keyboard\n");
  await activate(app.approval());
  await expect(app.answers.last()).toHaveText("The command step is over.");
  expect(machine.hasFile("by-keyboard")).toBe(true);

  await activate(app.button("Terminal"));
  await expect(app.terminal).toContainText("The command step is over.");
  await keyboard.type("typed here");
  await expect(app.terminal).toContainText("typed here");
  await keyboard.press("F6");
  await activate(app.button("Chat"));
  await expect(app.composer).toBeFocused();
});
