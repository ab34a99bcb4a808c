// `cell.arrayGain` and `cell.frontToBackDb`. reference.test.ts holds their delays to the C++ reference.
import { test } from "uvu";
import * as assert from "uvu/assert";
import { beam } from "../../src/beam/model.ts";
import { beamGains } from "../../src/beam/patterns.ts";
import { useOf } from "../../src/beam/scenario.ts";
import { radioSettings } from "../../src/beam/setting.ts";
import { cellOf, controllerOf } from "../../src/beam/simulate.ts";
import { createContext } from "../../src/model/context.ts";
import { withRadio } from "../../src/radio/kept.ts";
import { assertClose } from "../support/assert.ts";
import { delayOf, excessOverStatic, rowsOf } from "./support.ts";

const adaptive = { type: "adaptive" };
const STATIC = { type: "static" };

test("array gain gives the four elements of a static beam 6 dB, and neither key touches one antenna", async () => {
  const delays = async (cell) => {
    const rows = await rowsOf(
      { STATIC, omni: { type: "fixed", edgesDeg: [0] } },
      { replications: 200, cell },
    );
    return [delayOf(rows.STATIC).mean, delayOf(rows.omni).mean];
  };
  const [paperStatic, paperOmni] = await delays({});
  const [sameStatic] = await delays({ arrayGain: true, rxGainDbi: 18 - 10 * Math.log10(4) });
  // Rounding may tip a few decisions.
  assertClose(sameStatic, paperStatic, 0.01);
  assert.is((await delays({ arrayGain: true, frontToBackDb: 30 }))[1], paperOmni);
});

/** The layout that `adaptive` starts with, as a scheme. */
function firstPlan(keys) {
  const use = useOf(beam.schema.parse({ model: "beam", ...keys, schemes: { adaptive } }), "adaptive");
  return withRadio(radioSettings(use.setting), async (radio) => {
    const cell = cellOf(radio, use);
    const controller = await controllerOf(cell, use, createContext({}));
    cell.reset(0, { seed: 1, replication: 0 });
    return { type: "fixed", edgesDeg: cell.edgesOf(0, controller()) };
  });
}

for (const [cell, keys] of [
  [{ frontToBackDb: 25 }, { traffic: { sectorRates: [150, 5, 5, 150, 5, 5] } }],
  [{ arrayGain: true }, { traffic: { arrivalRate: 60, hotspotRatio: 2 }, receiver: { noiseDbm: -98 } }],
]) {
  test(`a plan made with ${JSON.stringify(cell)} serves more in a slot than one made without it`, async () => {
    const schemes = { unaware: await firstPlan(keys), aware: await firstPlan({ ...keys, cell }) };
    const { aware } = await rowsOf(schemes, { ...keys, cell, maxSlots: 1, replications: 4000 });
    const { high } = aware.difference.metrics.unservedShare;
    assert.ok(high < 0, `${high} with ${JSON.stringify(schemes)}`);
  });
}

test("with either key or both, adaptive is never 1% worse than static", async () => {
  for (const array of [{ arrayGain: true }, { frontToBackDb: 25 }, { arrayGain: true, frontToBackDb: 10 }])
    for (const beams of [3, 6, 11])
      for (const [arrivalRate, hotspotRatio] of [
        [30, 0.2],
        [600, 0.2],
        [300, 5],
      ])
        for (const sees of ["backlog", "receiver"]) {
          const keys = { cell: { ...array, beams }, traffic: { arrivalRate, hotspotRatio } };
          const excess = await excessOverStatic({ ...adaptive, sees }, keys, 20_000);
          assert.ok(excess < 0.01, `${excess} at ${JSON.stringify([keys, sees])}`);
        }
});

test("the drawn patterns show both", () => {
  const cell = { elementSpacing: 0.25, maxElements: 64, arrayGain: true, frontToBackDb: 20 };
  // 30° takes seven elements, and 60° four.
  const [narrow, wide] = beamGains([-15, 15, 75], cell);
  assertClose(narrow[0], 1, 1e-5);
  assertClose(narrow[180], 0.01, 1e-5);
  assertClose(wide[45], 4 / 7, 1e-5);
});

test.run();
