import type { Push } from "../api/types";

declare const self: ServiceWorkerGlobalScope;

function read(data: PushMessageData | null): Partial<Push> {
  try {
    return data?.json() ?? {};
  } catch {
    return {};
  }
}

/** Shows something for every push, even a damaged one: Safari withdraws the permission otherwise. */
export async function showPush(data: PushMessageData | null): Promise<void> {
  const { title = "Agent Deck", body, tag, path, badge } = read(data);
  const options = { body, tag, renotify: Boolean(tag), data: path, icon: "/icon-192.png", badge: "/badge.png" };
  await self.registration.showNotification(title, options);
  // Refused wherever the app isn't installed.
  if (badge !== undefined) await self.navigator.setAppBadge?.(badge).catch(() => {});
}

export async function openNotified(notification: Notification): Promise<void> {
  notification.close();
  const { origin, pathname } = new URL(notification.data ?? "/", self.location.origin);
  const path = origin === self.location.origin ? pathname : "/";
  const [client] = await self.clients.matchAll({ type: "window", includeUncontrolled: true });
  client?.postMessage({ open: path });
  await (client ? client.focus() : self.clients.openWindow(path));
}
