import { ClaudeLog, fromAgent, numbered } from "./support/claudeLog";
import { expect, test } from "./support/fixtures";
import { eventually } from "./support/machine";

test("a draft survives a reload, and a message written offline is sent once", async ({
  app,
  page,
  machine,
  network,
}) => {
  const session = await machine.start("claude", "notes");
  await app.openChat(session);
  await app.composer.fill("두 줄의\ndraft");
  await page.reload();
  await expect(app.composer).toHaveValue("두 줄의\ndraft");
  await app.link("Back to the deck").click();
  await expect(app.row("notes")).toContainText("Draft · 두 줄의");
  await app.row("notes").getByRole("link").click();

  network.cut();
  await expect(page.getByText(/Connecting…|Offline/)).toBeVisible();
  for (const text of ["first", "never mind", "secnod"]) await app.send(text);
  await expect(app.pending.first()).toContainText("Waiting for a connection");
  await app.button("Cancel", app.pending.nth(1)).click();
  await app.button("Edit", app.pending.last()).click();
  await page.getByLabel("Message text").fill("second");
  await app.button("Save").click();

  network.restore();
  await expect(app.answers.last()).toContainText("second");
  await expect(app.pending).toHaveCount(0);
  expect(await machine.said(session, "user")).toEqual(["first", "second"]);
});

test("a send whose reply is lost is repeated, and makes one turn", async ({ app, machine, network }) => {
  const session = await machine.start("claude");
  await app.openChat(session);
  network.stall();
  network.loseReplyTo = /POST .*\/messages$/;
  await app.send("only once");
  await eventually(() => network.requests.filter((line) => line.endsWith("/messages")).length).toBe(2);
  await app.send("and then this");
  await expect(app.answers).toHaveText(["You said: only once", "You said: and then this"]);
  await expect(app.pending).toHaveCount(0);
});

test("a message that the daemon may have can still be edited or cancelled", async ({ app, page, machine, network }) => {
  const session = await machine.start("claude");
  await machine.send(session, "run: touch held");
  await app.openChat(session);
  await expect(app.prompt).toBeVisible();
  async function sendAndLoseTouch(text: string) {
    network.stall();
    network.loseReplyTo = /POST .*\/messages$/;
    const reply = page.waitForResponse(/messages$/);
    await app.send(text);
    await reply;
    network.cut();
    await expect(app.pending.last()).toContainText("Waiting for a connection");
  }

  await sendAndLoseTouch("secnod");
  await app.button("Edit").click();
  await page.getByLabel("Message text").fill("second");
  await app.button("Save").click();
  network.restore();
  await expect(app.pending).toHaveText([/second.*Queued/]);
  await sendAndLoseTouch("never mind");
  await app.button("Cancel", app.pending.last()).click();
  network.restore();
  await expect(app.pending).toHaveText([/second.*Queued/]);
});

test("a start whose reply is lost makes one session, and one tap runs no prose in a shell", async ({
  app,
  page,
  machine,
  network,
}) => {
  await machine.start("shell");
  await app.openDeck();
  await app.link("New").click();
  await page.getByLabel("First prompt").fill("touch prose");
  network.loseReplyTo = /POST .*\/sessions$/;
  const recent = page.getByRole("region", { name: "Recent" });
  await recent.getByRole("button").click();
  await recent.getByRole("alert").waitFor();
  await recent.getByRole("button").click();
  await app.link("Back to the deck").click();
  await expect(page.locator(".row-title")).toHaveCount(2);
  await app.link("New").click();
  await expect(page.getByLabel("First prompt")).toHaveValue("touch prose");
});

test("a hidden page streams nothing, and twenty replies to a frozen one all appear once", async ({
  app,
  page,
  machine,
  network,
  context,
}) => {
  const log = await ClaudeLog.start(machine);
  await app.openChat(log.session);
  const lifecycle = await context.newCDPSession(page);
  await app.setVisibility("hidden");
  await eventually(() => network.openSockets).toBe(0);
  await lifecycle.send("Page.setWebLifecycleState", { state: "frozen" });
  const replies = numbered(20, "Reply");
  log.append(fromAgent(replies));

  await lifecycle.send("Page.setWebLifecycleState", { state: "active" });
  await app.setVisibility("visible");
  await expect(app.answers).toHaveText(["Ready.", ...replies]);
});

test("a socket that looks open and is dead is replaced, untouched", async ({ app, page, machine, network }) => {
  const log = await ClaudeLog.start(machine);
  await page.clock.install();
  await app.openChat(log.session);
  network.stall();
  log.append(fromAgent(["Said during the stall."]));
  // The first jump sends a ping, and the second gives up on its answer.
  await page.clock.fastForward(11_000);
  await page.clock.fastForward(9000);
  await expect(app.answers).toHaveText(["Ready.", "Said during the stall."]);
});

test("the terminal catches up after a stall and after being hidden, with no gap or repeat", async ({
  app,
  page,
  machine,
  network,
}) => {
  const session = await machine.start("shell");
  const printed = async () => (await app.terminalLines()).filter((line) => /^\d+$/.test(line)).join(" ");
  await page.clock.install();
  await app.openTerminal(session);
  await app.enter("seq 1 3");
  await eventually(printed).toBe("1 2 3");

  await app.setVisibility("hidden");
  await eventually(() => machine.pane(session, "#{session_attached}")).toBe("0");
  await machine.send(session, "seq 4 6");
  await app.setVisibility("visible");
  await eventually(printed).toBe("1 2 3 4 5 6");

  network.stall();
  await machine.send(session, "seq 7 9");
  await page.clock.fastForward(11_000);
  await page.clock.fastForward(9000);
  await eventually(printed).toBe("1 2 3 4 5 6 7 8 9");
});

test("after five failures there is a hint, and Reconnect or going online skips the backoff", async ({
  app,
  page,
  network,
}) => {
  await page.clock.install();
  await app.openDeck();
  await page.clock.pauseAt(Date.now() + 60_000);
  const goOnline = () => page.evaluate(() => dispatchEvent(new Event("online")));

  for (const reconnect of [() => app.button("Reconnect").click(), goOnline]) {
    network.cut();
    await eventually(async () => {
      await page.clock.fastForward(4000);
      return page.getByRole("alert").allInnerTexts();
    }).toEqual([expect.stringContaining("VPN")]);
    // The clock stands still, so no retry comes by itself.
    network.restore();
    await reconnect();
    await expect(page.getByText("Online", { exact: true })).toBeVisible();
  }
});
