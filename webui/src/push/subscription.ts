import { request } from "../api/client";
import type { PushKey, PushKeys, PushSubscription as Subscription } from "../api/types";
import { isApple, isTouch } from "../app/device";
import { pushDetails, wantsPush } from "../app/preferences";

const workerPatienceMs = 30_000;
const blocked = "Notifications are blocked for this site. Allow them in the browser's settings, then come back.";

/** In an iOS tab these don't exist, and touching Notification throws. */
const isSupported = () => "serviceWorker" in navigator && "PushManager" in window && "Notification" in window;

/** Says why this browser can't be notified, or nothing if it can. */
export function pushObstacle(): string {
  if (isSupported()) return Notification.permission === "denied" ? blocked : "";
  if (isApple && isTouch.value) {
    return "To get notifications here, tap Share, then Add to Home Screen, and open Agent Deck from its icon.";
  }
  return "This browser can't receive notifications.";
}

export const registerWorker = () => navigator.serviceWorker.register("/sw.js");

async function pushManager(): Promise<PushManager> {
  await registerWorker();
  const gaveUp = new Promise<null>((resolve) => setTimeout(resolve, workerPatienceMs, null));
  const registration = await Promise.race([navigator.serviceWorker.ready, gaveUp]);
  if (!registration) throw new Error("The app could not finish installing. Check the connection and try again.");
  return registration.pushManager;
}

const decode = (base64url: string) =>
  Uint8Array.from(atob(base64url.replaceAll("-", "+").replaceAll("_", "/")), (char) => char.charCodeAt(0));

async function subscribe(details: boolean) {
  const [manager, { key }] = await Promise.all([pushManager(), request<PushKey>("GET", "/push/key")]);
  const applicationServerKey = decode(key);
  // A daemon that lost its database has a new key, which the old subscription would refuse.
  const old = await manager.getSubscription();
  const oldKey = old?.options.applicationServerKey;
  if (oldKey && new Uint8Array(oldKey).join() !== applicationServerKey.join()) await old.unsubscribe();

  const subscription = await manager.subscribe({ userVisibleOnly: true, applicationServerKey });
  const { endpoint, keys } = subscription.toJSON() as unknown as { endpoint: string; keys: PushKeys };
  await request<void, Subscription>("PUT", "/push/subscription", { endpoint, keys, details });
}

/** Call it straight from a tap: iOS asks for permission only then. */
export async function enablePush(): Promise<void> {
  if ((await Notification.requestPermission()) !== "granted") throw new Error("Notifications were not allowed.");
  await subscribe(pushDetails.peek());
  wantsPush.set(true);
}

export async function setPushDetails(details: boolean): Promise<void> {
  await subscribe(details);
  pushDetails.set(details);
}

export async function disablePush(): Promise<void> {
  if (!wantsPush.peek() || !isSupported()) return;
  const subscription = await (await pushManager()).getSubscription();
  if (subscription) {
    await request<void, Subscription>("DELETE", "/push/subscription", { endpoint: subscription.endpoint });
    await subscription.unsubscribe();
  }
  wantsPush.set(false);
}

/** iOS never says when it has replaced a subscription, so each launch sends the present one. */
export async function renewPush(): Promise<void> {
  if (!wantsPush.peek() || !isSupported()) return;
  if (Notification.permission === "granted") await subscribe(pushDetails.peek());
  else wantsPush.set(null);
}
