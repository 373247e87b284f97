// Photographs every screen at both sizes and in both themes, to look over after a change.
import { desktop, phone } from "../support/devices";
import { expect, test } from "../support/fixtures";
import { tourSessions, tourSetup } from "../support/tour";

const folder = process.env.SCREENS ?? "test-results/screens";

for (const [size, device] of Object.entries({ phone, desktop })) {
  test.describe(size, () => {
    test.use({ ...device, loggedIn: false });

    test("every screen", async ({ app, page, machine, network }) => {
      async function photograph(screen: string) {
        for (const colorScheme of ["light", "dark"] as const) {
          await page.emulateMedia({ colorScheme });
          await expect(page.locator("html")).toHaveAttribute("data-theme", colorScheme);
          await page.screenshot({ path: `${folder}/${size}-${colorScheme}-${screen}.png` });
        }
      }
      await tourSetup(app, machine, photograph);
      await tourSessions(app, machine, network, photograph);
    });
  });
}
