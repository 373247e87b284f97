// Both are filled in by the build.
declare const BUILD: string;
declare const OFFLINE_FILES: string[];

const prefix = "agentdeck-";
const cacheName = prefix + BUILD;

const download = (path: string) => fetch(path, { headers: { "X-Tunnel-Skip-AntiPhishing-Page": "true" } });

/** A relay or a captive portal answers 200 with a page of its own. */
const isAsset = (reply: Response) => reply.ok && !reply.headers.get("Content-Type")?.startsWith("text/html");

/** Stores a whole build or fails, which leaves the previous build in charge. */
export async function storeBuild(): Promise<void> {
  const shell = await download("/");
  if (!(await shell.clone().text()).includes(`content="${BUILD}"`)) throw new Error("/ is not this build's page");
  const cache = await caches.open(cacheName);
  await Promise.all(
    [...OFFLINE_FILES, "/icon.svg"].map(async (path) => {
      // An asset's name changes with its content, so the previous build's copy will do.
      const reply = (path.startsWith("/assets/") && (await caches.match(path))) || (await download(path));
      if (!isAsset(reply)) throw new Error(`${path} did not load`);
      await cache.put(path, reply);
    }),
  );
  await cache.put("/", shell);
}

export async function dropOldBuilds(): Promise<void> {
  const old = (await caches.keys()).filter((name) => name.startsWith(prefix) && name !== cacheName);
  await Promise.all(old.map((name) => caches.delete(name)));
}

export async function asset(path: string): Promise<Response> {
  const kept = await caches.match(path, { cacheName });
  if (kept) return kept;
  const reply = await download(path);
  // A full disk must not stop the app from loading.
  if (isAsset(reply)) void (await caches.open(cacheName)).put(path, reply.clone()).catch(console.warn);
  return reply;
}

/** The kept page comes first, so that the app opens at once on any link. A query, as in ?fresh, asks the network. */
export async function page(request: Request): Promise<Response> {
  const kept = await caches.match("/", { cacheName });
  if (!kept) return fetch(request);
  return new URL(request.url).search ? fetch(request).catch(() => kept) : kept;
}
