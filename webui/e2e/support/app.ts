// The app as its owner sees it: by roles and labels.
import { expect, type Locator, type Page } from "@playwright/test";
import type { Session } from "../../src/api/types";

export class App {
  readonly composer: Locator;
  readonly conversation: Locator;
  readonly mine: Locator;
  readonly answers: Locator;
  readonly pending: Locator;
  readonly prompt: Locator;
  readonly sheet: Locator;
  readonly terminal: Locator;
  readonly terminalBox: Locator;

  constructor(readonly page: Page) {
    this.composer = page.getByRole("textbox", { name: "Message", exact: true });
    this.conversation = page.getByRole("region", { name: "Conversation" });
    this.mine = page.getByRole("article", { name: "You", exact: true });
    this.answers = page.getByRole("article", { name: "Agent", exact: true }).locator(".markdown");
    this.pending = page.getByRole("article", { name: "Pending message" });
    this.prompt = page.getByRole("main").getByRole("group", { name: "Question from the agent" });
    this.sheet = page.getByRole("dialog");
    this.terminal = page.locator(".xterm-rows");
    this.terminalBox = page.getByRole("textbox", { name: "Type into the terminal" });
  }

  button(name: string | RegExp, within: Page | Locator = this.page): Locator {
    return within.getByRole("button", { name, exact: true });
  }

  link(name: string | RegExp): Locator {
    return this.page.getByRole("link", { name });
  }

  row(name: string): Locator {
    return this.page.getByRole("listitem", { name, exact: true });
  }

  /** The button that approves once, in either CLI's words. */
  approval(within: Locator = this.prompt): Locator {
    return this.button(/^Yes(, proceed.*)?$/, within);
  }

  async openDeck(): Promise<void> {
    await this.page.goto("/");
    await expect(this.page.getByText("Online", { exact: true })).toBeVisible();
  }

  async openChat({ id }: Session): Promise<void> {
    await this.page.goto(`/s/${id}/chat`);
    await expect(this.conversation).toBeVisible();
    await expect(this.page.getByRole("status", { name: "Loading" })).toHaveCount(0);
  }

  async openTerminal({ id }: Session): Promise<void> {
    await this.page.goto(`/s/${id}/terminal`);
    await expect(this.terminal).toContainText(/\S/);
  }

  async send(text: string): Promise<void> {
    await this.composer.fill(text);
    await this.button("Send").click();
  }

  /** Types a line into the terminal, the way that a phone does. */
  async enter(line: string): Promise<void> {
    await this.terminalBox.fill(line);
    await this.button("Send").click();
  }

  async terminalLines(): Promise<string[]> {
    return (await this.terminal.locator("> div").allTextContents()).map((line) => line.replace(/\s/g, " ").trim());
  }

  async fromMenu(item: string, within: Page | Locator = this.page): Promise<void> {
    await this.button("Session menu", within).click();
    await this.button(item, this.sheet).click();
  }

  async logIn(password: string, recoveryCode: string): Promise<void> {
    await this.page.getByLabel("Password").fill(password);
    await this.button("Use a recovery code").click();
    await this.page.getByLabel("Recovery code").fill(recoveryCode);
    await this.button("Log in").click();
  }

  /** Playwright's pages are always visible, so this says otherwise in the browser's place. */
  async setVisibility(state: "visible" | "hidden"): Promise<void> {
    await this.page.evaluate((value) => {
      Object.defineProperty(document, "visibilityState", { value, configurable: true });
      document.dispatchEvent(new Event("visibilitychange"));
    }, state);
  }

  /** Does what an iPhone's keyboard does: shrinks the visual viewport, and leaves the layout viewport alone. */
  async coverWithKeyboard(heightLeft: number): Promise<void> {
    await this.page.evaluate((value) => {
      Object.defineProperty(visualViewport, "height", { value, configurable: true });
      visualViewport?.dispatchEvent(new Event("resize"));
    }, heightLeft);
  }

  /** Drags a finger down the screen, or up if `distance` is negative, and holds it still before lifting it. */
  async drag(distance: number): Promise<void> {
    const touch = await this.page.context().newCDPSession(this.page);
    const start = Date.now() / 1000;
    const at = (step: number) => ({ touchPoints: [{ x: 150, y: 400 + (distance * step) / 5 }], timestamp: start });
    await touch.send("Input.dispatchTouchEvent", { type: "touchStart", ...at(0) });
    for (let step = 1; step <= 5; step++)
      await touch.send("Input.dispatchTouchEvent", { type: "touchMove", ...at(step) });
    await touch.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [], timestamp: start + 1 });
  }

  /** Composes text in the focused field as an IME does, through each of `steps`, and leaves it uncommitted. */
  async compose(...steps: string[]): Promise<void> {
    const ime = await this.page.context().newCDPSession(this.page);
    for (const text of steps) {
      await ime.send("Input.dispatchKeyEvent", { type: "rawKeyDown", key: "Unidentified", windowsVirtualKeyCode: 229 });
      await ime.send("Input.imeSetComposition", { text, selectionStart: text.length, selectionEnd: text.length });
    }
  }

  clipboard(): Promise<string> {
    return this.page.evaluate(() => navigator.clipboard.readText());
  }
}
