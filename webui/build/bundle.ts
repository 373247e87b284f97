import { join, relative } from "node:path";
import { type BuildOptions, build, type Metafile, type Plugin } from "esbuild";

export type Files = Map<string, string | Uint8Array>;

export interface App {
  files: Files;
  script: string;
  styles: string;
  /** The script and all that it imports at once. */
  preload: string[];
  /** What the service worker fetches ahead of need. */
  offline: string[];
  /** The npm packages that have code in the bundle. */
  packages: string[];
}

const script = "src/main.tsx";
const styles = "src/styles.css";
/** Large, and of no use without a connection, so they are cached only once they have been used. */
const fetchedOnDemand = ["lazy:src/terminal/TerminalView", "lazy:src/chat/highlight"];

const shared = {
  bundle: true,
  minify: true,
  write: false,
  target: ["safari16.4", "chrome111", "firefox121"],
  legalComments: "none",
  logLevel: "warning",
} satisfies BuildOptions;

/**
 * esbuild makes a chunk for each set of entry points that share code, which would cut the first load into twenty
 * requests. If every lazy part also imports the script, all that the script needs stays in one chunk.
 */
const oneFirstChunk: Plugin = {
  name: "one-first-chunk",
  setup(bundler) {
    bundler.onResolve({ filter: /^\./ }, ({ kind, resolveDir, path }) =>
      kind === "dynamic-import" ? { namespace: "lazy", path: relative(".", join(resolveDir, path)) } : null,
    );
    bundler.onLoad({ filter: /./, namespace: "lazy" }, ({ path }) => ({
      contents: `import "./${script}"; export * from "./${path}";`,
      resolveDir: ".",
    }));
  },
};

function withImports(outputs: Metafile["outputs"], names: string[]): string[] {
  const found = new Set(names);
  for (const name of found) {
    for (const { path, kind } of outputs[name]?.imports ?? []) if (kind === "import-statement") found.add(path);
  }
  return [...found];
}

const urlOf = (output: string) => `/${relative("dist", output)}`;

export async function bundleApp(): Promise<App> {
  const { metafile, outputFiles } = await build({
    ...shared,
    entryPoints: [script, styles],
    format: "esm",
    splitting: true,
    outdir: "dist/assets",
    entryNames: "[name]-[hash]",
    metafile: true,
    plugins: [oneFirstChunk],
  });
  const { inputs, outputs } = metafile;
  const outputOf = (source: string) => {
    const name = Object.keys(outputs).find((output) => outputs[output]?.entryPoint === source);
    if (!name) throw new Error(`${source} is not an entry point of the bundle`);
    return name;
  };
  const onDemand = fetchedOnDemand.map(outputOf);
  const ahead = Object.keys(outputs).filter((name) => outputs[name]?.entryPoint && !onDemand.includes(name));
  const packages = Object.keys(inputs).flatMap((name) => /node_modules\/((?:@[^/]+\/)?[^/]+)/.exec(name)?.[1] ?? []);
  return {
    files: new Map(outputFiles.map((file) => [relative("dist", file.path), file.contents])),
    script: urlOf(outputOf(script)),
    styles: urlOf(outputOf(styles)),
    preload: withImports(outputs, [outputOf(script)]).map(urlOf),
    offline: withImports(outputs, ahead).map(urlOf),
    packages: [...new Set(packages)].sort(),
  };
}

export async function bundleWorker(buildId: string, offline: string[]): Promise<string> {
  const { outputFiles } = await build({
    ...shared,
    entryPoints: ["src/worker/main.ts"],
    define: { BUILD: JSON.stringify(buildId), OFFLINE_FILES: JSON.stringify(offline) },
  });
  return outputFiles.map((file) => file.text).join("");
}
