import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { defineConfig } from "@playwright/test";
import { phone } from "./e2e/support/devices";

function findChromium(): string {
  if (process.env.CHROMIUM) return process.env.CHROMIUM;
  const folders = (process.env.PATH ?? "").split(delimiter);
  const onPath = ["chromium", "chromium-browser", "google-chrome"].flatMap((name) =>
    folders.map((at) => join(at, name)),
  );
  const onMacOS = ["Chromium", "Google Chrome"].map((name) => `/Applications/${name}.app/Contents/MacOS/${name}`);
  const found = [...onPath, ...onMacOS].find(existsSync);
  if (!found) throw new Error("Chromium is not on PATH; install it or set CHROMIUM to its path.");
  return found;
}

// Chromium would start a renderer for its own address bar in every test, and a spare one.
const unusedRenderers = "WebUIOmniboxPopup,WebUIOmniboxAimPopup,PreloadTopChromeWebUI,SpareRendererForSitePerProcess";
// Only the last --disable-features counts, so those of Playwright's that these tests rely on are named again.
const disturbances = [
  "HttpsUpgrades,HttpsFirstBalancedModeAutoEnable,PaintHolding,AvoidUnnecessaryBeforeUnloadCheckSync",
  "DestroyProfileOnBrowserClose,MediaRouter,OptimizationHints,NetworkTimeServiceQuerying,AimEnabled,PreconnectToSearch",
].join();

export default defineConfig({
  testDir: "e2e",
  testMatch: "*.spec.ts",
  workers: 2,
  forbidOnly: true,
  timeout: 120_000,
  expect: { timeout: 20_000 },
  reporter: "list",
  use: {
    ...phone,
    actionTimeout: 30_000,
    permissions: ["clipboard-read", "clipboard-write", "notifications"],
    // The tests that are about the worker turn it on.
    serviceWorkers: "block",
    reducedMotion: "reduce",
    screenshot: "only-on-failure",
    launchOptions: {
      executablePath: findChromium(),
      args: ["--disable-gpu", "--disable-quic", `--disable-features=${unusedRenderers},${disturbances}`],
    },
  },
});
