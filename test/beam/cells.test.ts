import { test } from "uvu";
import * as assert from "uvu/assert";
import { STEERED } from "../../src/beam/cells.ts";
import { openBeamCells } from "../../src/beam/environment.ts";
import { beam } from "../../src/beam/model.ts";
import { createContext } from "../../src/model/context.ts";
import { assertRefused } from "../support/assert.ts";
import { A1 } from "./support.ts";

const keys = { seed: 3, stopBacklog: 10, maxSlots: 18, traffic: { hotspot: "random", arrivalRate: 150 } };

async function simulated(scheme, first, count) {
  const scenario = beam.schema.parse({ model: "beam", ...keys, schemes: { scheme } });
  return (await beam.simulate(scenario, { first, count, curves: true }, {}, createContext({})))[0][0];
}

/** Plays replication n in cell n, all together. */
function playTogether(cells, action) {
  for (let cell = 0; cell < cells.cells; cell++) cells.reset(cell, { seed: keys.seed, replication: cell });
  const actions = new Int32Array(cells.cells).fill(action);
  while (cells.terminated.some((ended, cell) => !ended && !cells.truncated[cell])) cells.step(actions);
  for (let cell = 0; cell < cells.cells; cell++) cells.score(cell);
  return cells.outcome();
}

test("cells stepped together give the outcome of a block, though they end at different slots", async () => {
  const { cells } = openBeamCells(keys, 20);
  assert.equal(playTogether(cells, 0), await simulated(A1, 0, 20));
  assert.ok(cells.terminated.includes(1) && cells.truncated.includes(1));
  cells.episodes.forEach(({ backlog }, cell) =>
    assert.equal([...cells.observations.subarray(6 * cell, 6 * cell + 6)], [...backlog]),
  );
});

test("each cell keeps its own edges, with more of them in play than the radio keeps", async () => {
  const edgesOf = (cell) => Array.from({ length: 1 + (cell % 10) }, (_, b) => cell + 30 * b);
  const { cells } = openBeamCells(keys, 120);
  for (let cell = 0; cell < 120; cell++) cells.steer(cell, edgesOf(cell));
  const { meanDelaySlots } = playTogether(cells, STEERED).values;
  for (const cell of [0, 7, 9, 64, 119]) {
    const alone = await simulated({ type: "fixed", edgesDeg: edgesOf(cell) }, cell, 1);
    assert.is(meanDelaySlots[cell], alone.values.meanDelaySlots[0]);
  }
});

test("a series has other devices than a run", () => {
  const { cells } = openBeamCells(keys, 3);
  [undefined, "training", "training"].forEach((series, cell) =>
    cells.reset(cell, { seed: 1, replication: 0, series }),
  );
  const [run, first, second] = cells.episodes.map((episode) => episode.devices());
  assert.equal(first, second);
  assert.not.equal(run, first);
});

test("a bad action steps no cell", async () => {
  const { cells } = openBeamCells(keys, 2);
  for (const cell of [0, 1]) cells.reset(cell, { seed: 1, replication: cell });
  for (const action of [3, -2, STEERED])
    await assertRefused(() => cells.step(Int32Array.of(0, action)), /action: is -?\d in cell 1.*0 to 2/);
  assert.is(cells.episodes[0].slot, 0);
});

test.run();
