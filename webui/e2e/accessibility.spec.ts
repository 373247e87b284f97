import { desktop } from "./support/devices";
import { expect, test } from "./support/fixtures";
import { inspect } from "./support/inspect";
import { tourSessions, tourSetup } from "./support/tour";

/** Lists the controls under 44 px, and the fields whose text is small enough to make iOS zoom. Links in prose are exempt. */
function tooSmall(): string[] {
  const controls = document.querySelectorAll("a:not(.markdown a), button, input, textarea:not(.xterm textarea)");
  return [...controls].flatMap((control) => {
    const { width, height } = (control.closest("label.option") ?? control).getBoundingClientRect();
    const zooms = control.matches("input, textarea") && Number.parseFloat(getComputedStyle(control).fontSize) < 16;
    return width > 0 && (Math.min(width, height) < 43.9 || zooms) ? `${width}x${height} ${control.outerHTML}` : [];
  });
}

test.describe("on a phone", () => {
  test.use({ loggedIn: false });

  test("every screen passes axe in both themes, with 44 px targets", async ({ app, page, machine, network }) => {
    async function check(screen: string) {
      expect.soft(await page.evaluate(tooSmall), screen).toEqual([]);
      await inspect(page, screen);
    }
    await tourSetup(app, machine, check);
    await tourSessions(app, machine, network, check);
  });
});

test.describe("on a desktop", () => {
  test.use(desktop);

  test("the sidebar and split view pass axe in both themes", async ({ app, page, machine }) => {
    const [agent] = await Promise.all([machine.start("claude"), machine.start("shell", "shell")]);
    await app.openChat(agent);
    await app.send("ask me many");
    await app.button("Open beside", app.row("shell")).press("Enter");
    await expect(app.terminal).toContainText(/[$#]/);
    await expect(app.prompt).toContainText("Which checks");
    await inspect(page, "split view");
  });
});
