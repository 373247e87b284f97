import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";

/** Gathers the notices that minifying strips, which the libraries' licences require beside their code. */
export async function licences(packages: string[]): Promise<string> {
  const notices = packages.map(async (name) => {
    const folder = join("node_modules", name);
    const file = (await readdir(folder)).find((entry) => /^licen[cs]e/i.test(entry));
    if (!file) throw new Error(`${name} has no licence file`);
    return `${name}\n\n${await readFile(join(folder, file), "utf8")}`;
  });
  return (await Promise.all(notices)).join(`\n${"-".repeat(80)}\n`);
}
