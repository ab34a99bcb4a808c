// Installs the package outside the checkout, and uses it in every way that the docs promise.
import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { gzipSync } from "node:zlib";
import * as esbuild from "esbuild";
import { test } from "uvu";
import * as assert from "uvu/assert";
import * as vite from "vite";
import { assertAllClose } from "../support/assert.ts";
import { testNeeding } from "../support/needs.ts";

const root = mkdtempSync(join(tmpdir(), "rachlab-package-"));
const exec = (cwd, program, ...args) => execFileSync(program, args, { cwd, encoding: "utf8", stdio: "pipe" });

function projectWith(name, ...source) {
  const folder = join(root, name);
  mkdirSync(folder);
  writeFileSync(join(folder, "package.json"), '{ "private": true, "type": "module" }');
  exec(folder, "npm", "install", "--prefer-offline", "--no-audit", "--no-fund", ...source);
  return folder;
}

let project;
const file = (name, text) => (writeFileSync(join(project, name), text), join(project, name));
const node = (...args) => exec(project, process.execPath, ...args);

const IMPORT = 'import { arrayFactor } from "rachlab/kernels";';
const GAINS = "arrayFactor(Float32Array.of(0, 10, 90), { widthDeg: 30 }).join(' ')";
const assertGains = (printed) =>
  assertAllClose(printed.split(" ").map(Number), [1, 0.735353, 0.020408], 1e-5);

test.before(() => {
  exec(".", "npm", "pack", "--ignore-scripts", "--pack-destination", root);
  project = projectWith("packed", join(root, readdirSync(root)[0]));
});
test.after(() => rmSync(root, { recursive: true }));

test("the command works from the tarball, with workers, tfjs and a report", () => {
  const rachlab = (...args) => exec(project, "node_modules/.bin/rachlab", ...args);
  assert.match(rachlab("run", "beam-compare"), /static +6\.2/);
  rachlab(
    "run",
    "beam-ddqn",
    "--set",
    "schemes.ddqn.episodes=8",
    "--set",
    "replications=20",
    "--workers",
    "2",
    "--out",
    "out",
  );
  assert.match(readFileSync(join(project, "out/report.html"), "utf8"), "Training loss");
});

const otherNodes = process.env.RACHLAB_TEST_NODES?.split(delimiter);
const testOnOtherNodes = testNeeding("other releases of Node, in RACHLAB_TEST_NODES", otherNodes);

testOnOtherNodes("the packed command gives the same bytes on releases of Node that did not build it", () => {
  const others = otherNodes.filter((other) => exec(".", other, "--version").trim() !== process.version);
  assert.ok(others.length > 0);
  const command = ["node_modules/.bin/rachlab", "run", "beam-compare", "--json", "--workers", "2"];
  const expected = node(...command);
  for (const [i, other] of others.entries())
    assert.ok(exec(project, other, ...command, "--out", `node-${i}`) === expected, other);
});

test("the command works from a git URL", () => {
  const folder = projectWith("cloned", "--allow-git=root", `git+${pathToFileURL(resolve(".")).href}`);
  assert.match(exec(folder, "node_modules/.bin/rachlab", "run", "beam-compare"), /static +6\.2/);
});

test("the API and its workers give the same rows, and its types check", () => {
  const code = `import { presets, run } from "rachlab"; import { runStudy } from "rachlab/node"; ${IMPORT}
    const [here, there] = [await run(presets["beam-compare"]), await runStudy("beam-compare", { workers: 2 })];
    console.log(JSON.stringify(here.rows) === JSON.stringify(there.rows), here.rows.length > 1 && ${GAINS} !== "");`;
  assert.is(node(file("api.js", code)), "true true\n");
  const misuse = "\n// @ts-expect-error\narrayFactor([1], here.rows[0].scheme);";
  node(
    resolve("node_modules/typescript/bin/tsc"),
    "--noEmit",
    "--strict",
    "--skipLibCheck",
    "--module",
    "nodenext",
    "--target",
    "es2022",
    file("api.ts", code + misuse),
  );
});

test("kernels work by import, by require, in a worker and as the raw module", () => {
  assertGains(node(file("import.js", `${IMPORT} console.log(${GAINS});`)));
  assertGains(
    node(file("require.cjs", `const { arrayFactor } = require("rachlab/kernels"); console.log(${GAINS});`)),
  );
  assertGains(
    node(file("worker.js", 'import { Worker } from "node:worker_threads"; new Worker("./import.js");')),
  );
  assertGains(node("node_modules/rachlab/examples/raw-module.mjs"));
});

test("an esbuild bundle of all kernels works, is under 25 kB gzipped and holds no other package", async () => {
  const entry = file("all.js", `export * from "rachlab/kernels"; ${IMPORT} console.log(${GAINS});`);
  const outfile = join(project, "esbuild.js");
  const { metafile } = await esbuild.build({
    entryPoints: [entry],
    outfile,
    bundle: true,
    minify: true,
    format: "esm",
    metafile: true,
  });
  assertGains(node(outfile));
  assert.is(Object.keys(metafile.inputs).length, 2);
  const bytes = gzipSync(readFileSync(outfile)).length;
  assert.ok(bytes < 25_000, `${bytes} bytes`);
});

test("a Vite bundle of the kernels works", async () => {
  const lib = {
    entry: file("entry.js", `${IMPORT} console.log(${GAINS});`),
    formats: ["es"],
    fileName: "vite",
  };
  await vite.build({ root: project, configFile: false, logLevel: "error", build: { lib } });
  assertGains(node("dist/vite.js"));
});

test("the whole API bundles for a browser", async () => {
  const entry = file(
    "page.js",
    'import { run } from "rachlab"; console.log((await run({ model: "beam", replications: 2 })).format);',
  );
  await esbuild.build({
    entryPoints: [entry],
    outdir: join(project, "page"),
    bundle: true,
    splitting: true,
    format: "esm",
    logLevel: "silent",
  });
  assert.is(node("page/page.js"), "1\n");
});

test.run();
