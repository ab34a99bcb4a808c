// Builds the command, its worker and its cluster task into build/cli. Start-up decides their shape: each is one
// CommonJS file, which Node loads 30 ms sooner than a tree of ES modules. What a small run needs is inside it.
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { build } from "esbuild";
import { writeNotices } from "./notices.mjs";

export async function buildCli(dependencies) {
  const { metafile } = await build({
    entryPoints: {
      rachlab: "src/cli/launch.ts",
      main: "src/cli/main.ts",
      worker: "src/node/worker.ts",
      task: "src/node/slurm/task.ts",
    },
    bundle: true,
    format: "cjs",
    platform: "node",
    target: "es2022",
    mainFields: ["module", "main"],
    // Plot comes only as ES modules, which Node cannot `require` before 20.19 and 22.12.
    external: dependencies.filter(
      (name) => !/^(zod|yaml|commander|@assemblyscript|@observablehq)/.test(name),
    ),
    define: { "import.meta.url": "$url" },
    banner: { js: '"use strict"; const $url = require("node:url").pathToFileURL(__filename).href;' },
    minify: true,
    metafile: true,
    outdir: "build/cli",
    logLevel: "warning",
  });
  writeNotices("build/cli", metafile);
  writeFileSync("build/cli/package.json", '{ "type": "commonjs", "imports": { "#build/cli/*": "./*" } }\n');

  // src/cli/launch.ts runs main.js as a plain script. That has no `require` or `import()`, so is handed both.
  const main = readFileSync("build/cli/main.js", "utf8").replace(/\bimport\(/g, "$$import(");
  writeFileSync("build/cli/main.js", `(function (require, __filename, $import) {${main}\n})`);
  const smallRun = ["build/cli/rachlab.js", "run", "beam-compare", "--set", "replications=2"];
  execFileSync(process.execPath, smallRun, { env: { ...process.env, RACHLAB_SAVE_COMPILED: "1" } });
}
