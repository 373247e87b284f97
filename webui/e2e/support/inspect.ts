import { join } from "node:path";
import AxeBuilder from "@axe-core/playwright";
import { expect, type Page } from "@playwright/test";

/** Checks a screen's width, and runs axe in both themes. With SCREENS set to a folder, it also photographs them there. */
export async function inspect(page: Page, screen: string): Promise<void> {
  const spills = (all: Element[]) => all.some(({ scrollWidth, clientWidth }) => scrollWidth > clientWidth);
  expect.soft(await page.locator("main .scroll").evaluateAll(spills), `${screen} is too wide`).toBe(false);
  for (const colorScheme of ["dark", "light"] as const) {
    await page.emulateMedia({ colorScheme });
    await expect(page.locator("html")).toHaveAttribute("data-theme", colorScheme);
    // Legacy mode only spares a second page for frames.
    const axe = new AxeBuilder({ page }).setLegacyMode().options({ resultTypes: ["violations"] });
    const serious = (await axe.analyze()).violations
      .filter(({ impact }) => impact === "serious" || impact === "critical")
      .flatMap(({ id, nodes }) => nodes.map(({ html, failureSummary }) => `${id}: ${html} ${failureSummary}`));
    expect.soft(serious, `${screen}, ${colorScheme}`).toEqual([]);
    if (process.env.SCREENS) {
      const name = `${screen}-${page.viewportSize()?.width}-${colorScheme}.png`;
      await page.screenshot({ path: join(process.env.SCREENS, name), scale: "css" });
    }
  }
}
