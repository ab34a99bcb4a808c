// Builds the playground into build/web: a static folder that works from any path of any host.
import { createHash } from "node:crypto";
import { copyFileSync, readFileSync, writeFileSync } from "node:fs";
import { basename, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { writeNotices } from "./notices.mjs";

const TFJS_BINARY = "tfjs-backend-wasm-simd.wasm";

const engineAsFile = {
  name: "engine as a file",
  setup(bundler) {
    bundler.onResolve({ filter: /^\.\/binary\.ts$/ }, ({ resolveDir }) =>
      resolveDir === resolve("src/wasm") ? { path: resolve("src/web/work/binary.ts") } : undefined,
    );
  },
};

export async function buildWeb() {
  // Named after its contents, as chunks are, so that no cache pairs it with another release's code.
  const engine = readFileSync("build/wasm/engine.wasm");
  const engineFile = `engine-${createHash("sha256").update(engine).digest("hex").slice(0, 8).toUpperCase()}.wasm`;

  // One build for the page and its workers, so that they share chunks and the engine is fetched once.
  const { metafile } = await build({
    entryPoints: {
      main: "src/web/main.ts",
      style: "src/web/style/index.css",
      tasks: "src/web/work/tasks.ts",
      jobs: "src/web/work/jobs.ts",
      benchmark: "bench/browser.ts",
    },
    outdir: "build/web",
    bundle: true,
    splitting: true,
    minify: true,
    format: "esm",
    target: "es2022",
    // Libraries ask for these under Node only.
    external: ["os", "child_process", "worker_threads", "fs", "path", "perf_hooks"],
    // Its sources are smaller than its browser build, which is translated to ES5.
    alias: { workerpool: "workerpool/src/index.js" },
    // benchmark.js looks for `window` or `global`, and a worker has neither.
    define: { global: "globalThis", ENGINE_FILE: JSON.stringify(engineFile) },
    plugins: [engineAsFile],
    metafile: true,
    logLevel: "warning",
  });

  // Without these, the browser would learn of each chunk only from the one before.
  const preloads = metafile.outputs["build/web/main.js"].imports
    .filter(({ kind }) => kind === "import-statement")
    .map(({ path }) => `<link rel="modulepreload" href="${basename(path)}" />`);
  preloads.push(`<link rel="preload" as="fetch" crossorigin href="${engineFile}" />`);
  writeFileSync(`build/web/${engineFile}`, engine);
  const page = readFileSync("src/web/index.html", "utf8");
  writeFileSync("build/web/index.html", page.replace("<!-- preloads -->", preloads.join("\n    ")));
  writeNotices("build/web", metafile);
  copyFileSync("src/web/icon.svg", "build/web/icon.svg");
  const binary = import.meta.resolve(`@tensorflow/tfjs-backend-wasm/dist/${TFJS_BINARY}`);
  copyFileSync(fileURLToPath(binary), `build/web/${TFJS_BINARY}`);
}
