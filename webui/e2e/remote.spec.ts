import type { WebSocket } from "@playwright/test";
import { desktop } from "./support/devices";
import { codeFor, expect, password } from "./support/fixtures";
import { inspect } from "./support/inspect";
import { eventually } from "./support/machine";
import {
  addAuthenticator,
  restartAsService,
  restartWith,
  statusOf,
  steerDevtunnel,
  test,
  turnTunnelOn,
  untilTunnel,
} from "./support/remote";

test.describe("from a new machine", () => {
  test.use({ ...desktop, loggedIn: false });

  test("setup, the tunnel, a remote login, chat, terminal and a passkey", async ({ app, page, machine, away }) => {
    await turnTunnelOn(machine);
    await untilTunnel(machine, "needs_setup");
    await page.goto(await machine.link());
    await page.getByLabel("Password").fill(password);
    const secret = (await page.getByTestId("secret").innerText()).replaceAll(" ", "");
    await page.getByLabel("Code from the app").fill(codeFor(secret));
    await app.button("Finish setup").click();
    const recoveryCodes = page.getByRole("list", { name: "Recovery codes" }).getByRole("listitem");
    const recoveryCode = await recoveryCodes.first().innerText();
    await app.button("I have saved them").click();
    const starting = machine.start("claude", "token refresh");

    await app.button("Open the deck on your phone").click();
    await expect(app.sheet.getByRole("img", { name: "QR code of the public address" })).toBeVisible();
    const address = await app.sheet.getByText(/^https:/).innerText();
    await inspect(page, "desktop-address");

    const phone = away.page;
    await phone.goto(JSON.parse(await machine.cli("pair", "--json")).url);
    await away.button("Continue").click();
    await expect(phone.getByText("This device is paired.")).toBeVisible();
    await expect(phone).toHaveURL(address);
    await away.logIn(password, recoveryCode);
    await away.button("Add a passkey").click();
    await expect(phone.getByText("Passkey added.")).toBeVisible();

    const session = await starting;
    await away.link(/token refresh/).click();
    await away.send("hello from afar");
    await expect(away.answers).toHaveText(["You said: hello from afar"]);
    await machine.until(session, "idle");
    await away.button("Terminal").click();
    await away.enter("and the terminal");
    await expect(away.terminal).toContainText("You said: and the terminal");

    const place = phone.url();
    await page.goto("/settings");
    await app.button(/^End the login of/).scrollIntoViewIfNeeded();
    await inspect(page, "desktop-settings");
    await app.button(/^End the login of/).click();
    await app.button("End login").click();
    await away.button("Log in with a passkey").waitFor();
    await inspect(phone, "phone-passkey-login");
    await away.button("Log in with a passkey").click();
    await expect(away.terminal).toContainText("You said: and the terminal");
    await expect(phone).toHaveURL(place);

    await phone.goto(`${address}/pair#spent`);
    await expect(phone.getByRole("alert")).toContainText("expired");
    await inspect(phone, "phone-pair-refused");
    await away.button("Continue without pairing").click();
    await expect(away.row("token refresh")).toBeVisible();
  });
});

test("the deck offers a tunnel that never worked once, and reports one that broke", async ({ app, page, machine }) => {
  await steerDevtunnel(machine, { login: "out", loginHangs: true });
  await turnTunnelOn(machine);
  await app.openDeck();
  await app.button(/^Set up access from your phone/).click();
  await expect(app.sheet).toContainText("devtunnel user login -g");
  await app.button("Close").click();
  await inspect(page, "phone-tunnel-offer");
  await app.button("Hide this").click();
  await expect(app.button(/^Set up access/)).toHaveCount(0);
  await expect(page.getByRole("alert")).toHaveCount(0);

  await steerDevtunnel(machine, { login: "" });
  await turnTunnelOn(machine);
  await untilTunnel(machine, "up");
  await steerDevtunnel(machine, { fault: "another-host" });
  await expect(page.getByRole("alert")).toContainText(/Remote access is down.*Another host/);
  await inspect(page, "phone-tunnel-down");
  await steerDevtunnel(machine, { otherHost: false, tunnels: [] });
  await app.button("Try again").click();
  await app.button("The deck has a new public address").click();
  await expect(app.sheet).toContainText(await untilTunnel(machine, "up"));
  await inspect(page, "phone-new-address");
});

test("every factor is replaced from the settings, after logging in afresh", async ({ app, page, machine, owner }) => {
  const next = "another made-up phrase";
  const logInByLink = async () => {
    await page.goto(await machine.link());
    await app.link("Settings").click();
  };
  const sockets: WebSocket[] = [];
  page.on("websocket", (socket) => sockets.push(socket));
  await addAuthenticator(page);
  await logInByLink();
  await app.button(/^Manage how you log in/).click();
  await inspect(page, "phone-fresh-login");
  await app.logIn(password, owner.recoveryCodes[0] ?? "");
  await app.button(/^Add a passkey/).click();
  await page.getByLabel("Name").fill("Work laptop");
  await app.button("Add").click();
  await app.button("Remove Work laptop").waitFor();
  await app.button("Log out").scrollIntoViewIfNeeded();
  await inspect(page, "phone-security");

  // The daemon's five minutes can't be hurried, so this one refusal is given in its place.
  const stale = { status: 403, json: { code: "fresh_login_required", message: "Log in again." } };
  await page.route("**/account/password", (route) => route.fulfill(stale), { times: 1 });
  await app.button("Change the password").click();
  await page.getByLabel("Current password").fill(password);
  await page.getByLabel("New password").fill(next);
  await app.button("Change password").click();
  // The old login's socket closes before the new key arrives, as it can on a slow link.
  await page.route("**/auth/passkey", async (route) => {
    const response = await route.fetch();
    await eventually(() => sockets.at(-1)?.isClosed()).toBe(true);
    await route.fulfill({ response });
  });
  await app.button("Log in with a passkey", app.sheet).click();
  await expect(page.getByText("The password was changed.")).toBeVisible();

  await app.button("Replace the authenticator").click();
  const secret = (await page.getByTestId("secret").innerText()).replaceAll(" ", "");
  await inspect(page, "phone-authenticator");
  await page.getByLabel("Code from the app").fill(codeFor(secret));
  await app.button("Replace").click();
  await expect(page.getByText("The authenticator was replaced.")).toBeVisible();

  await app.button("New recovery codes 9 left").click();
  await app.button("Make new codes").click();
  const code = await page.getByRole("list", { name: "Recovery codes" }).getByRole("listitem").first().innerText();
  await app.button("I have saved them").click();
  await app.button("Remove Work laptop").click();
  await app.button("Remove").click();
  await expect(app.button("Remove Work laptop")).toHaveCount(0);

  await logInByLink();
  await app.button(/^Manage how you log in/).click();
  await expect(app.button("Log in with a passkey")).toHaveCount(0);
  await app.logIn(next, code);
  await expect(app.button("New recovery codes 9 left")).toBeVisible();
});

test("an expired login costs one tap, and returns to the same page", async ({ app, page, machine }) => {
  await addAuthenticator(page);
  await page.goto("/settings");
  await app.button(/^Add a passkey/).click();
  await app.button("Add").click();
  await app.button(/^Remove /).waitFor();
  await page.goto("/new");
  await restartWith(machine, { AGENT_DECK_LOGIN_MAX: "1ms" });
  await app.button("Log in with a passkey").waitFor();
  await restartWith(machine, { AGENT_DECK_LOGIN_MAX: "1h" });
  await app.button("Log in with a passkey").click();
  await expect(page.getByLabel("First prompt")).toBeVisible();
});

test("the settings restart the service, and the agent goes on", async ({ app, page, machine }) => {
  const session = await machine.start("shell");
  await restartAsService(machine);
  const { pid } = await statusOf(machine);
  await page.goto("/settings");
  await app.button("Restart Agent Deck").click();
  await app.button("Restart").click();
  const isAlive = () => Promise.resolve().then(() => process.kill(pid, 0));
  await eventually(() => isAlive().catch(() => false)).toBe(false);
  await machine.startDaemon();
  await expect(page.getByText("Agent Deck has restarted.")).toBeVisible();
  expect(await machine.sessions()).toMatchObject([{ pid: session.pid, state: "idle" }]);
});

test("a link chooses no server, and starts and sends nothing", async ({ app, page, machine }) => {
  const session = await machine.start("shell");
  const requests: string[] = [];
  page.on("request", (request) => requests.push(`${request.method()} ${request.url()}`));
  page.on("websocket", (socket) => requests.push(`GET ${socket.url().replace(/^ws/, "http")}`));
  const servers = ["server", "host", "url", "gatewayUrl", "api", "ws", "next"].map((name) => `${name}=//other.test`);
  const inputs = ["text", "prompt", "message", "send", "input"].map((name) => `${name}=touch%20linked%0A`);
  const bait = [...servers, ...inputs, "agent=shell"].join("&");

  await page.goto(`/new?${bait}#${bait}`);
  await expect(page.getByLabel("First prompt")).toHaveValue("");
  await page.goto(`/s/${session.id}/terminal?${bait}#${bait}`);
  await expect(app.terminal).toContainText(/[$#]/);
  expect(requests.filter((line) => !line.startsWith(`GET ${machine.at.url}/`))).toEqual([]);
  await app.enter("echo typed-$((6*7))");
  await expect(app.terminal).toContainText("typed-42");
  expect(await machine.screen(session)).not.toContain("linked");
  expect(await machine.sessions()).toHaveLength(1);
});
