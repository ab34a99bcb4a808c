// Holds the rules of docs/architecture.md.
import { readFileSync, readdirSync } from "node:fs";
import { dirname, join, sep } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";

const LAYERS = [
  ["base"],
  ["wasm"],
  ["kernels", "stats", "tables"],
  ["model"],
  ["radio", "learn"],
  ["links", "completion"],
  ["beam", "rach", "cran"],
  ["study", "presets"],
  ["capacity", "validation"],
  ["report"],
  ["node"],
  ["cli", "web", "index.ts"],
];
const layerOf = (folder) => LAYERS.findIndex((folders) => folders.includes(folder));

const files = readdirSync("src", { recursive: true })
  .filter((path) => path.endsWith(".ts"))
  .map((path) => {
    const code = readFileSync(join("src", path), "utf8").replace(/\/\*[^]*?\*\/|(?<=^|\s)\/\/.*/gm, "");
    const imports = [...code.matchAll(/(?:from |import ?\(?)"([^"]+)"/g)].map((match) => match[1]);
    return { path, folder: path.split(sep)[0], code, imports };
  });

/** The files outside `folders` of which `breaks` holds. */
const outside = (folders, breaks) =>
  files.filter((file) => !folders.includes(file.folder) && breaks(file)).map(({ path }) => path);
const importing = (pattern) => (file) => file.imports.some((name) => pattern.test(name));

test("a folder imports only from lower layers", () => {
  const upward = files.flatMap(({ path, folder, imports }) =>
    imports
      .filter((name) => name.startsWith("."))
      .map((name) => join(dirname(path), name).split(sep)[0])
      .filter((target) => target !== folder && (layerOf(target) >= layerOf(folder) || layerOf(folder) < 0))
      .map((target) => [path, target]),
  );
  assert.equal(upward, []);
});

test("the module, Node, tfjs and the page each have their one place", () => {
  assert.equal(outside(["wasm"], importing(/^#build\/wasm|^@assemblyscript/)), []);
  assert.equal(outside(["node", "cli"], importing(/^node:/)), []);
  assert.equal(outside(["learn"], importing(/^@tensorflow/)), []);
  assert.equal(
    outside(["web", "report"], ({ code }) => /\bdocument\.(create|query|body)/.test(code)),
    [],
  );
});

test("only assembly/core sees an address", () => {
  const address = /\busize\b|\b(load|store)<|\bv128\.(load|store)|\bmemory\.(fill|copy)|changetype<(?!Span<)/;
  const breaking = readdirSync("assembly", { recursive: true }).filter(
    (path) =>
      path.endsWith(".ts") &&
      !path.startsWith("core") &&
      address.test(readFileSync(join("assembly", path), "utf8")),
  );
  assert.equal(breaking, []);
});

test("no export but a documented raw one takes more than seven arguments", () => {
  const { exports } = new WebAssembly.Instance(
    new WebAssembly.Module(readFileSync("build/wasm/engine.wasm")),
    { env: { abort() {} } },
  );
  const manual = readFileSync("docs/kernels.md", "utf8").split("## The raw module")[1];
  assert.equal(
    Object.keys(exports).filter((name) => exports[name].length > 7 && !manual.includes(`\`${name}(`)),
    [],
  );
});

test("the kernels' module has every export that their bundle calls", () => {
  const [all, own] = ["wasm", "kernels"].map((folder) =>
    WebAssembly.Module.exports(new WebAssembly.Module(readFileSync(`build/${folder}/engine.wasm`))).map(
      ({ name }) => name,
    ),
  );
  const bundle = readFileSync("build/lib/kernels.js", "utf8");
  const called = all.filter((name) => new RegExp(`wasm\\d*\\.${name}\\(|call\\(\\s*"${name}"`).test(bundle));
  assert.ok(called.length > 20);
  assert.equal(
    called.filter((name) => !own.includes(name)),
    [],
  );
});

test("nothing on the way to a result uses arithmetic that differs between runtimes", () => {
  const unportable =
    /Math\.(a?(sin|cos|tan)h?|atan2|exp|expm1|log\w*|pow|hypot|cbrt|random)\b|(?<!\b2) \*\* /;
  // These replace Math.random with a seeded stream, for tfjs and for users' modules, and never draw from it.
  const seeding = [join("learn", "tfjs", "backend.ts"), join("study", "work", "modules.ts")];
  assert.equal(
    outside(["report", "node", "cli", "web"], ({ code }) => unportable.test(code)),
    seeding,
  );
});

test.run();
