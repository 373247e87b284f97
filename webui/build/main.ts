// Builds the app into dist. Run it from webui with `npm run build`.
import { createHash } from "node:crypto";
import { mkdir, readdir, rm, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { brotliCompressSync, gzipSync } from "node:zlib";
import { bundleApp, bundleWorker, type Files } from "./bundle";
import { icons } from "./icons";
import { licences } from "./licences";
import { manifest, page } from "./page";

const dist = "dist";

function fingerprint(files: Files): string {
  const hash = createHash("sha256");
  for (const [name, body] of files) hash.update(name).update(body);
  return hash.digest("hex").slice(0, 16);
}

function withCompressedCopies(files: Files): Files {
  const all = new Map(files);
  for (const [name, body] of files) {
    if (name.endsWith(".png")) continue;
    all.set(`${name}.gz`, gzipSync(body, { level: 9 }));
    all.set(`${name}.br`, brotliCompressSync(body));
  }
  return all;
}

async function replaceDist(files: Files): Promise<void> {
  for (const [name, body] of files) {
    await mkdir(dirname(join(dist, name)), { recursive: true });
    await writeFile(join(dist, name), body);
  }
  for (const name of await readdir(dist, { recursive: true })) {
    if (!files.has(name) && name !== ".keep" && name !== "assets") await rm(join(dist, name), { recursive: true });
  }
}

const app = await bundleApp();
const files: Files = new Map([...app.files, ...icons()]);
files.set("manifest.webmanifest", manifest());
files.set("licences.txt", await licences(app.packages));
const build = fingerprint(new Map([...files, ["page", page(app, "")]]));
files.set("index.html", page(app, build));
files.set("sw.js", await bundleWorker(build, app.offline));
await replaceDist(withCompressedCopies(files));
