import { readFileSync } from "node:fs";
import { test } from "uvu";
import * as assert from "uvu/assert";
import * as lodash from "../../bench/lodash.ts";
import { time, timeAsync } from "../../bench/timing.ts";

test("benchmark.js is given each lodash function that it calls", () => {
  const calls = readFileSync("node_modules/benchmark/benchmark.js", "utf8").match(/(?<=\b_\.)\w+/g);
  assert.equal(
    calls.filter((name) => !(name in lodash)),
    [],
  );
});

test("with those alone, it times work", async () => {
  assert.ok(time(Math.random, 0.01).seconds > 0);
  assert.ok((await timeAsync(async () => Math.random(), 0.01)).seconds > 0);
});

test.run();
