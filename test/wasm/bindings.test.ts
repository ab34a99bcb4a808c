// Builds the example of docs/architecture.md into a module of its own, and runs and type-checks its TypeScript.
import { spawnSync } from "node:child_process";
import { cpSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { buildWasm } from "../../scripts/build-wasm.mjs";

const folder = "build/bindings-test";
const section = readFileSync("docs/architecture.md", "utf8").split("## Memory")[1];
const [declarations, use] = [...section.matchAll(/```ts\n([^]*?)```/g)].map(([, code]) => code);

const module = `
import { Span, allocate, mark, reserve, rewind } from "../../assembly/core";
export { reserveBytes as reserve, allocateBytes as allocate, mark, rewind } from "../../assembly/core/arena";
${declarations}
export function lastWeight(plan: Plan, format: Format): f32 {
  const pool = plan.pools[plan.poolCount - 1];
  return pool.format == format ? pool.weights[1] : 0;
}`;

const program = `
import { Engine } from "./engine.ts";
import { Format } from "./module.ts";
const engine = new Engine();
${use}
const first = engine.create("Pool", { format: Format.short, weights: engine.allocate(Float32Array, 2) });
const plan = engine.create("Plan", { pools: [first, { format: Format.long, weights: Float32Array.of(1, 2.5) }], poolCount: 2 });
const tally = engine.wasm.createTally(plan);
engine.set("Tally", tally, "longPools", -3);
export const found = {
  sent: [...sent],
  weight: engine.wasm.lastWeight(plan, Format.long),
  formats: engine.handles(engine.get("Plan", plan, "pools"), 2).map((pool) => engine.read("Pool", pool).format),
  longPools: engine.get("Tally", tally, "longPools"),
};
export const refused = [
  // @ts-expect-error
  () => engine.create("Plan", { pools: [] }),
  () => engine.create("Plan", { pools: [], poolCount: 1.5 }),
  () => engine.create("Plan", { pools: [], poolCount: 2 ** 31 }),
];
export const mistyped = () => [
  // @ts-expect-error
  engine.wasm.createTally(first),
  // @ts-expect-error
  engine.wasm.lastWeight(plan, 7),
  // @ts-expect-error
  engine.create("Plan", { pools: [tally], poolCount: 1 }),
  // @ts-expect-error
  engine.create("Pool", { format: Format.long, weights: new Int32Array(2) }),
  // @ts-expect-error
  engine.create("Tally", { longPools: 0, sent: new Float64Array(1) }),
  // @ts-expect-error
  engine.get("Tally", tally, "plan"),
  // @ts-expect-error
  engine.read("Pool", plan),
  // @ts-expect-error
  engine.copy(Int32Array, engine.get("Tally", tally, "sent"), 1),
];`;

test.before(async () => {
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder, { recursive: true });
  for (const name of ["binary.ts", "engine.ts", "module.ts", "structs.ts"])
    cpSync(`src/wasm/${name}`, `${folder}/${name}`);
  const files = {
    "package.json": JSON.stringify({ type: "module", imports: { "#build/*": "./*" } }),
    "tsconfig.json": JSON.stringify({
      extends: "../../tsconfig.json",
      compilerOptions: { rootDir: "." },
      include: ["program.ts"],
    }),
    "example.ts": module,
    "program.ts": program,
  };
  for (const [name, text] of Object.entries(files)) writeFileSync(`${folder}/${name}`, text);
  await buildWasm(`${folder}/example.ts`, "checked", `${folder}/wasm`);
});
test.after(() => rmSync(folder, { recursive: true }));

test("settings, lists and enums cross by name, and a value that a field cannot hold is refused", async () => {
  const { found, refused } = await import(resolve(folder, "program.ts"));
  assert.equal(found, { sent: [0], weight: 2.5, formats: [0, 1], longPools: -3 });
  for (const attempt of refused) assert.throws(attempt, /Plan.poolCount cannot hold/);
});

test("a wrong handle, span, enum or field is a type error", () => {
  const tsc = ["node_modules/typescript/bin/tsc", "--noEmit", "--project", folder];
  const { stdout, status } = spawnSync(process.execPath, tsc, { encoding: "utf8" });
  assert.is(status, 0, stdout);
});

test.run();
