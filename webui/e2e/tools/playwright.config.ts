// The programs in this folder use the tests' machinery but check nothing, so they are not part of the suite.
import { defineConfig } from "@playwright/test";
import suite from "../../playwright.config";

export default defineConfig({ ...suite, testDir: ".", testMatch: "*.tool.ts", workers: 1, timeout: 300_000 });
