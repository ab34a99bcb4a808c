#!/usr/bin/env node
// Starts the command from V8's compiled form of it, which the build saves: compiling is a third of a small run.
// V8 checks that form, and compiles as usual if another version of Node made it.
import { readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { fileURLToPath } from "node:url";
import { Script } from "node:vm";

const [filename, compiled] = ["main.js", "main.v8"].map((name) =>
  fileURLToPath(new URL(name, import.meta.url)),
);
const saving = process.env.RACHLAB_SAVE_COMPILED === "1";

const script = new Script(readFileSync(filename, "utf8"), {
  filename,
  cachedData: saving ? undefined : readFileSync(compiled),
});
// Saved at the end, it holds every function that the run used.
if (saving) process.on("exit", () => writeFileSync(compiled, script.createCachedData()));
script.runInThisContext()(createRequire(filename), filename, (name: string) => import(name));
