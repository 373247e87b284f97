// The pictures in the README.
import { fileURLToPath } from "node:url";
import type { Page } from "@playwright/test";
import { desktop } from "../support/devices";
import { expect, test } from "../support/fixtures";
import { populate } from "../support/tour";

async function photograph(page: Page, name: string) {
  await page.screenshot({ path: fileURLToPath(new URL(`../../../docs/screenshots/${name}.png`, import.meta.url)) });
}

test.describe("phone", () => {
  test.use({ deviceScaleFactor: 1.5 });

  test("deck, chat and terminal", async ({ app, page, machine }) => {
    const { chat, asking } = await populate(machine);
    const busy = await machine.start("claude", "rebuild index");
    await machine.makeSay(busy, "Reading the schema first, then the slow queries.");
    await machine.send(busy, "be slow");
    await machine.until(busy, "working");
    await app.openDeck();
    await app.button("Not now").click();
    await page.getByRole("heading", { name: "Needs you" }).scrollIntoViewIfNeeded();
    await expect(app.approval(app.row(asking.name))).toBeEnabled();
    await photograph(page, "deck");

    await app.openChat(chat);
    await app.answers.locator("[data-token]").first().waitFor();
    await photograph(page, "chat");

    await page.emulateMedia({ colorScheme: "dark" });
    await app.openTerminal(asking);
    await expect(async () => expect((await app.terminalLines()).join(" ")).toMatch(/git push.*esc/is)).toPass();
    await photograph(page, "terminal");
  });
});

test.describe("desktop", () => {
  test.use({ ...desktop, colorScheme: "dark" });

  test("split view", async ({ app, page, machine }) => {
    const { chat, shell } = await populate(machine);
    await app.openChat(chat);
    await app.button("Open beside", app.row(shell.name)).click();
    await expect(app.terminal).toContainText("README.md");
    await app.answers.locator("[data-token]").first().waitFor();
    await expect(app.approval(app.row("deploy hotfix"))).toBeEnabled();
    await page.mouse.move(0, 0);
    await photograph(page, "desktop");
  });
});
