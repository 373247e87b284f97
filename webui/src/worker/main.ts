// The service worker. It keeps the app's own files and shows pushes. The API never passes through it.
import { asset, dropOldBuilds, page, storeBuild } from "./cache";
import { openNotified, showPush } from "./notifications";

declare const self: ServiceWorkerGlobalScope;
declare const BUILD: string;

async function takeOver() {
  await dropOldBuilds();
  await self.clients.claim();
  for (const client of await self.clients.matchAll()) client.postMessage({ build: BUILD });
}

self.addEventListener("install", (event) => event.waitUntil(storeBuild().then(() => self.skipWaiting())));
self.addEventListener("activate", (event) => event.waitUntil(takeOver()));
self.addEventListener("push", (event) => event.waitUntil(showPush(event.data)));
self.addEventListener("notificationclick", (event) => event.waitUntil(openNotified(event.notification)));

self.addEventListener("fetch", (event) => {
  const { request } = event;
  const { origin, pathname } = new URL(request.url);
  if (request.method !== "GET" || origin !== self.location.origin || pathname.startsWith("/api/")) return;
  if (pathname.startsWith("/assets/") || pathname === "/icon.svg") event.respondWith(asset(pathname));
  else if (request.mode === "navigate" && !pathname.includes(".")) event.respondWith(page(request));
});
