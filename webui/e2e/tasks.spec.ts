import type { Push, PushSubscription, Task } from "../src/api/types";
import { expect, test } from "./support/fixtures";
import { inspect } from "./support/inspect";
import { eventually } from "./support/machine";

test.use({ serviceWorkers: "allow" });

test("a stuck task pushes, is answered on the board, and lands in the inbox", async ({ app, page, machine }) => {
  const { control } = machine.at.internet;
  const subscription: PushSubscription = await (
    await fetch(`${control}/push/subscriptions`, { method: "POST" })
  ).json();
  const pushes = async (): Promise<Push[]> => (await (await fetch(`${control}/push/received`)).json()) ?? [];
  const group = (name: string) => page.getByRole("region", { name, exact: true });
  const job = "run: echo '<img src=x>' > made";

  await page.addInitScript((json) => {
    const made = async () => ({ ...json, options: {}, toJSON: () => json, unsubscribe: async () => true });
    Object.assign(PushManager.prototype, { subscribe: made, getSubscription: made });
  }, subscription);
  await page.goto("/settings");
  await page.getByRole("switch", { name: "Notify this device" }).click();
  await expect(page.getByRole("switch", { name: "Show details" })).toBeVisible();

  await app.openDeck();
  await app.link("Tasks").click();
  await app.link("Delegate a task").click();
  await page.getByLabel("What should be done?").fill(job);
  await page.getByRole("radio", { name: "Fan out" }).check();
  await app.button("Start the task").click();
  await expect(page.getByRole("alert")).toContainText("A fan-out needs subtasks");
  await page.reload();
  await app.button("Folder: ~").click();
  await app.button(/^project/, app.sheet).click();
  await app.button("Use project").click();
  await app.button("Start the task").click();
  await expect(page.getByText("Work, because it is a short job")).toBeVisible();

  await app.link("Back to the tasks").click();
  await expect(group("Needs you")).toContainText("Stuck");
  await eventually(pushes).toMatchObject([{ title: "codex in project needs you" }]);
  await inspect(page, "task-board");
  await app.approval().click();
  await expect(group("Inbox")).toContainText("The command step is over.");
  await eventually(async () => (await pushes()).at(-1)?.title).toBe("A task completed");
  expect(machine.hasFile("made")).toBe(true);

  await group("Inbox").getByRole("link").click();
  await expect(group("Result")).toContainText("The command step is over.");
  await group("Sessions").getByRole("link").click();
  await expect(app.mine).toContainText(job);
  await page.goto("/tasks");
  await expect(group("Done")).toContainText(job);
  await expect(group("Inbox")).toHaveCount(0);

  const slow: Task = JSON.parse(await machine.cli("task", "run", "--json", "--cwd", machine.at.project, "be slow"));
  await group("Running").getByRole("link", { name: "be slow" }).click();
  await app.button("Cancel the task").click();
  await app.button("End the task").click();
  await expect(group("Sessions")).toContainText("Cancelled");
  await machine.until({ id: slow.steps[0]?.session ?? "" }, "exited");
});
