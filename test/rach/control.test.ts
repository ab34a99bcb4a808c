import { test } from "uvu";
import * as assert from "uvu/assert";
import backoffControl from "../../examples/backoff-control.mjs";
import { withWorkspace } from "../../src/rach/cell.ts";
import { standingAction, stationOf } from "../../src/rach/control/station.ts";
import { AccessEnvironment } from "../../src/rach/environment.ts";
import { rach } from "../../src/rach/model.ts";
import { planOf } from "../../src/rach/plan.ts";
import { Watch } from "../../src/wasm/module.ts";
import { assertClose, assertEstimate, assertRefused } from "../support/assert.ts";
import { FLAWLESS, lossList, metricsOf, rowOf } from "./support.ts";

const custom = (module, keys = {}) => ({ control: { type: "custom", module, ...keys } });
const small = { replications: 3, traffic: { devices: 2000, periodS: 0.5 } };
const nbiot = {
  network: { standard: "nbiot" },
  replications: 3,
  traffic: { devices: 300, shape: "uniform", periodS: 30 },
};

/** All that a controller was shown in the first replication. */
async function callsIn(scenario, scheme = {}, answer = (_seen) => ({})) {
  const calls = [];
  let first;
  const module = (seen) => {
    first ??= seen.memory;
    if (seen.memory === first) calls.push(structuredClone({ ...seen, random: undefined }));
    return answer(seen);
  };
  const row = await rowOf({ ...custom(module), ...scheme }, { ...scenario, replications: 1 });
  return { calls, row };
}

const totalOf = (calls, name) =>
  calls.flatMap(({ levels }) => levels).reduce((sum, level) => sum + level[name], 0);

test("a controller that signals nothing leaves the scheme's row as it was", async () => {
  for (const [scenario, scheme] of [
    [small, {}],
    [small, { barring: { type: "fixed" }, beams: 6 }],
    [nbiot, {}],
  ]) {
    assert.equal(
      (await rowOf({ ...scheme, ...custom(() => {}) }, scenario)).metrics,
      (await rowOf(scheme, scenario)).metrics,
    );
  }
});

test("a row says how often its controller could change the barring", async () => {
  const slowLte = { ...small, network: { standard: "lte", modificationPeriodCoeff: 16 } };
  for (const [scenario, note] of [
    [slowLte, /the barring factor every 5120 ms/],
    [nbiot, /the barred classes every 640 ms/],
  ]) {
    assert.match(
      (
        await rowOf(
          custom(() => {}),
          scenario,
        )
      ).notes.join(" "),
      note,
    );
  }
});

test("a backoff holds for the very occasion that it answers", async () => {
  const scenario = { ...small, rach: { detectionExponent: 100 } };
  assert.equal(
    await metricsOf(
      custom(() => ({ backoffMs: 240 })),
      scenario,
    ),
    await metricsOf({ rach: { backoffMs: 240 } }, scenario),
  );
});

test("it is shown every occasion once, and Msg3s only after they have ended", async () => {
  const scenario = { traffic: { file: [0, 0, 0, 0.9, 3] }, rach: { ...FLAWLESS, preambles: 1024 } };
  const { calls } = await callsIn(scenario);
  assert.equal(
    calls.map(({ timeMs, atBoundary }) => (atBoundary ? -timeMs : timeMs)),
    [6, -640, 901, -1280, -1920, -2560, 3001],
  );
  assert.equal(
    calls
      .map(({ levels: [{ detected, granted, msg3Decoded }] }) => [detected, granted, msg3Decoded])
      .slice(0, 2),
    [
      [3, 3, 0],
      [0, 0, 3],
    ],
  );
  assert.equal([totalOf(calls, "occasions"), totalOf(calls, "idle")], [600, 600 * 1024 - 5]);

  const late = await callsIn(
    { traffic: { file: [0, 0, 1] }, rach: { ...FLAWLESS, preambles: 1, maxTransmissions: 1 } },
    { lateCollisions: true },
  );
  assert.is(totalOf(late.calls, "msg3Lost"), 1);
});

test("a Msg3 whose every HARQ transmission fails is shown as lost", async () => {
  const { calls } = await callsIn({
    traffic: { file: [...Array.from({ length: 2000 }, (_, i) => i / 100), 30] },
    rach: { ...FLAWLESS, maxTransmissions: 1, repeatProbability: 0.5, harqTransmissions: 2 },
  });
  assert.is(totalOf(calls, "msg3Decoded") + totalOf(calls, "msg3Lost"), 2000);
  assertClose(totalOf(calls, "msg3Lost") / 2000, 0.25, 4 * Math.sqrt((0.25 * 0.75) / 2000));
});

test("it never learns of a sender that was not heard", async () => {
  const heard = { traffic: { file: [0, 2] }, coverage: lossList([100], [1]) };
  const unheard = { traffic: { devices: 500, periodS: 1 }, coverage: lossList([200], [1]) };
  const { calls } = await callsIn({
    network: { standard: "lte", sensitivityDbm: -140 },
    retry: false,
    groups: { heard, unheard },
  });
  assert.is(calls.filter(({ atBoundary }) => !atBoundary).length, 2);
  assert.is(52 * totalOf(calls, "occasions") - totalOf(calls, "idle"), 2);

  // In the TR's cell a collided preamble is heard, though not detected, unless both of its senders are missed.
  let [used, trials] = [0, 0];
  const count = ({ levels: [{ occasions, idle }] }) => void (used += occasions - idle);
  await rowOf(custom(count), {
    replications: (trials = 20_000),
    traffic: { devices: 2, shape: "burst" },
    rach: { preambles: 1, maxTransmissions: 1 },
  });
  assertClose(used / trials, 1 - Math.exp(-2), 0.012);
});

test("barring that is chosen at one boundary holds from the next", async () => {
  const shut = ({ timeMs }) => ({ barringFactor: timeMs >= 600 ? 0 : 1 });
  const scenario = { rach: FLAWLESS, cutoffS: 10, traffic: { file: [0, 0.62, 1.27, 1.29] } };
  const { calls, row } = await callsIn(scenario, {}, shut);
  assert.is(row.metrics.successProbability.mean, 0.75);
  assert.is(calls.find(({ barringFactor }) => barringFactor === 0).timeMs, 1280);

  // SIB2 says how long the period is.
  const network = { standard: "lte", modificationPeriodCoeff: 4, defaultPagingCycle: 64 };
  const slow = await callsIn({ network, cutoffS: 10, traffic: { file: [0, 6] } }, {}, shut);
  assert.is(slow.calls.find(({ barringFactor }) => barringFactor === 0).timeMs, 2 * 2560);
});

test("a barred class waits until it is let in, and its t300 starts then", async () => {
  const barsEven = ({ timeMs }) => ({ barredClasses: timeMs < 32_000 ? [0, 2, 4, 6, 8] : [] });
  const scenario = {
    replications: 2000,
    retry: false,
    traffic: { file: [0, 2] },
    coverage: lossList([100], [1]),
    network: { standard: "nbiot", sensitivityDbm: -300 },
  };
  const metrics = await metricsOf(custom(barsEven), scenario);
  assert.is(metrics.successProbability.mean, 1);
  // The second device sends at 2,568 ms or, in an even class, at 32,648. Msg4 ends 87 ms after the preamble starts.
  assertEstimate(metrics.meanDelayMs, (95 + (2568 + 32_648) / 2 + 87 - 2000) / 2);
});

test("a resting controller is spared the boundaries of a quiet day", async () => {
  const { calls } = await callsIn({ rach: FLAWLESS, traffic: { file: [0, 86_400] } }, {}, () => ({
    rest: true,
  }));
  assert.equal(
    calls.map(({ timeMs }) => timeMs),
    [6, 86_400_001],
  );
});

test("a signal that the cell cannot send is an error", async () => {
  for (const [answer, scenario, message] of [
    [
      { backoffMs: 100 },
      small,
      /at \d+ ms it returned backoffMs 100, but this cell can signal only 0, 10, 20/,
    ],
    [{ backoffMs: [0, 0] }, nbiot, /2 backoffs, but the cell has 3 levels/],
    [{ barringFactor: 0.33 }, small, /barringFactor 0.33/],
    [{ barringFactor: 0.5 }, nbiot, /barringFactor 0.5, but this cell can signal only 1/],
    [{ barringTimeS: 5 }, small, /barringTimeS 5/],
    [{ barredClasses: [1] }, small, /set control.signal to classes/],
    [{ barredClasses: [10] }, nbiot, /the class 10/],
    [{ backoff: 20 }, small, /Did you mean "backoffMs"/],
    [0.5, small, /must return an object/],
    [Promise.resolve({}), small, /cannot be async/],
  ]) {
    await assertRefused(
      () =>
        rowOf(
          custom(() => answer),
          scenario,
        ),
      message,
    );
  }
  const idle = () => {};
  for (const [scheme, scenario, message] of [
    [{ control: "feedback" }, small, /must be written \{ type: feedback \}/],
    [custom(idle, { updateMs: 100 }), small, /only in steps of 640 ms/],
    [custom(idle, { signal: "factor" }), nbiot, /NB-IoT bars only by classes/],
    [{ ...custom(idle), barring: { type: "estimated" } }, small, /can only start from none or fixed/],
    [{ ...custom(idle), rach: { backoffMs: 25 } }, small, /rach\.backoffMs: is 25, but LTE allows/],
  ]) {
    await assertRefused(() => rowOf(scheme, scenario), message);
  }
});

test("searches know that a list of actions replaces the scheme's barring, and try turns between the doublings", () => {
  const factsOf = (scheme, name) =>
    rach.keyFacts(rach.schema.parse({ model: "rach", schemes: { a: scheme } }), [
      "schemes",
      "a",
      "barring",
      name,
    ]);
  const isUnused = (control) => factsOf({ barring: { type: "fixed" }, control }, "factor").unused;
  const own = { type: "custom", module: () => 0 };
  assert.equal([own, { type: "feedback" }, { ...own, actions: {} }, { type: "ddqn" }].map(isUnused), [
    false,
    false,
    true,
    true,
  ]);
  const { values } = factsOf({ barring: { type: "rotating" } }, "rotateMs").standard;
  assert.equal(
    values.filter((turnMs) => turnMs >= 1280 && turnMs <= 2560),
    [1280, 1600, 1920, 2240, 2560],
  );
});

// The best fixed setting for 30,000 devices takes 1,350 ms at 10,000 and 2,750 ms at 30,000.
test("the example controller connects everyone, sooner than the best fixed setting", async () => {
  for (const [devices, boundMs] of [
    [10_000, 50],
    [30_000, 2500],
  ]) {
    const scenario = { replications: 2, rach: { maxTransmissions: 200 }, traffic: { devices } };
    const { successProbability, meanDelayMs } = await metricsOf(custom(backoffControl), scenario);
    assert.is(successProbability.mean, 1);
    assert.ok(meanDelayMs.mean < boundMs, `${meanDelayMs.mean} ms at ${devices} devices`);
  }
});

test("cells stepped together play the replications of a run, and their rewards add up to the waiting", async () => {
  const given = { model: "rach", ...small, schemes: { a: { barring: { type: "fixed", factor: 0.8 } } } };
  const scenario = rach.schema.parse(given);
  const plan = planOf(scenario, "a");
  const station = stationOf(plan, { signal: "auto", updateMs: "auto" });
  const [[expected]] = await rach.simulate(
    scenario,
    { first: 0, count: 3, curves: false },
    {},
    { tick: async () => {} },
  );
  await withWorkspace(scenario, "a", async (workspace) => {
    const environment = new AccessEnvironment(workspace, {
      cells: 3,
      station,
      watch: Watch.boundaries,
      lossPenaltyS: 1000,
    });
    const actions = Int32Array.from([0, 1, 2].flatMap(() => [...standingAction(station, plan)]));
    const returns = [0, 0, 0];
    for (const cell of [0, 1, 2]) environment.reset(cell, { seed: 1, replication: cell });
    while (environment.terminated.includes(0)) {
      const going = [...environment.terminated].map((ended) => !ended);
      environment.step(actions);
      going.forEach((own, cell) => (returns[cell] += own ? environment.rewards[cell] : 0));
    }
    for (const cell of [0, 1, 2]) environment.score(cell);
    const { values } = environment.outcome();
    assert.equal(values, expected.values);
    returns.forEach((total, cell) => {
      const connected = 2000 * values.successProbability[cell];
      // Those that gave up had waited for under a second, or a few more if they were barred.
      const waitedS = -total - 1000 * (2000 - connected) - (connected * values.meanDelayMs[cell]) / 1000;
      assert.ok(waitedS > 0 && waitedS < 0.5 * (2000 - connected), `${waitedS} s`);
    });
  });
});

test.run();
