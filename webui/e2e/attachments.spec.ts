import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { MaxAttachmentBytes } from "../src/api/types";
import { expect, holdNext, test } from "./support/fixtures";
import { eventually, type Machine } from "./support/machine";

function filesUnder(machine: Machine, folder: string, ending: string): string[] {
  const root = join(machine.at.home, folder);
  const names = readdirSync(root, { recursive: true, encoding: "utf8" });
  return names.filter((name) => name.endsWith(ending)).map((name) => join(root, name));
}

for (const agent of ["claude", "codex"]) {
  test(`${agent} gets a photo as an image, and deleting the session removes it`, async ({ app, page, machine }) => {
    const session = await machine.start(agent);
    await app.openChat(session);
    const buffer = await page.screenshot({ clip: { x: 0, y: 0, width: 64, height: 64 } });
    await app.button("Attach").click();
    const [chooser] = await Promise.all([page.waitForEvent("filechooser"), app.button("Take a photo").click()]);
    expect(await chooser.element().getAttribute("capture")).toBe("environment");
    await chooser.setFiles({ name: "photo.png", mimeType: "image/png", buffer });
    await expect(app.button("Remove photo.png")).toBeVisible();

    await page.reload();
    await expect(app.button("Remove photo.png")).toBeVisible();
    await app.send("what is this?");
    await expect(app.mine).toContainText("what is this?");
    await expect(app.pending).toHaveCount(0);
    const logs = () => filesUnder(machine, `.${agent}`, ".jsonl").map((path) => readFileSync(path, "utf8"));
    await eventually(() => logs().some((log) => log.includes("image/png"))).toBe(true);
    const stored = filesUnder(machine, ".agent-deck", ".png");
    expect(stored.map((path) => statSync(path).mode & 0o777)).toEqual([0o600]);

    await app.fromMenu("Delete");
    await app.button("Delete", app.sheet).click();
    await expect(page.getByText("No sessions yet")).toBeVisible();
    expect(filesUnder(machine, ".agent-deck", ".png")).toEqual([]);
  });
}

test("an upload shows progress, can be retried, and is refused past the limit", async ({ app, page, machine }) => {
  await app.openChat(await machine.start("claude"));
  const held = holdNext(page, /attachments/);
  await app.composer.fill("see the notes");
  await app.composer.evaluate((box) => {
    const clipboardData = new DataTransfer();
    clipboardData.items.add(new File(["pasted notes"], "notes.txt"));
    box.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true }));
  });
  await expect(page.getByRole("progressbar", { name: "Uploading notes.txt" })).toBeVisible();
  await expect(app.button("Send")).toBeDisabled();
  await (await held).abort();
  await expect(page.getByRole("alert")).toContainText("Can't reach your computer");
  await app.button("Retry notes.txt").click();
  await app.button("Remove notes.txt").click();

  const buffer = Buffer.alloc(MaxAttachmentBytes + 1);
  await page.locator("input[type=file]").setInputFiles({ name: "video.mov", mimeType: "video/quicktime", buffer });
  await expect(page.getByText("video.mov is 15.1 MB, and the limit is 15 MB.")).toBeVisible();
  await expect(page.getByRole("list", { name: "Attachments" })).toHaveCount(0);
});
