import { test } from "uvu";
import * as assert from "uvu/assert";
import { policyFromFiles } from "../../src/learn/policy-files.ts";
import { withWorkspace } from "../../src/rach/cell.ts";
import { LearnerEnvironment } from "../../src/rach/control/ddqn/environment.ts";
import { stationOf } from "../../src/rach/control/station.ts";
import { rach } from "../../src/rach/model.ts";
import { planOf } from "../../src/rach/plan.ts";
import { run } from "../../src/study/run.ts";
import { assertClose, assertRefused } from "../support/assert.ts";
import { metricsOf, rowOf } from "./support.ts";

const ddqn = (keys = {}) => ({ control: { type: "ddqn", learner: "fused", ...keys } });
const brief = { episodes: 6, batchSize: 8, network: { hidden: [8] }, validation: { episodes: 2, period: 3 } };
/** The TR's cell at a tenth of its size: one grant and four preambles an occasion. */
const small = {
  replications: 4,
  rach: { preambles: 4, grantsPerResponse: 1, responseWindowMs: 1, maxTransmissions: 200 },
  traffic: { devices: 1500 },
};
const nbiot = {
  replications: 4,
  network: { standard: "nbiot" },
  traffic: { devices: 300, shape: "uniform", periodS: 20 },
};

async function policyOf(scenario) {
  let files;
  const { rows } = await run(scenario, { onPolicy: (policy) => (files = policy.files) });
  return { policy: await policyFromFiles(files), row: rows[0] };
}

test("a constant action is the fixed scheme with those settings", async () => {
  const only = (keys) => ddqn({ ...brief, episodes: 1, ...keys });
  assert.equal(
    await metricsOf(only({ backoffsMs: [480], barringFactors: [0.7] }), small),
    await metricsOf({ rach: { backoffMs: 480 }, barring: { type: "fixed", factor: 0.7 } }, small),
  );
  assert.equal(
    await metricsOf(only({ backoffsMs: [4096], rotationsMs: [2560] }), nbiot),
    await metricsOf({ rach: { backoffMs: 4096 }, barring: { type: "rotating", rotateMs: 2560 } }, nbiot),
  );
});

test("a custom function with actions picks among them at each boundary", async () => {
  const picking = (module, backoffsMs = [120, 480]) => ({
    control: { type: "custom", module, actions: { backoffsMs, barringFactors: [0.7] } },
  });
  assert.equal(
    await metricsOf(
      picking(() => 1),
      small,
    ),
    await metricsOf({ rach: { backoffMs: 480 }, barring: { type: "fixed", factor: 0.7 } }, small),
  );
  const refusal = (scheme) => metricsOf(scheme, small).then(String, (error) => error.message);
  assert.match(await refusal(picking(() => 2)), /control.module: the action is 2, but/);
  assert.match(await refusal(picking(() => 0, [7])), /control.actions.backoffsMs: has a backoff of 7/);
});

test("cells stepped together are independent, show features from 0 to 1, and are rewarded for the mean wait", async () => {
  const traffic = { ...nbiot.traffic, leastDevices: 100 };
  const scenario = rach.schema.parse({ model: "rach", ...nbiot, traffic });
  const station = stationOf(planOf(scenario, "plain"), { signal: "auto", updateMs: "auto" });
  const actions = [
    [2048, 1, 0],
    [8192, 1, 1280],
  ];
  const play = (replications) =>
    withWorkspace(scenario, "plain", async (workspace) => {
      const cells = replications.length;
      const environment = new LearnerEnvironment(workspace, {
        cells,
        station,
        actions,
        lossPenaltyS: 0,
        connectionRewardS: 7,
      });
      replications.forEach((replication, cell) => environment.reset(cell, { seed: 1, replication }));
      const returns = replications.map(() => 0);
      for (let step = 0; environment.terminated.includes(0); step++) {
        const going = replications.map((_, cell) => !environment.terminated[cell]);
        environment.step(
          Int32Array.from(replications, (replication) => Number(step % (7 + replication) > 0)),
        );
        assert.ok(environment.observations.every((feature) => feature >= 0 && feature <= 1));
        going.forEach((own, cell) => (returns[cell] += own ? environment.rewards[cell] : 0));
      }
      replications.forEach((_, cell) => environment.score(cell));
      const { meanDelayMs } = environment.outcome().values;
      returns.forEach((total, cell) => assertClose(total, 7 - meanDelayMs[cell] / 1000, 1e-6));
      environment.reset(0, { seed: 1, replication: 0 });
      assert.throws(() => environment.step(new Int32Array(cells).fill(2)), /must be from 0 to 1/);
      return returns;
    });
  assert.is((await play([0, 1, 2]))[2], (await play([2]))[0]);
});

test("it learns to beat each of its own actions, where the load is drawn", async () => {
  const scenario = { ...small, replications: 30, traffic: { leastDevices: 300, devices: 3200 } };
  const choices = { backoffsMs: [960], barringFactors: [1, 0.4] };
  const { meanDelayMs } = await metricsOf(
    ddqn({
      ...choices,
      episodes: 200,
      trainings: 2,
      network: { hidden: [24] },
      exploration: { decay: 0.998 },
    }),
    scenario,
  );
  for (const factor of choices.barringFactors) {
    const fixed = await metricsOf({ rach: { backoffMs: 960 }, barring: { type: "fixed", factor } }, scenario);
    assert.ok(
      meanDelayMs.mean < fixed.meanDelayMs.mean,
      `${meanDelayMs.mean} against ${fixed.meanDelayMs.mean} at ${factor}`,
    );
  }
});

test("both learners train, report each episode, and give curves and figures", async () => {
  for (const learner of ["fused", "tfjs"]) {
    const steps = [];
    const given = { model: "rach", ...small, schemes: { a: ddqn({ ...brief, learner, trainings: 2 }) } };
    const { rows } = await run(given, { onTraining: (step) => steps.push(step) });
    assert.is(steps.length, 2 * brief.episodes);
    assert.equal(rows[0].curves.actionValue.x, [1, 2, 3, 4, 5, 6]);
    assert.match(rows[0].notes.join(), /across 2 trained policies/);
    const figures = await rach.figures(rach.schema.parse(given), rows);
    assert.is(figures.find(({ id }) => id === "action-value").y.label, "Mean action value (s)");
  }
});

test("a saved policy gives the row that its training gave, and is refused where it does not fit", async () => {
  const { policy, row } = await policyOf({ model: "rach", ...small, schemes: { a: ddqn(brief) } });
  const saved = (own) => ({ control: { type: "ddqn", policy: own } });
  assert.equal(await metricsOf(saved(policy), small), row.metrics);

  await assertRefused(
    () => rowOf(saved(policy), nbiot),
    /reads 12 features, but a cell with 3 coverage levels gives 24/,
  );
  await assertRefused(
    () => rowOf({ control: { ...saved(policy).control, signal: "classes" } }, small),
    /action 1 has a barring factor of 0.7, but this cell bars by classes/,
  );
  await assertRefused(
    () => run({ model: "beam", schemes: { a: { type: "ddqn", policy } } }),
    /trained on timed access/,
  );
  const beam = await policyOf({
    model: "beam",
    replications: 1,
    schemes: { a: { type: "ddqn", learner: "fused", ...brief } },
  });
  await assertRefused(
    () => rowOf(saved(beam.policy), small),
    /control\.policy: cannot be used: it picks beam layouts/,
  );
});

test("choices that the cell cannot signal, and episodes too long to train on, are refused", async () => {
  for (const [keys, scenario, message] of [
    [{ backoffsMs: [100] }, small, /control\.backoffsMs: has a backoff of 100 ms/],
    [{ barringFactors: [0.33] }, small, /control\.barringFactors: .* can signal only 0, 0.05/],
    [{ rotationsMs: [1280] }, small, /this cell bars by a factor/],
    [{ rotationsMs: [1000] }, nbiot, /only in steps of 640 ms/],
    [{}, { traffic: { shape: "uniform", periodS: 86_400 } }, /Train on shorter traffic/],
  ]) {
    await assertRefused(() => rowOf(ddqn(keys), scenario), message);
  }
});

test("the workload counts the trainings, and no collapse under control", () => {
  const workloadOf = (scheme) =>
    rach.workload(
      rach.schema.parse({
        model: "rach",
        traffic: { devices: 100_000 },
        rach: { maxTransmissions: 200 },
        schemes: { scheme },
      }),
    );
  assert.ok(workloadOf({ control: { type: "feedback" } }).replicationMs < workloadOf({}).replicationMs / 5);
  const { preparations, replicationMs } = workloadOf(ddqn({ trainings: 3 }));
  assert.is(preparations.scheme.count, 3);
  assert.ok(preparations.scheme.ms > (400 * replicationMs) / 3);
});

test.run();
