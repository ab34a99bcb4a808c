import { test } from "uvu";
import * as assert from "uvu/assert";
import paper from "../../src/validation/beam-reference.json" with { type: "json" };
import { assertEstimate } from "../support/assert.ts";
import { BOTH, delayOf, excessOverStatic, rowsOf } from "./support.ts";

const adaptive = { type: "adaptive" };

test("adaptive beats the best fixed layout known in each of the paper's cases", async () => {
  for (const [arrivalRate, hotspotRatio, bestFixed] of [
    [150, 2, 2.969],
    [150, 5, 2.845],
    [150, 20, 2.786],
    [300, 2, 3.946],
    [300, 5, 3.716],
    [300, 20, 3.617],
  ]) {
    const rows = await rowsOf({ adaptive }, { replications: 10_000, traffic: { arrivalRate, hotspotRatio } });
    const { high } = delayOf(rows.adaptive);
    assert.ok(high < bestFixed, `${high} at ${arrivalRate}, ${hotspotRatio}`);
  }
});

test("it reaches 3.52 wherever the hot sector is, and 2.37 with both receiver options", async () => {
  for (const hotspot of [0, "random"]) {
    const rows = await rowsOf(
      { adaptive, best: { ...adaptive, receiver: BOTH } },
      { replications: 6000, traffic: { hotspot } },
    );
    assert.ok(delayOf(rows.adaptive).high <= 3.52, `${delayOf(rows.adaptive).high}`);
    assert.ok(delayOf(rows.best).high <= 2.37, `${delayOf(rows.best).high}`);
  }
});

function excess([beams, arrivalRate, hotspotRatio, noiseDbm], devices) {
  const keys = { cell: { beams }, traffic: { arrivalRate, hotspotRatio }, receiver: { noiseDbm } };
  return excessOverStatic(adaptive, keys, devices);
}

test("it is never 1% worse than static over beams, loads, traffic and link budgets", async () => {
  for (const beams of [2, 3, 5, 8, 12])
    for (const arrivalRate of [30, 1000])
      for (const hotspotRatio of [0.2, 20])
        for (const noiseDbm of [-140, -110, -100]) {
          const point = [beams, arrivalRate, hotspotRatio, noiseDbm];
          assert.ok((await excess(point, 20_000)) < 0.01, `at ${point.join()}`);
        }
});

test("nor where a stale plan, a pinned edge or a rough score would make it so", async () => {
  for (const point of [
    [7, 1000, 0.5, -140], // planning only when the backlog has halved loses 18%
    [2, 100, 20, -100], // an edge through the hot sector loses 3%
    [5, 30, 0.2, -140], // trusting any gain in score loses 5%
  ]) {
    assert.ok((await excess(point, 300_000)) < 0.01, `at ${point.join()}`);
  }
});

test("it follows a moving hot spot, and any sector rates", async () => {
  for (const keys of [
    { traffic: { arrivalRate: 30, arrivalSlots: 60, driftDegPerSlot: -3 } },
    { traffic: { sectorRates: [5, 5, 150, 5, 5, 90, 5] }, cell: { beams: 9 } },
    { traffic: { arrivalRate: 2000, sectors: 8 }, cell: { beams: 64 } },
  ]) {
    const rows = await rowsOf({ static: { type: "static" }, adaptive }, { replications: 100, ...keys });
    assert.ok(delayOf(rows.adaptive).high < 0.95 * delayOf(rows.static).low, JSON.stringify(keys));
  }
});

test("with one beam, or no gain worth taking, it is the static scheme", async () => {
  const omni = await rowsOf(
    { static: { type: "static" }, adaptive },
    { replications: 50, cell: { beams: 1 } },
  );
  assert.equal(omni.adaptive.metrics, omni.static.metrics);
  const { mean, error } = paper.tableIII.at(-1).static;
  assertEstimate(delayOf((await rowsOf({ adaptive: { ...adaptive, minGain: 10 } })).adaptive), mean, error);
});

test.run();
