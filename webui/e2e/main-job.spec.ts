import { codeFor, expect, password, test } from "./support/fixtures";

test.describe("on a new machine", () => {
  test.use({ loggedIn: false });

  for (const [agent, name] of [
    ["claude", "Claude Code"],
    ["codex", "Codex"],
  ] as const) {
    test(`the whole job with ${name}: set up, chat, approve, terminal, kill -9`, async ({ app, page, machine }) => {
      await page.goto(await machine.link());
      await page.getByLabel("Password").fill(password);
      const secret = await page.getByTestId("secret").innerText();
      await page.getByLabel("Code from the app").fill(codeFor(secret.replaceAll(" ", "")));
      await app.button("Finish setup").click();
      await expect(page.getByRole("list", { name: "Recovery codes" }).getByRole("listitem")).toHaveCount(10);
      await app.button("I have saved them").click();
      await expect(page.getByText("No sessions yet")).toBeVisible();
      await expect(page).toHaveURL("/");

      await app.link("New session").click();
      await page.getByRole("radio", { name }).check();
      await app.button(/^Folder:/).click();
      await app.button("project git", app.sheet).click();
      await app.button("Use project").click();
      await page.getByLabel("First prompt").fill("hello there");
      await app.button(`Start ${name}`).click();
      await expect(app.answers).toHaveText(["You said: hello there"], { timeout: 60_000 });
      const [session] = await machine.sessions();
      if (!session) throw new Error("No session is listed.");
      expect(session).toMatchObject({ agent, cwd: machine.at.project, pid: expect.any(Number) });
      await expect(page.getByRole("heading", { level: 1 })).toHaveText(/hello there/i);

      await app.send("run: touch approved");
      await expect(app.prompt).toContainText("touch approved");
      expect(machine.hasFile("approved")).toBe(false);
      await app.approval().click();
      await expect(app.answers.last()).toHaveText("The command step is over.");
      expect(machine.hasFile("approved")).toBe(true);

      await machine.until(session, "idle");
      await app.button("Terminal").click();
      await expect(app.terminal).toContainText("The command step is over.");
      await app.enter("from the terminal");
      await expect(app.terminal).toContainText("You said: from the terminal");
      await app.button("Chat").click();
      await expect(app.answers.last()).toHaveText("You said: from the terminal");

      await machine.killDaemon();
      await expect(page.getByRole("status").filter({ hasText: /Connecting|Offline/ })).toBeVisible();
      await app.send("still there?");
      await machine.startDaemon();
      await expect(app.answers.last()).toHaveText("You said: still there?");
      await expect(app.mine).toHaveText(["hello there", "run: touch approved", "from the terminal", "still there?"]);
      expect(await machine.pane(session, "#{pane_pid}")).toBe(String(session.pid));
    });
  }
});

test("the whole job with a shell: it opens in the terminal, survives kill -9 and shows its exit", async ({
  app,
  page,
  machine,
}) => {
  await page.goto("/new");
  await page.getByRole("radio", { name: "Shell" }).check();
  await app.button("Start Shell").click();
  await expect(app.terminal).toContainText(/[$#]/);
  await expect(app.button("Chat")).toHaveCount(0);
  await app.enter("kept=$$; echo before-$((6*7))");
  await expect(app.terminal).toContainText("before-42");
  const [session] = await machine.sessions();

  await machine.killDaemon();
  await expect(page.getByText("Keys are not sent")).toBeVisible();
  await machine.startDaemon();
  await app.enter("echo after-$kept");
  await expect(app.terminal).toContainText(`after-${session?.pid}`);
  expect((await app.terminalLines()).filter((line) => line === "before-42")).toHaveLength(1);

  await app.enter("echo last-$((1+1)); exit 3");
  await expect(page.getByRole("region", { name: "Last output" })).toContainText("last-2");
  await expect(page.getByRole("status").getByText("Exited with status 3")).toBeVisible();
  await app.button("New session here").click();
  await expect(app.terminal).toContainText(/[$#]/);
});
