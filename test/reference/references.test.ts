// The references are held to theory too, and the scripts that use them must keep working.
import { spawnSync } from "node:child_process";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { findConstant } from "../../scripts/fit/constants.ts";
import { FITS } from "../../scripts/fit/fits.ts";
import { withChange } from "../../src/study/scenario/edit.ts";
import { Study } from "../../src/study/study.ts";
import { assertClose } from "../support/assert.ts";
import { controlReference } from "./control.ts";
import { nbiotReference } from "./nbiot.ts";
import { rachReference } from "./rach.ts";

test("with one transmission, those connect who are alone on a preamble and detected", () => {
  // Four standard errors of a share of 20,000 devices are at most 0.014.
  const once = { devices: 10, periodMs: 0, preambles: 12, maxTx: 1, runs: 2000 };
  const alone = (1 - 1 / 12) ** 9;
  assertClose(rachReference(once).successProbability, alone * (1 - 1 / Math.E), 0.014);
  assertClose(controlReference(once).successProbability, alone * (1 - 1 / Math.E), 0.014);
  const oneLevel = { shares: [1, 0, 0], certain: true, free: true, set: { maxTx: 1 } };
  assertClose(nbiotReference({ ...oneLevel, devices: 10, periodS: 0, runs: 2000 }).success, alone, 0.02);
});

test("every fit names keys and constants that exist, and tries the constant's own value", () => {
  for (const { scenario, keys = {}, constants = {} } of Object.values(FITS)) {
    new Study(scenario).survey();
    for (const [path, [value]] of Object.entries(keys))
      new Study(withChange(scenario, path, value)).scenarioAt(0);
    for (const [name, values] of Object.entries(constants))
      assert.ok(values.includes(findConstant(name).value), name);
  }
});

test("the benchmark lists its cases, and refuses a name that none has before it runs any", () => {
  const bench = (...args) =>
    spawnSync(process.execPath, ["--import", "tsx", "bench/main.ts", ...args], { encoding: "utf8" });
  assert.match(bench("--list", "headline").stdout, /beam episodes\n.*cran gains.*\n.*ddqn fused/);
  const { status, stdout, stderr } = bench("rach", "gemn");
  assert.equal([status, stdout], [1, ""]);
  assert.match(stderr, 'no benchmark has "gemn" in its name. Did you mean "gemm"?');
});

test.run();
