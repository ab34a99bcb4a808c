// `sees: receiver`: what a base station learns from a slot, and the controllers that have nothing else.
import fc from "fast-check";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { BeamEnvironment } from "../../src/beam/index.ts";
import { policyFromFiles } from "../../src/learn/index.ts";
import { run } from "../../src/study/run.ts";
import { assertClose, assertProportion, assertRefused } from "../support/assert.ts";
import { A1, delayOf, excessOverStatic, playOut, rowsOf } from "./support.ts";

const sees = "receiver";
const estimated = { type: "adaptive", sees };
const TURNED_DEG = [0, 60, 120, 180, 240, 300];
const sum = (values) => values.reduce((a, b) => a + b, 0);

test("each served device is decoded at one beam: without anyBeam, the one whose span holds it", () => {
  const options = fc.record({
    seed: fc.nat(),
    traffic: fc.record({ arrivalRate: fc.constantFrom(0, 3, 200), sectors: fc.constantFrom(1, 6, 9) }),
    cell: fc.record({ preambles: fc.constantFrom(1, 48), frontToBackDb: fc.constantFrom(0, 20) }),
    receiver: fc.record({ anyBeam: fc.boolean(), cancellation: fc.boolean() }),
  });
  const layouts = fc.constantFrom([0], TURNED_DEG, A1.edgesDeg, [10, 20, 40, 80, 160, 200, 250, 300, 310]);
  const holds = fc.property(options, layouts, (keys, edgesDeg) => {
    const environment = new BeamEnvironment({ ...keys, sees, maxSlots: 4 });
    environment.reset();
    const steps = playOut(environment, edgesDeg);
    const { angleDeg, servedSlot } = environment.snapshot().devices;
    const beamOf = (angle) =>
      edgesDeg.findLastIndex((edge) => edge <= ((angle - edgesDeg[0] + 720) % 360) + edgesDeg[0]);
    for (const [slot, { reception }] of steps.entries()) {
      const beams = [...angleDeg].filter((_, i) => servedSlot[i] === slot).map(beamOf);
      const byBeam = edgesDeg.map((_, b) => beams.filter((beam) => beam === b).length);
      assert.equal(reception.edgesDeg, edgesDeg);
      assert.is(sum(reception.decoded), beams.length);
      if (!keys.receiver.anyBeam) assert.equal(reception.decoded, byBeam);
      assert.ok(reception.heard.every((heard) => heard >= 0 && heard <= keys.cell.preambles));
    }
  });
  fc.assert(holds, { seed: 1, numRuns: 60 });
});

test("with no noise, one antenna hears the share 1 - e^(-λ/M) of the preambles", () => {
  const environment = new BeamEnvironment({
    sees,
    traffic: { arrivalRate: 60 },
    receiver: { noiseDbm: -250 },
  });
  const episodes = 500;
  let heard = 0;
  for (let i = 0; i < episodes; i++) {
    environment.reset();
    heard += environment.step([0]).reception.heard[0];
  }
  assertProportion(heard, 48 * episodes, 1 - Math.exp(-60 / 48));
});

test("devices that cannot be heard leave no trace in an observation", () => {
  const seen = (traffic) => {
    const environment = new BeamEnvironment({ sees, traffic, receiver: { noiseDbm: 100 }, maxSlots: 5 });
    const steps = [environment.reset(), ...playOut(environment, 0)];
    return steps.map(({ observation, reception }) => ({ observation, reception }));
  };
  assert.equal(seen({ arrivalRate: 30, hotspot: 1 }), seen({ arrivalRate: 900, hotspot: 5 }));
});

test("one slot finds the hot sector, not its mirror image, and the size of the backlog", () => {
  for (const hotspot of [0, 2, 5]) {
    const environment = new BeamEnvironment({ sees, traffic: { hotspot } });
    let [found, estimate, waiting] = [0, 0, 0];
    for (let i = 0; i < 100; i++) {
      environment.reset();
      const { observation, info } = environment.step(TURNED_DEG);
      found += Number(observation.indexOf(Math.max(...observation)) === hotspot);
      estimate += sum(observation);
      waiting += info.arrived - info.served;
    }
    assert.ok(found >= 98, `found ${found} times in 100`);
    // The manual says that it is about a quarter too high here.
    assertClose(estimate / waiting, 1, 0.3, "the estimate over the truth");
  }
});

test("a user's controller gets the environment's estimate and reception, and seeing changes no outcome", async () => {
  const calls = [];
  const module = (backlog, { slot, reception }) => {
    calls[slot] = { observation: backlog, reception: reception ?? undefined };
    return A1.edgesDeg;
  };
  const rows = await rowsOf({ A1, mine: { type: "custom", sees, module } }, { replications: 1 });
  assert.equal(rows.mine.metrics, rows.A1.metrics);

  const environment = new BeamEnvironment({ sees, stopBacklog: 10 });
  const steps = [environment.reset(), ...playOut(environment, 0)].slice(0, -1);
  assert.equal(
    calls.slice(0, steps.length),
    steps.map(({ observation, reception }) => ({ observation, reception })),
  );
});

test("adaptive beats a hand-made rule with the hot sector anywhere, and uneven first beams help under that load", async () => {
  const uneven = { ...estimated, firstEdgesDeg: [4, 56, 124, 176, 244, 296] };
  const rows = await rowsOf({ estimated, uneven }, { replications: 6000, traffic: { hotspot: "random" } });
  // Turned beams in the first slot, then five narrow ones on the sector that decoded most, take 3.80.
  assert.ok(delayOf(rows.estimated).high < 3.8, `${delayOf(rows.estimated).high}`);
  assert.ok(delayOf(rows.uneven).high < 3.75, `${delayOf(rows.uneven).high}`);
});

test("adaptive is never 1% worse than static on even traffic", async () => {
  for (const beams of [2, 3, 6, 8, 12])
    for (const arrivalRate of [30, 300, 1000])
      for (const noiseDbm of [-140, -110]) {
        const keys = { cell: { beams }, traffic: { arrivalRate, hotspotRatio: 0.2 }, receiver: { noiseDbm } };
        assert.ok((await excessOverStatic(estimated, keys, 30_000)) < 0.01, JSON.stringify(keys));
      }
});

test("nor where an episode is little more than its blind first slot, which uneven beams would make 4% worse", async () => {
  const keys = { traffic: { arrivalRate: 15, hotspotRatio: 0.2 }, receiver: { noiseDbm: -120 } };
  assert.ok((await excessOverStatic(estimated, keys, 600_000)) < 0.01);
});

test("it follows a moving hot spot", async () => {
  const traffic = { arrivalRate: 30, arrivalSlots: 60, driftDegPerSlot: -3 };
  const rows = await rowsOf({ static: { type: "static" }, estimated }, { replications: 100, traffic });
  assert.ok(delayOf(rows.estimated).high < 0.95 * delayOf(rows.static).low);
});

test("the DDQN learns from the estimate, and its policy remembers what it saw", async () => {
  let files;
  const scenario = { model: "beam", stopBacklog: 10, traffic: { hotspot: "random" } };
  const ddqn = { type: "ddqn", learner: "fused", sees, episodes: 1000 };
  const [trained] = (
    await run({ ...scenario, schemes: { ddqn } }, { onPolicy: (saved) => (files = saved.files) })
  ).rows;
  // The best constant action takes 6.41.
  assert.ok(delayOf(trained).mean < 4.9, `${delayOf(trained).mean}`);

  const saved = { type: "ddqn", policy: await policyFromFiles(files) };
  const { same, oracle } = await rowsOf({ same: saved, oracle: { ...saved, sees: "backlog" } }, scenario);
  assert.equal(same.metrics, trained.metrics);
  assert.not.match(same.notes.join(), "trained with");
  assert.match(oracle.notes.join(), "trained with sees: receiver, but is run with sees: backlog");

  const edited = { ...files, "model.json": files["model.json"].replace('"receiver"', '"backlog"') };
  await assertRefused(() => policyFromFiles(edited), /checksum/);
});

test.run();
