import fc from "fast-check";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { BeamEnvironment } from "../../src/beam/index.ts";
import { assertClose, assertProportion, assertRefused } from "../support/assert.ts";
import { A1, delayOf, playOut, rowsOf } from "./support.ts";

const sum = (values) => values.reduce((a, b) => a + b, 0);

test("episode n of a seed is replication n of a run, by index or by edges", async () => {
  const row = (await rowsOf({ A1 }, { seed: 7, replications: 3 })).A1;
  for (const action of [0, A1.edgesDeg]) {
    const environment = new BeamEnvironment({ stopBacklog: 10 });
    const delays = [7, undefined, undefined].map((seed) => {
      environment.reset(seed);
      const steps = playOut(environment, action);
      const { served, meanDelaySlots } = steps.at(-1).info;
      assert.is(meanDelaySlots, -sum(steps.map((step) => step.reward)) / served);
      return meanDelaySlots;
    });
    assertClose(sum(delays) / 3, delayOf(row).mean, 1e-12);
    environment.reset(7, { replication: 1 });
    assert.is(playOut(environment, action).at(-1).info.meanDelaySlots, delays[1]);
  }
});

test("an episode runs at least one slot, and terminated is kept apart from truncated", () => {
  const ending = (options) => {
    const environment = new BeamEnvironment(options);
    environment.reset();
    const { terminated, truncated, info } = playOut(environment, 0).at(-1);
    return [terminated, truncated, info.slot];
  };
  assert.equal(ending({ traffic: { arrivalRate: 0 }, maxSlots: 1 }), [true, false, 1]);
  assert.equal(ending({ traffic: { arrivalRate: 0, arrivalSlots: 5 } }), [true, false, 5]);
  assert.equal(ending({ maxSlots: 4 }), [false, true, 4]);
});

test("devices are conserved, and the snapshot agrees with the backlog and the rewards", () => {
  const options = fc.record({
    seed: fc.nat(),
    maxSlots: fc.constant(12),
    traffic: fc.record({
      sectorRates: fc.array(fc.constantFrom(0, 0.5, 3, 40), { minLength: 1, maxLength: 9 }),
      arrivalSlots: fc.integer({ min: 1, max: 5 }),
      driftDegPerSlot: fc.integer({ min: -200, max: 200 }),
    }),
    cell: fc.record({ preambles: fc.constantFrom(1, 48) }),
    receiver: fc.record({ anyBeam: fc.boolean(), cancellation: fc.boolean() }),
  });
  const conserved = fc.property(options, (given) => {
    const environment = new BeamEnvironment(given);
    const { sectors } = environment;
    environment.reset();
    const steps = playOut(environment, [-10, 20, 200]);
    for (const { observation, info } of steps) assert.is(info.served + sum(observation), info.arrived);

    const { slot, edgesDeg, devices } = environment.snapshot();
    assert.equal(edgesDeg, [-10, 20, 200]);
    const backlog = Array(sectors).fill(0);
    let failures = 0;
    devices.servedSlot.forEach((servedSlot, i) => {
      if (servedSlot < 0) backlog[Math.abs(Math.round((devices.angleDeg[i] * sectors) / 360))]++;
      failures += (servedSlot < 0 ? slot : servedSlot) - devices.arrivalSlot[i];
    });
    assert.equal(backlog, steps.at(-1).observation);
    assert.is(failures + sum(steps.map((step) => step.reward)), 0);
  });
  fc.assert(conserved, { seed: 1, numRuns: 60 });
});

test("the delay CDF counts each device from its own arrival", async () => {
  const keys = { traffic: { arrivalRate: 40, arrivalSlots: 6 }, stopBacklog: 10 };
  const environment = new BeamEnvironment(keys);
  environment.reset();
  playOut(environment, 0);
  const { servedSlot, arrivalSlot } = environment.snapshot().devices;
  const delays = [...servedSlot].flatMap((slot, i) => (slot < 0 ? [] : [slot - arrivalSlot[i]]));
  const { x, y } = (await rowsOf({ A1 }, { ...keys, replications: 1 })).A1.curves.delayCdf;
  assert.is(x.at(-1), Math.max(...delays));
  x.forEach((slots, k) =>
    assertClose(y[k], delays.filter((own) => own <= slots).length / delays.length, 1e-12),
  );
});

test("devices are even over the area, and the hot sector has ρ/(1 + ρ) of them", () => {
  const environment = new BeamEnvironment({ traffic: { arrivalRate: 40_000, hotspotRatio: 3, hotspot: 2 } });
  const { observation, info } = environment.reset();
  assertClose(info.arrived, 40_000, 4 * 200);
  observation.forEach((count, j) => assertProportion(count, info.arrived, j === 2 ? 0.75 : 0.05));
  const { distanceKm, angleDeg } = environment.snapshot().devices;
  assertProportion(distanceKm.filter((km) => km < 5).length, info.arrived, 0.25);
  assertProportion(angleDeg.filter((angle) => angle > 90 && angle < 105).length, info.arrived, 0.75 / 4);
});

test("a drifting hot spot shares its arrivals between the sectors that it straddles", () => {
  const traffic = { sectorRates: [4000, 0, 0, 0], arrivalSlots: 4, driftDegPerSlot: -30 };
  const environment = new BeamEnvironment({ traffic, maxSlots: 4 });
  environment.reset();
  playOut(environment, 0);
  const { angleDeg, arrivalSlot } = environment.snapshot().devices;
  for (let slot = 0; slot < 4; slot++) {
    const angles = angleDeg.filter((_, i) => arrivalSlot[i] === slot);
    assertProportion(angles.filter((angle) => angle > 225).length, angles.length, slot / 3, `slot ${slot}`);
  }
});

test("misuse is refused, and leaves the episode as it was", async () => {
  await assertRefused(() => new BeamEnvironment({ cell: { beems: 3 } }), /cell\.beems.*Did you mean "beams"/);
  const environment = new BeamEnvironment();
  await assertRefused(() => environment.step(0), /call reset\(\) first/);
  environment.reset();
  for (const action of [3, -1, 0.5, NaN])
    await assertRefused(() => environment.step(action), /action: is .*0 to 2/);
  await assertRefused(() => environment.step([5, 1]), /action: is \[5,1\]: edges must rise/);
  assert.is(playOut(environment, 1)[0].info.slot, 1);
  await assertRefused(() => environment.step(0), /call reset\(\) first/);
});

test.run();
