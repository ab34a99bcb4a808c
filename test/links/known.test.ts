import fc from "fast-check";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { slotWords } from "../../src/links/frame.ts";
import { deriveFrame } from "../../src/links/known.ts";
import { labelLinks } from "../../src/links/truth.ts";
import { pooledRoc } from "../../src/stats/roc.ts";

const [SILENCE, COLLISION] = [-1, -2];

/** Reports from a table [sector][slot] of device numbers, silences and collisions. */
function reportsOf(table, gainDb) {
  const words = slotWords(table[0].length);
  const collisions = new Uint32Array(table.length * words);
  const [numbers, cells] = [new Map(), []];
  table.forEach((row, v) =>
    row.forEach((outcome, t) => {
      if (outcome === COLLISION) collisions[v * words + (t >> 5)] |= 1 << t;
      if (outcome < 0) return;
      if (!numbers.has(outcome)) numbers.set(outcome, numbers.size);
      cells.push([v, t, numbers.get(outcome), gainDb(v, t, outcome)]);
    }),
  );
  const column = (k) => cells.map((cell) => cell[k]);
  const [sector, slot, device] = [0, 1, 2].map((k) => Int32Array.from(column(k)));
  const detections = { sector, slot, device, gainDb: Float32Array.from(column(3)) };
  return { devices: numbers.size, collisions, detections };
}

const byDevice = ({ start, sector }) =>
  Array.from(start.subarray(1), (end, j) => [...sector.subarray(start[j], end)]);

const networkOf = (sites, sectorsPerSite, slots, farM) => ({
  siteX: Float64Array.from(sites, ([x]) => x),
  siteY: Float64Array.from(sites, ([, y]) => y),
  sectorsPerSite,
  slots,
  thresholdDb: -18,
  farM,
});

test("three sites in a row leave one link unknown", () => {
  // prettier-ignore
  const [sites, gains, table] = [
    [[0, 0], [100, 0], [200, 0]],
    [[-10, -30, -40], [-15, -12, -25], [-40, -8, -5]],
    [[0, SILENCE, SILENCE], [COLLISION, 1, SILENCE], [1, COLLISION, 2]],
  ];
  const frame = deriveFrame(
    networkOf(sites, 1, 3, 170),
    reportsOf(table, (v, _, j) => gains[v][j]),
  );
  assert.equal(byDevice(frame.measured), [[0], [1, 2], [2]]);
  assert.equal([...frame.measured.gainDb], [-10, -12, -8, -5]);
  assert.equal(byDevice(frame.unknown), [[1], [], []]);
  assert.equal([frame.sent[0], frame.sent[4], frame.sent[8]], [0b001, 0b011, 0b100]);

  const strong = { start: Int32Array.of(0, 2, 4, 5), sector: Int32Array.of(0, 1, 1, 2, 2) };
  const roc = pooledRoc([{ labels: labelLinks(frame, strong), scores: Float32Array.of(0) }]);
  assert.equal([roc.leastDetection, roc.mostFalseAlarm, roc.negatives], [4 / 5, 0, 4]);
});

test("any reports give the sets that eqs. 5-6 give link by link, with capture and absent sites too", () => {
  const place = fc.integer({ min: 0, max: 30 }).map((k) => 5e6 + 10 * k); // ties at exactly farM are common
  const cases = fc.record({
    sites: fc.array(fc.tuple(place, place), { minLength: 1, maxLength: 70, size: "max" }),
    sectors: fc.constantFrom(1, 3, 4, 8),
    slots: fc.constantFrom(1, 5, 33, 64, 129),
    farM: fc.constantFrom(0, 50, 130, 1000, Infinity),
    captureDb: fc.constantFrom("none", 0, 20),
    absentSites: fc.constantFrom([], [0]),
    seed: fc.integer({ min: 1, max: 1e9 }),
  });
  let unknownSeen = 0;
  const holds = ({ sites, sectors, slots, farM, captureDb, absentSites, seed }) => {
    const draw = (bound) => (seed = (seed * 48271) % 2147483647) % bound;
    const outcome = () => (draw(sites.length * slots) < 20 ? draw(30) : draw(5) ? COLLISION : SILENCE);
    const isAbsent = (v) => absentSites.includes(Math.floor(v / sectors));
    const table = Array.from({ length: sites.length * sectors }, (_, v) =>
      Array.from({ length: slots }, () => (isAbsent(v) ? SILENCE : outcome())),
    );
    const reports = { ...reportsOf(table, (v, t) => v - t), absentSites };
    const frame = deriveFrame(networkOf(sites, sectors, slots, farM), reports, { captureDb });
    const mayHide = (v, t) =>
      isAbsent(v) ||
      table[v][t] === COLLISION ||
      (table[v][t] >= 0 && captureDb !== "none" && v - t - captureDb >= -18);
    const { sector, slot, device, gainDb } = reports.detections;
    const siteOf = (v) => sites[Math.floor(v / sectors)];
    const near = (v, w) =>
      (siteOf(v)[0] - siteOf(w)[0]) ** 2 + (siteOf(v)[1] - siteOf(w)[1]) ** 2 <= farM ** 2;
    const [measured, unknown] = [byDevice(frame.measured), byDevice(frame.unknown)];
    for (let j = 0; j < reports.devices; j++) {
      const own = [...device.keys()].filter((d) => device[d] === j);
      assert.equal(measured[j], [...new Set(own.map((d) => sector[d]))]);
      const open = (v) =>
        !measured[j].includes(v) && own.every((d) => mayHide(v, slot[d]) && near(v, sector[d]));
      assert.equal(unknown[j], [...table.keys()].filter(open));
      const repeats = own.filter((d) => sector[d] === measured[j][0]).map((d) => gainDb[d]);
      const mean = repeats.reduce((a, b) => a + b) / repeats.length;
      assert.is(frame.measured.gainDb[frame.measured.start[j]], Math.fround(mean));
    }
    unknownSeen += frame.unknown.sector.length;
  };
  fc.assert(fc.property(cases, holds), { seed: 1, numRuns: 150 });
  assert.ok(unknownSeen > 10_000);
});

test.run();
