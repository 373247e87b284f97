import { ClaudeLog, fromAgent, longConversation, numbered } from "./support/claudeLog";
import { expect, holdNext, test } from "./support/fixtures";
import { eventually } from "./support/machine";

test("Markdown is rendered and highlighted, and can be seen raw and copied", async ({ app, page, machine }) => {
  const session = await machine.start("claude");
  await app.openChat(session);
  await expect(page.getByText("The agent has not written a log")).toBeVisible();
  await app.send("show markdown");
  await expect(app.answers.getByRole("heading")).toHaveText("Token refresh");
  await expect(app.answers.getByRole("cell", { name: "auth/client.go" })).toBeVisible();
  await expect(app.answers.locator("[data-token=keyword]").first()).toHaveText("func");
  await expect(app.link("RFC 6749")).toHaveAttribute("rel", "noopener noreferrer");
  const overflow = (element: Element) => element.scrollWidth - element.clientWidth;
  expect(await app.answers.locator(".sideways").first().evaluate(overflow)).toBeGreaterThan(0);
  expect(await app.conversation.evaluate(overflow)).toBe(0);

  const [source] = await machine.said(session, "assistant");
  await app.button("Copy code").click();
  await eventually(() => app.clipboard()).toMatch(/^func .*}$/s);
  await app.button("Copy message").last().click();
  await eventually(() => app.clipboard()).toBe(source);
  await app.button("Raw").click();
  await expect(app.conversation).toContainText("All **41 tests** pass");

  await app.send("fail hard");
  await expect(page.getByRole("article", { name: "Error" })).toBeVisible();
  await app.send("/clear");
  await expect(app.mine).toHaveCount(0);
  await app.send("a fresh start");
  await expect(app.answers).toHaveText(["You said: a fresh start"]);
});

for (const agent of ["claude", "codex"]) {
  test(`${agent}: a turn can be interrupted, and a leading ! is only text`, async ({ app, machine }) => {
    const session = await machine.start(agent);
    await app.openChat(session);
    await app.send("!touch by-accident");
    await expect(app.answers).toHaveText([/You said: .*touch by-accident/]);
    expect(machine.hasFile("by-accident")).toBe(false);

    await app.send("be slow");
    await expect(app.mine.last()).toHaveText("be slow");
    await expect(app.conversation).toContainText("Working…");
    await app.button("Interrupt").click();
    await expect(app.button("Interrupt")).toHaveCount(0);
    await expect(app.conversation).not.toContainText("Slow answer finished.");
  });
}

test("text left in the agent's own box holds a message up until it is discarded", async ({ app, page, machine }) => {
  const session = await machine.start("claude");
  await machine.tmux("send-keys", "-t", `=${session.tmux}:`, "-l", "half typed at the desk");
  await eventually(() => machine.screen(session)).toContain("half typed at the desk");
  await app.openChat(session);
  await app.send("from the phone");
  await expect(page.getByRole("alert")).toContainText("half typed at the desk");
  await expect(app.link("Open the terminal")).toBeVisible();
  await app.button("Discard it").click();
  await app.button("Discard", app.sheet).click();
  await expect(app.answers).toHaveText(["You said: from the phone"]);
});

test("a message that an ending agent never got is shown as not sent", async ({ app, machine }) => {
  const session = await machine.start("claude");
  await app.openChat(session);
  await app.send("run: touch never");
  await expect(app.prompt).toBeVisible();
  await app.send("too late");
  await expect(app.pending).toContainText("Queued");
  await machine.cli("stop", session.id);
  await expect(app.pending).toContainText("Not sent.");
  await app.button("Dismiss", app.pending).click();
  await expect(app.pending).toHaveCount(0);
  await expect(app.mine).toHaveText(["run: touch never"]);
});

test("a message missing from the log is unconfirmed, and is sent again only when asked", async ({ app, machine }) => {
  const log = await ClaudeLog.start(machine);
  await app.openChat(log.session);
  const restore = log.divert();
  await app.send("did this arrive?");
  await expect(app.pending).toContainText("Unconfirmed.", { timeout: 40_000 });
  restore();
  await app.button("Send again").click();
  await expect(app.answers.last()).toHaveText("You said: did this arrive?");
  await expect(app.pending).toHaveCount(0);
});

test("reading further up is never interrupted, and a very long message opens on request", async ({ app, machine }) => {
  const log = await ClaudeLog.start(machine);
  log.append(fromAgent(numbered(40, "Old")));
  await app.openChat(log.session);
  await expect(app.answers.last()).toBeInViewport();
  await app.drag(400);
  await expect(app.button("Go to the end")).toBeVisible();
  const reading = app.answers.getByText("Old 28", { exact: true });
  const before = await reading.boundingBox();

  log.append(fromAgent(numbered(3, "New")));
  await expect(app.button("3 new messages")).toBeVisible();
  expect(await reading.boundingBox()).toEqual(before);
  await app.button("3 new messages").click();
  await expect(app.answers.getByText("New 3")).toBeInViewport();

  log.append(fromAgent([`${"A long report. ".repeat(5000)}The last word.`]));
  await app.button("Show the whole message").click();
  await expect(app.answers.last()).toContainText("The last word.");
});

test("5,000 messages load from the end, and only those near the screen are rendered", async ({
  app,
  page,
  machine,
}) => {
  const log = await ClaudeLog.start(machine);
  log.append(longConversation(5000));
  await app.openChat(log.session);
  await expect(page.getByText("Note 5000.")).toBeInViewport();

  // An earlier page must arrive without moving what is on screen.
  const asked = holdNext(page, /before=/);
  await app.conversation.evaluate((list) => list.scrollTo(0, 0));
  await expect(app.button("Loading…")).toBeVisible();
  const oldest = page.getByText("Note 4951.");
  const before = await oldest.boundingBox();
  await (await asked).continue();
  await expect(app.button("Load earlier")).toBeAttached();
  await eventually(async () => Math.abs(Number((await oldest.boundingBox())?.y) - Number(before?.y))).toBeLessThan(1.5);

  await page.waitForFunction(() => {
    document.querySelector("[aria-label=Conversation]")?.scrollTo(0, 0);
    return !document.querySelector(".earlier");
  });
  await expect(async () => {
    await app.conversation.evaluate((list) => list.scrollTo(0, 0));
    await expect(page.getByText("Note 1.", { exact: true })).toBeInViewport({ timeout: 500 });
  }).toPass();
  await app.conversation.evaluate((list) => list.scrollTo(0, list.scrollHeight / 2));
  await expect(page.getByText(/^Note 2[45]\d\d\.$/).first()).toBeAttached();
  await eventually(() => page.locator("article").count()).toBeLessThan(80);
  expect(await page.locator("*").count()).toBeLessThan(2500);
  await app.button("Go to the end").click();
  await expect(page.getByText("Note 5000.")).toBeInViewport();
});

test("HTML, script links and remote images stay text in messages, names and prompts", async ({
  app,
  page,
  machine,
}) => {
  const html = "<img src=/planted onerror=alert(1)>";
  const log = await ClaudeLog.start(machine, html);
  const inert = [
    html,
    "<script>alert(2)</script>",
    "[tap](javascript:alert(3))",
    "[tap](JaVaScRiPt&#58;alert(4))",
    "[tap](data:text/html,planted)",
    "[tap](/planted)",
    "![pixel](https://images.example/planted.png)",
  ];
  const requested: string[] = [];
  page.on("request", (request) => requested.push(request.url()));
  await machine.send(log.session, `run: touch '${html}'`);
  await machine.until(log.session, "waiting");
  log.append([["user", html], ...fromAgent([...inert, `\`\`\`html\n${html}\n\`\`\``])]);
  const live = page.locator("#app :is(img, script, iframe), .markdown a");

  await app.openDeck();
  await expect(app.row(html)).toContainText(`touch '${html}'`);
  await expect(live).toHaveCount(0);
  await app.openChat(log.session);
  await expect(app.answers).toContainText(inert);
  await expect(app.mine.last()).toHaveText(html);
  await expect(app.prompt).toContainText(html);
  await expect(page.getByRole("heading", { level: 1 })).toHaveText(html);
  await expect(app.answers.last().locator("[data-token~=tag]").first()).toBeAttached();
  await expect(live).toHaveCount(0);
  expect(requested.filter((url) => url.includes("planted"))).toEqual([]);
});
