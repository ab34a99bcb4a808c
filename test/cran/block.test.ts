import { test } from "uvu";
import * as assert from "uvu/assert";
import { createStage } from "../../src/cran/frames.ts";
import { Traffic } from "../../src/cran/traffic.ts";
import { slotWords } from "../../src/links/frame.ts";
import { Engine } from "../../src/wasm/engine.ts";
import { assertClose, assertProportion } from "../support/assert.ts";
import { denseChannel, linear, scenarioWith } from "./dense.ts";

const [SILENCE, COLLISION] = [-1, -2];

/** One block of a small network: the product's report of each cell, and the dense gains of all senders in it. */
function play(receiver, pilotSlots = 70) {
  const scenario = scenarioWith({
    network: { sites: 12, sideM: 150, sectors: 3, antennas: 16 },
    access: { activeDevices: 131, pilotSlots, probability: 0.1 },
    receiver,
  });
  const engine = new Engine();
  const stage = createStage(engine, scenario, 0);
  const { block, devices } = new Traffic(stage, "test").step();
  const { reports, strong, active } = block.report();
  const words = slotWords(pilotSlots);
  const sends = engine.view(Uint32Array, block.sends, 131 * words);
  const has = (sets, row, t) => (sets[row * words + (t >> 5)] >>> t) & 1;
  const dense = denseChannel(scenario, stage.world);
  const gains = Array.from(devices.x, (x, j) => dense(x, devices.y[j]));

  const cells = Array.from({ length: 36 * pilotSlots }, (_, cell) => {
    const [v, t] = [Math.floor(cell / pilotSlots), cell % pilotSlots];
    const senders = gains.flatMap((row, j) => (has(sends, j, t) ? [{ j, gain: row[v] }] : []));
    return {
      senders: senders.sort((a, b) => b.gain - a.gain),
      report: has(reports.collisions, v, t) ? COLLISION : SILENCE,
    };
  });
  const { sector, slot, device, gainDb } = reports.detections;
  sector.forEach((v, d) => {
    assert.is(cells[v * pilotSlots + slot[d]].report, SILENCE);
    Object.assign(cells[v * pilotSlots + slot[d]], { report: active[device[d]], gainDb: gainDb[d] });
  });
  assert.equal(
    [...block.detected.keys()].filter((j) => block.detected[j]),
    [...active].sort((a, b) => a - b),
  );
  return { cells, gains, reports, strong, active, sends };
}

const total = (senders) => senders.reduce((sum, { gain }) => sum + gain, 0);

function expectedReport({ senders }, { captureDb = Infinity, sumWeakLinks = false }) {
  const strong = senders.filter(({ gain }) => gain >= linear(-18));
  const weak = sumWeakLinks ? total(senders.slice(strong.length)) : 0;
  if (strong.length < 2 && weak < linear(-18)) return strong[0]?.j ?? SILENCE;
  return strong[0]?.gain >= linear(captureDb) * (total(strong.slice(1)) + weak) ? strong[0].j : COLLISION;
}

const differing = (cells, receiver) =>
  cells.filter((cell) => cell.report !== expectedReport(cell, receiver)).length;

test("the ideal receiver reports each cell as the dense channel says", () => {
  for (const slots of [1, 33, 128, 129]) {
    const { cells, gains, reports, strong, active, sends } = play({}, slots);
    assert.is(differing(cells, {}), 0);
    for (const { report, gainDb, senders } of cells)
      if (report >= 0) assertClose(gainDb, 10 * Math.log10(senders[0].gain), 0.01);
    active.forEach((j, d) => {
      const expected = [...gains[j].keys()].filter((v) => gains[j][v] >= linear(-18));
      assert.equal([...strong.sector.subarray(strong.start[d], strong.start[d + 1])], expected);
    });
    assert.equal([...new Set(reports.detections.device)], [...active.keys()]);
    const sent = [...sends]
      .map((word) => word.toString(2))
      .join("")
      .replaceAll("0", "").length;
    assertProportion(sent, 131 * slots, 0.1);
  }
});

test("capture and summed weak links, alone and together, do too", () => {
  const weak = { sumWeakLinks: true, weakRangeDb: 100 };
  for (const receiver of [{ captureDb: 10 }, weak, { ...weak, captureDb: 3 }]) {
    const { cells } = play(receiver);
    assert.is(differing(cells, receiver), 0);
    assert.ok(differing(cells, {}) > 30);
  }
});

// About 13 senders a slot, each left out only below Γ/1000: the sum is short by under 1.3% of Γ, and mostly far less.
test("the default range of weak links changes under one report in 1,000", () => {
  const { cells } = play({ sumWeakLinks: true }, 300);
  assert.ok(differing(cells, { sumWeakLinks: true }) < cells.length / 1000);
});

test("false collisions strike their share of other reports, and capture does not undo them", () => {
  for (const receiver of [{}, { captureDb: 3 }]) {
    const { cells } = play({ ...receiver, falseCollisions: 0.2 });
    const others = cells.filter((cell) => expectedReport(cell, receiver) !== COLLISION);
    const struck = others.filter(({ report }) => report === COLLISION).length;
    assertProportion(struck, others.length, 0.2);
    assert.is(differing(cells, receiver), struck);
  }
  assert.is(play({ falseCollisions: 1 }).reports.devices, 0);
});

test("gain noise has its deviation, changes no outcome, and never reports less than the threshold", () => {
  const { cells, reports } = play({ gainNoiseDb: 2 }, 500);
  assert.is(differing(cells, {}), 0);
  assert.is(Math.min(...reports.detections.gainDb), -18);
  const clear = cells.filter(({ report, senders }) => report >= 0 && senders[0].gain > linear(-10));
  const squares = clear.map(({ gainDb, senders }) => (gainDb - 10 * Math.log10(senders[0].gain)) ** 2);
  assertClose(squares.reduce((a, b) => a + b) / clear.length, 4, 4 * 4 * Math.sqrt(2 / clear.length));
});

test.run();
