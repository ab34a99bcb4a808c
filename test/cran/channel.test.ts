import fc from "fast-check";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { areaOf, drawPoints } from "../../src/cran/area.ts";
import { farM } from "../../src/cran/derived.ts";
import { createWorld } from "../../src/cran/world.ts";
import { createRandom } from "../../src/kernels/random.ts";
import { assertAllClose, assertClose, assertProportion } from "../support/assert.ts";
import { denseChannel, fastGains, linear, scenarioWith } from "./dense.ts";

const points = (...pairs) => ({
  x: Float64Array.from(pairs, ([x]) => x),
  y: Float64Array.from(pairs, ([, y]) => y),
});

function oneSite(azimuthDeg, scatterers, blockers, channel = {}) {
  const network = { sites: [{ id: "a", xM: 0, yM: 0, azimuthDeg }], marginM: 50, antennas: 8 };
  const scenario = scenarioWith({ network, channel: { ...scenarioWith().channel, ...channel } });
  return [scenario, { ...createWorld(scenario), scatterers, blockers }];
}

test("a direct and a scattered path have their known gains, and a blocker stops only the first", () => {
  const [open] = fastGains(...oneSite(0, points([0, 10]), points()), -60, [10], [0]);
  assertAllClose(open, [0.007359, 0, 0.5, 0], 1e-6);
  assertAllClose(
    [open[0], open[2]].map((gain) => 10 * Math.log10(gain)),
    [-21.331627, -3.0103],
    1e-5,
  );
  const [blocked] = fastGains(...oneSite(0, points([0, 10]), points([5, 1], [5, 5])), -60, [10], [0]);
  assertAllClose(blocked, [0.007359, 0, 0, 0], 1e-6);
});

test("the azimuth is the broadside, clockwise from north; a device on the site counts as broadside", () => {
  const gains = fastGains(
    ...oneSite(30, points(), points()),
    -60,
    [5, 10 * Math.sin(Math.PI / 3), 0],
    [5 * Math.sqrt(3), 5, 0],
  );
  assertAllClose(
    gains.flatMap((row) => [...row]),
    [0.5, 0, 0, 0, 0, 0.5, 0, 0, 8, 0, 0, 0],
    1e-5,
  );
});

test("the pruned channel finds every link above its floor, at the gain of the dense one", () => {
  const cases = fc.record({
    seed: fc.nat(),
    floorDb: fc.constantFrom(-5, -18, -30, -60),
    network: fc.record({
      sites: fc.constantFrom(1, 3, 4, 5, 17),
      sideM: fc.constantFrom(20, 100, 250),
      sectors: fc.constantFrom(1, 3, 4, 5, 8),
      antennas: fc.constantFrom(8, 11),
      antennaSpacing: fc.constantFrom(0.5, 0.8),
    }),
    channel: fc.record({
      breakpointM: fc.constantFrom(3, 10, 40),
      exponent: fc.constantFrom(2, 3, 3.7, 4),
      scattering: fc.constantFrom(0, 0.5, 1),
      scatterersPerM2: fc.constantFrom(0, 0.002, 0.005),
      pathFloorDb: fc.constantFrom(-2, -30, -50, -200),
      blockersPerM2: fc.constantFrom(0, 0.002, 0.01),
      blockerRadiusM: fc.constantFrom(0.5, 2, 6),
    }),
  });
  let links = 0;
  const holds = ({ floorDb, ...keys }) => {
    const scenario = scenarioWith(keys);
    const world = createWorld(scenario);
    const { x, y } = drawPoints(world.area, 9, createRandom({ seed: keys.seed }));
    const dense = denseChannel(scenario, world);
    fastGains(scenario, world, floorDb, x, y).forEach((gains, j) => {
      const exact = dense(x[j], y[j]);
      exact.forEach((gain, v) => {
        // Positions are rounded to 1e-5 m, which turns a path from a metre away by 1e-5 of a radian.
        const site = exact.slice(v - (v % keys.network.sectors)).slice(0, keys.network.sectors);
        const tolerance = 1e-4 * site.reduce((a, b) => a + b);
        if (gains[v] === 0)
          return assert.ok(gain <= linear(floorDb) + tolerance, `a link of ${gain} is lost`);
        assertClose(gains[v], gain, tolerance);
        links++;
      });
    });
  };
  fc.assert(fc.property(cases, holds), { seed: 1, numRuns: 150 });
  assert.ok(links > 5000);
});

// The link is 16 dB, two deviations, below the floor, so pruning that forgot shadowing would lose it every time.
test("shadowing lifts distant links as often as the normal tail says, and a waiting device keeps its own", () => {
  const [scenario, world] = oneSite(0, points(), points(), { shadowingDb: 8, scatterersPerM2: 0 });
  const count = 20_000;
  const [x, y] = [Array(count).fill(0), Array(count).fill(100)];
  const floorDb = 10 * Math.log10(8 * 11 ** -4) + 2 * 8;
  const gains = fastGains(scenario, world, floorDb, x, y);
  assertProportion(gains.filter((row) => row[0] > 0).length, count, 0.02275);
  const lifted = gains.findIndex((row) => row[0] > 0);
  assert.equal(fastGains(scenario, world, floorDb, [0], [100], [lifted])[0], gains[lifted]);
});

test("the safe far distance is twice the longest path", () => {
  assertClose(farM(scenarioWith()), 279.07, 0.01);
  assertClose(
    farM(scenarioWith({ channel: { scatterersPerM2: 0 } })),
    20 * ((64 / linear(-18)) ** 0.25 - 1),
    1e-9,
  );
  assertClose(
    farM(scenarioWith({ channel: { shadowingDb: 8 } })),
    20 * ((64 / linear(-50)) ** 0.25 - 1),
    1e-9,
  );
});

test("devices cover the hull of given sites evenly, far from the origin too", () => {
  // prettier-ignore
  const sites = [[0, 0], [40, 0], [10, 10], [0, 10], [5, 5], [20, 0]].map(([x, y], i) => ({ id: `${i}`, xM: 5e6 + x, yM: y }));
  const area = areaOf({ sites, marginM: 0 });
  assert.equal([area.sizeM2, area.corners.length], [250, 4]);
  const { x, y } = drawPoints(area, 20_000, createRandom({ seed: 1 }));
  assert.ok(x.every((east, i) => east >= 5e6 && y[i] >= 0 && y[i] <= 10 && east - 5e6 + 3 * y[i] <= 40));
  assertProportion(x.filter((east) => east < 5e6 + 10).length, x.length, 0.4);
  assertProportion(y.filter((north) => north > 5).length, y.length, 0.35);
  const widened = areaOf({ sites: sites.slice(0, 2), marginM: 10 });
  assertClose(widened.sizeM2, 800 + 1600 * Math.sin(Math.PI / 16), 1e-4);
});

test.run();
