import { expect, test } from "./support/fixtures";
import { eventually } from "./support/machine";

for (const agent of ["claude", "codex"]) {
  test(`${agent}: messages wait behind a prompt, and a denial carries its reason`, async ({ app, page, machine }) => {
    const session = await machine.start(agent);
    await app.openChat(session);
    await app.send("run: touch denied");
    await expect(app.prompt).toContainText("touch denied");

    await app.send("no, do not run it");
    await expect(app.pending).toContainText("Queued until you answer");
    await app.button("Edit").click();
    await page.getByLabel("Message text").fill("an edited thought");
    await app.button("Save").click();
    await app.send("a cancelled thought");
    await expect(app.pending.last()).toContainText("Queued");
    await app.button("Cancel", app.pending.last()).click();
    await expect(app.pending).toHaveText([/an edited thought/]);

    await app.button("Deny with a reason").click();
    await page.getByLabel("What to do instead").fill("use the staging folder");
    await page.setViewportSize({ width: 390, height: 420 });
    await expect(page.getByLabel("What to do instead")).toBeInViewport({ ratio: 1 });
    await expect(app.button("Deny and send")).toBeInViewport({ ratio: 1 });
    await app.button("Deny and send").click();
    await expect(app.mine).toHaveText(["run: touch denied", "use the staging folder", "an edited thought"]);
    await expect(app.answers.last()).toContainText("an edited thought");
    expect(machine.hasFile("denied")).toBe(false);

    await app.send("edit the file");
    await expect(app.prompt).toContainText("greeting.txt");
    await app.approval().click();
    await expect(app.answers.last()).toHaveText("The edit step is over.");
    // Codex asks only about edits outside its folder, so the script has it write one level up.
    expect(machine.hasFile(agent === "codex" ? "../greeting.txt" : "greeting.txt")).toBe(true);
  });
}

test("three prompts in the same words each need their own tap", async ({ app, machine, network }) => {
  const session = await machine.start("claude");
  await app.openChat(session);
  await app.send("run thrice: touch again");
  for (let tap = 0; tap < 3; tap++) await app.approval().click();
  await expect(app.answers.last()).toHaveText("The command step is over.");
  expect(network.requests.filter((line) => line.endsWith("/answer"))).toHaveLength(3);
});

test("questions take a choice, free text or several ticks, and a list in an answer is not one", async ({
  app,
  page,
  machine,
}) => {
  const session = await machine.start("claude");
  await app.openChat(session);
  await app.send("ask me one");
  await expect(app.prompt).toContainText("Which database should we use?");
  await app.button(/^Type something/).click();
  await page.getByLabel("Your answer").fill("DuckDB, 제발");
  await app.button("Answer").click();
  await expect(app.answers.last()).toHaveText("Thanks for choosing.");
  expect(await machine.screen(session)).toContain("DuckDB, 제발");

  await app.send("ask me many");
  await page.getByRole("checkbox", { name: "Lint" }).check();
  await page.getByRole("checkbox", { name: "E2E" }).check();
  await app.button("Submit").click();
  await expect(app.answers.last()).toHaveText("Checks recorded.");
  expect(await machine.screen(session)).toContain("Lint, E2E");

  await app.send("say: Do you want to proceed?\n\n1. Yes\n2. No");
  await expect(app.answers.last().getByRole("listitem")).toHaveText(["Yes", "No"]);
  await machine.until(session, "idle");
  await expect(app.prompt).toHaveCount(0);
});

test("a dialog that isn't a menu shows its text, with keys", async ({ app, page, machine }) => {
  const session = await machine.start("claude", "usage");
  await machine.send(session, "/usage");
  await app.openDeck();
  await app.link("Open to read it all").click();
  await expect(app.prompt).toContainText(/usage/i);
  await expect(app.prompt.getByRole("button")).toHaveText(["Up", "Down", "Enter", "Esc"]);
  await app.button("Down").click();
  await app.button("Up").click();
  await app.button("Esc").click();
  await expect(page.getByRole("status").getByText("Idle")).toBeVisible();
});

test("a command too long for the list can only be answered once it is opened", async ({ app, machine }) => {
  const session = await machine.start("claude", "long");
  await machine.send(session, `run: touch ${"a-harmless-name ".repeat(60)}the-very-end`);
  await app.openDeck();
  await expect(app.link("Open to read it all")).toBeVisible();
  await expect(app.approval(app.row("long"))).toHaveCount(0);
  await app.link("Open to read it all").click();
  await expect(app.prompt).toContainText("the-very-end");
  await app.approval().click();
  await eventually(() => machine.hasFile("the-very-end")).toBe(true);
});

test.describe("with two yes-or-no questions in a row", () => {
  const questions = 'for n in one two; do read -p "Make $n? [y/N] " a; echo "$n:$a."; done';

  test("a button that just appeared ignores taps", async ({ app, page, machine, network }) => {
    const session = await machine.start("shell");
    await page.clock.install();
    await app.openDeck();
    await page.clock.pauseAt(Date.now() + 2000);
    await machine.send(session, questions);
    await app.button(/^y/i, app.prompt).tap({ force: true });
    await page.clock.resume();
    await app.button(/^n/i, app.prompt).tap();
    await eventually(() => machine.screen(session)).toContain("one:n.");
    expect(network.requests.filter((line) => line.endsWith("/answer"))).toHaveLength(1);
  });

  test("a button that has just moved ignores taps", async ({ app, page, machine }) => {
    const [lower, upper] = [await machine.start("shell", "lower"), await machine.start("shell", "upper")];
    await machine.send(lower, questions);
    await page.clock.install();
    await app.openDeck();
    const yes = app.button(/^y/i, app.row("lower"));
    await expect(yes).toBeEnabled();
    await page.clock.pauseAt(Date.now() + 60_000);
    await machine.send(upper, questions);
    await expect(app.prompt).toHaveCount(2);
    await expect(yes).toBeDisabled();
    await page.clock.resume();
    await expect(yes).toBeEnabled();
  });

  test("an answer to a question that has changed, or made offline, types nothing", async ({
    app,
    page,
    machine,
    network,
  }) => {
    const session = await machine.start("shell");
    await machine.send(session, questions);
    await app.openDeck();
    const yes = app.button(/^y/i, app.prompt);
    await expect(yes).toBeEnabled();
    network.stall();
    await machine.tmux("send-keys", "-t", `=${session.tmux}:`, "n", "Enter");
    await eventually(() => machine.screen(session)).toContain("Make two?");
    await yes.tap();
    await expect(page.getByText("nothing was chosen")).toBeVisible();

    network.cut();
    await expect(app.prompt).toContainText("You can answer once the connection is back");
    await yes.tap({ force: true });
    network.restore();
    await expect(app.prompt).toContainText("Make two?");
    await app.button(/^n/i, app.prompt).tap();
    await eventually(() => machine.screen(session)).toContain("two:n.");
  });
});
