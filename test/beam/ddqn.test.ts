import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import fc from "fast-check";
import { test } from "uvu";
import * as assert from "uvu/assert";
import duelingNetwork from "../../examples/dueling-network.mjs";
import { trainingCurves } from "../../src/learn/curves.ts";
import { beam } from "../../src/beam/model.ts";
import { PAPER_LAYOUTS_DEG } from "../../src/beam/scheme.ts";
import { policyFromFiles } from "../../src/learn/index.ts";
import { loadScenario } from "../../src/node/scenario.ts";
import { ddqnPresets } from "../../src/presets/ddqn.ts";
import { planStudy, run } from "../../src/study/run.ts";
import paper from "../../src/validation/beam-reference.json" with { type: "json" };
import { assertClose, assertEstimate, assertRefused } from "../support/assert.ts";

const base = { model: "beam", replications: 200, stopBacklog: 10 };
const quick = { type: "ddqn", learner: "fused", episodes: 20, validation: { episodes: 5, period: 10 } };
const delay = (row) => row.metrics.meanDelaySlots;

async function trained(scenario) {
  const [policies, steps] = [[], []];
  const result = await run(
    { ...base, ...scenario },
    { onPolicy: ({ files }) => policies.push(files), onTraining: ({ values }) => steps.push(values) },
  );
  return { ...result, policies, steps };
}

// First, before any test loads tfjs.
test("a fused policy trains, saves and evaluates again without tfjs", async () => {
  const { rows, policies } = await trained({ schemes: { ddqn: quick } });
  const folder = mkdtempSync(join(tmpdir(), "rachlab-policy-"));
  for (const [name, contents] of Object.entries(policies[0])) writeFileSync(join(folder, name), contents);
  for (const policy of [folder, join(folder, "model.json")]) {
    const again = await run(await loadScenario({ ...base, schemes: { saved: { type: "ddqn", policy } } }));
    assert.equal(again.rows[0].metrics, rows[0].metrics);
    assert.equal((await run(JSON.parse(JSON.stringify(again.scenario)))).rows, again.rows);
  }
  rmSync(folder, { recursive: true });
  assert.not.ok("_tfGlobals" in globalThis);
});

// A policy that reads the state gets 4.58; the best constant action 6.43.
test("with a random hot sector it learns to follow it, and reports its gains", async () => {
  const schemes = { static: { type: "static" }, ddqn: { type: "ddqn", learner: "fused", episodes: 600 } };
  const { rows, scenario, steps } = await trained({
    replications: 2000,
    traffic: { hotspot: "random" },
    schemes,
  });
  const [fixed, ddqn] = rows;
  assert.ok(delay(ddqn).high < 4.75, `the delay is ${delay(ddqn).mean}`);
  assertClose(ddqn.used["gainOver.static"], 1 - delay(ddqn).mean / delay(fixed).mean, 1e-12);
  assert.match(ddqn.notes.join(), /covers its evaluation only/);

  // Q is minus the backlog still to come: 4.6 · 290 at first, and under a third of that over an episode.
  assertClose(ddqn.curves.actionValueSmoothed.y.at(-1), -390, 80, "the mean action value");
  assert.equal(
    steps.map(({ actionValue }) => actionValue),
    ddqn.curves.actionValue.y,
  );
  assert.equal(
    steps.flatMap(({ loss }) => loss ?? []),
    ddqn.curves.trainingLoss.y,
  );
  const ids = (await beam.figures(scenario, rows)).map(({ id }) => id);
  assert.ok(ids.includes("training-loss") && ids.includes("action-value"));
});

test("with one layout it is the fixed scheme, on the same devices", async () => {
  const [edgesDeg] = PAPER_LAYOUTS_DEG;
  const { rows } = await trained({
    schemes: { a1: { type: "fixed", edgesDeg }, ddqn: { ...quick, layoutsDeg: [edgesDeg] } },
  });
  assert.equal(rows[1].metrics, rows[0].metrics);
  const { mean, error } = paper.tableIII.at(-1).a1;
  assertEstimate(delay(rows[1]), mean, error);
});

test("loss and action value are in devices, whatever the scaling", async () => {
  // A network that barely learns has Q near 0, so its loss is near the mean square of the backlog.
  const lossAt = async (backlogScale) => {
    const scheme = { ...quick, backlogScale, learningRate: 1e-9, layoutsDeg: [PAPER_LAYOUTS_DEG[0]] };
    return (await trained({ schemes: { ddqn: scheme } })).steps.at(-1);
  };
  const [small, large] = [await lossAt(30), await lossAt(3000)];
  assertClose(small.loss / large.loss, 1, 0.01);
  assertClose(small.actionValue / large.actionValue, 1, 0.01);
});

test("each training has its own policy, and the interval is across them", async () => {
  const scenario = (trainings) => ({
    traffic: { hotspot: "random" },
    schemes: { ddqn: { ...quick, trainings } },
  });
  const [one, three] = [await trained(scenario(1)), await trained(scenario(3))];
  assert.equal(three.policies[0], one.policies[0]);
  assert.is(new Set(three.policies.map((files) => files["weights.bin"].join())).size, 3);
  const width = ({ rows }) => delay(rows[0]).high - delay(rows[0]).low;
  assert.ok(width(three) > width(one));
  assert.match(three.rows[0].notes.join(), /across 3 trained policies/);
});

test("a user's own network trains, saves, reloads and evaluates, and leaks no tensors", async () => {
  const { memory } = await import("@tensorflow/tfjs-core");
  const scheme = {
    ...quick,
    learner: "tfjs",
    episodes: 8,
    network: { type: "custom", module: duelingNetwork },
  };
  const { rows, policies } = await trained({ replications: 20, schemes: { own: scheme } });
  const policy = await policyFromFiles(policies[0]);
  const again = await trained({ replications: 20, schemes: { saved: { type: "ddqn", policy } } });
  assert.equal(again.rows[0].metrics, rows[0].metrics);
  assert.is(memory().numTensors, 0);
});

test("what conflicts, does not fit or is too large is refused", async () => {
  const policy = await policyFromFiles((await trained({ schemes: { ddqn: quick } })).policies[0]);
  const refused = (scheme, message, rest = {}) =>
    assertRefused(
      () => planStudy({ ...base, ...rest, schemes: { d: { type: "ddqn", ...scheme } } }),
      message,
    );
  await refused({ policy }, /schemes.d.policy: .*6 sectors, but this scenario has 4/, {
    traffic: { sectors: 4 },
  });
  await refused({ policy: { ...policy, actions: [[0], [9, 3], [0]] } }, /action 1 is not a layout/);
  await refused({ policy: { ...policy, weights: "?" } }, /not base64/);
  await refused({ policy, episodes: 5 }, /stands in for schemes.d.episodes/);
  await refused({ batchSize: 2000 }, /schemes.d.batchSize: .*at most replaySize/);
  await refused({ network: { hidden: [4096, 4096] } }, /schemes.d.network.hidden: .*limit is 2000000/);
  await refused({ replaySize: 1e7 }, /schemes.d.replaySize/);
  await refused({ learner: "fused", network: { type: "custom", module: duelingNetwork } }, /needs "tfjs"/);
});

test("divergence names its scheme", () =>
  assertRefused(
    () => trained({ schemes: { wild: { ...quick, learningRate: 1000 } } }),
    /^schemes.wild: .*diverged/,
  ));

test("training where nobody is reachable ends, and says that it was cut short", async () => {
  const { rows } = await trained({
    replications: 2,
    maxSlots: 300,
    receiver: { noiseDbm: 0 },
    schemes: { ddqn: { ...quick, episodes: 2 } },
  });
  assert.match(rows[0].notes.join(), /100% of training episodes were cut short/);
});

test("any small scenario ends with finite figures or a clear error", async () => {
  const some = (...values) => fc.constantFrom(...values);
  const scenario = fc.record({
    replications: some(1, 3),
    stopBacklog: some(0, 10),
    maxSlots: some(3, 40),
    traffic: fc.record({ arrivalRate: some(0, 1, 60), sectors: some(1, 2, 7), arrivalSlots: some(1, 3) }),
    schemes: fc.record({
      ddqn: fc.record({
        type: some("ddqn"),
        learner: some("fused"),
        episodes: some(1, 12),
        batchSize: some(1, 5),
        replaySize: some(1, 5, 50),
        discount: some(0, 1),
        learningRate: some(1e-9, 0.01, 1000),
        backlogScale: some("auto", 1e-6, 1e9),
        network: fc.record({ hidden: fc.array(fc.integer({ min: 1, max: 11 }), { maxLength: 3 }) }),
        layoutsDeg: some(
          [[0]],
          [
            [0, 90],
            [10, 20, 30],
          ],
        ),
        validation: fc.record({ episodes: some(0, 2), period: some(1, 100) }),
      }),
    }),
  });
  const sound = (name, value) => (
    assert.ok(typeof value !== "number" || Number.isFinite(value), name),
    value
  );
  const property = fc.asyncProperty(scenario, (given) =>
    trained(given).then(
      ({ rows }) => void JSON.stringify(rows, sound),
      (error) => assert.is(error.name, "InputError", error.stack),
    ),
  );
  await fc.assert(property, { seed: 1, numRuns: 150 });
});

test("the smoothed curve is the 0.99 moving average with no extra weight on its start, and skips episodes without a loss", () => {
  const loss = [null, 0, ...Array.from({ length: 2500 }, () => 1)];
  const {
    trainingLoss,
    trainingLossSmoothed: { x, y },
  } = trainingCurves({ loss, actionValue: [] });
  assert.equal([trainingLoss.x[0], x.at(-1)], [2, 2502]);
  x.forEach((episode, i) =>
    assertClose(y[i], (1 - 0.99 ** (episode - 2)) / (1 - 0.99 ** (episode - 1)), 1e-4),
  );
});

test("a policy kept before its first update is called untrained", async () => {
  const notesAfter = async (episodes) =>
    (await trained({ replications: 2, schemes: { ddqn: { ...quick, episodes } } })).rows[0].notes.join();
  assert.match(await notesAfter(2), /untrained.*batch of 64/);
  assert.not.match(await notesAfter(20), /untrained/);
});

test("no gain is claimed from truncated episodes", async () => {
  const schemes = { ddqn: quick, static: { type: "static" } };
  const usedWith = async (maxSlots) => (await trained({ replications: 2, maxSlots, schemes })).rows[0].used;
  assert.type((await usedWith(1000))["gainOver.static"], "number");
  assert.is((await usedWith(3))["gainOver.static"], undefined);
});

test("nor from episodes that served nobody", async () => {
  const schemes = { ddqn: quick, deaf: { type: "static", receiver: { noiseDbm: 100 } } };
  const { rows } = await trained({ replications: 2, stopBacklog: 1000, schemes });
  assert.equal([delay(rows[1]).mean, rows[0].used["gainOver.deaf"]], [null, undefined]);
});

test("a jam does not cut a training short, which would reward the layout that causes it", async () => {
  const policyWith = async (jam) =>
    (await trained({ replications: 2, jam, schemes: { ddqn: quick } })).policies;
  assert.equal(await policyWith({ attempts: 100, successShare: 0.2 }), await policyWith({}));
});

test("a folder without a model says where several trainings are saved", () =>
  assertRefused(() => policyFromFiles({}), /no file "model.json".*training-1/));

test("the presets are valid", async () => {
  for (const { scenario } of Object.values(ddqnPresets)) assert.ok((await planStudy(scenario)).jobs > 0);
});

test.run();
