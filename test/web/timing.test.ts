// The Benchmark view's timing, on a clock as coarse as a browser's.
import { test } from "uvu";
import * as assert from "uvu/assert";

test("a stall in the first sample does not make a quick kernel take no time", async () => {
  const { hrtime } = process;
  process.hrtime = Object.assign(() => [Math.floor(Date.now() / 1000), (Date.now() % 1000) * 1e6], hrtime);
  const { time } = await import("../../bench/timing.ts");
  time(Math.random, 0.01);

  const budgetS = 0.1;
  const warmUntil = performance.now() + 300 * budgetS + 1;
  let calls = 0;
  function work() {
    if (performance.now() < warmUntil || ++calls !== 500) return;
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 20);
  }
  const { seconds, error } = time(work, budgetS);
  process.hrtime = hrtime;
  assert.ok(seconds > 0 && Number.isFinite(error), `${seconds} ± ${error}`);
});

test.run();
