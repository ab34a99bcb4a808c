import fc from "fast-check";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { decodeMemory, encodeMemory } from "../../../src/links/files/memory-file.ts";
import { assertRefused } from "../../support/assert.ts";
import { SMALL, classifyAll, filesOf, simulate } from "../support.ts";

const run = simulate({ ...SMALL, frames: 6 });
const part = (from, to) => filesOf({ ...run, frames: run.frames.slice(from, to) });
const named = (bytes) => ({ name: "old.memory", bytes });
const saved = (await classifyAll(part(0, 1))).job.saveMemory();
const resume = (bytes, more = {}) => classifyAll({ ...part(1, 2), memory: named(bytes), ...more });

for (const method of [
  { type: "belief" },
  { type: "belief", memory: 16 },
  { type: "als", window: 3, rank: 20 },
  { type: "subspace", rank: 20 },
]) {
  test(`resuming gives the scores of one pass: ${JSON.stringify(method)}`, async () => {
    const whole = await classifyAll({ ...part(0, 6), method });
    let memory;
    const scores = [];
    for (const [from, to] of [
      [0, 1],
      [1, 4],
      [4, 6],
    ]) {
      const { job, scores: more } = await classifyAll({ ...part(from, to), method, memory });
      scores.push(...more);
      memory = named(job.saveMemory());
    }
    assert.equal(scores, whole.scores);
    assert.equal(memory.bytes, whole.job.saveMemory());
    assert.not.equal((await classifyAll({ ...part(4, 6), method })).scores.slice(-100), scores.slice(-100));
  });
}

test("a memory of another network, method or format is refused", async () => {
  const moved = run.sites.map((site, b) => (b === 3 ? { ...site, xM: site.xM + 1 } : site));
  await assertRefused(
    () => resume(saved, { sites: moved }),
    /old.memory: was saved for sites with other names, positions/,
  );
  await assertRefused(() => resume(saved, { sites: moved.slice(1) }), /with sites 25, not 24/);
  await assertRefused(() => resume(saved, { sectors: 6 }), /with sectors 4, not 6/);
  await assertRefused(() => resume(saved, { thresholdDb: -20 }), /with threshold -18, not -20/);
  await assertRefused(() => resume(saved, { method: "als" }), /with method "belief", not "als"/);
  const newer = saved.with(new TextDecoder().decode(saved).indexOf('"format":1') + 9, "2".charCodeAt(0));
  await assertRefused(() => resume(newer), /has format 2, but this version reads format 1/);
  await assertRefused(() => resume(new Uint8Array()), /is not a memory/);
});

test("any changed byte, and any cut, is noticed", async () => {
  const place = fc.oneof(fc.nat(300), fc.nat(saved.length - 1));
  const holds = async (at, flip) => {
    await assertRefused(() => resume(saved.with(at, saved[at] ^ flip)), /^old.memory: /);
    await assertRefused(() => resume(saved.slice(0, at)), /^old.memory: /);
  };
  await fc.assert(fc.asyncProperty(place, fc.integer({ min: 1, max: 255 }), holds), {
    seed: 1,
    numRuns: 100,
  });
});

test("nonsense with a right checksum is refused or gives finite scores", async () => {
  const memory = decodeMemory(saved, "saved");
  const { devices } = memory.arrays;
  const change = fc.tuple(fc.nat(devices.length - 1), fc.oneof(fc.integer(), fc.nat(25_600), fc.nat(3)));
  const outcomes = new Set();
  const holds = async ([at, word]) => {
    const result = await resume(
      encodeMemory({ ...memory, arrays: { devices: devices.with(at, word) } }),
    ).catch((error) => error);
    outcomes.add(result.name);
    assert.ok(result.name === "InputError" || result.scores?.every(Number.isFinite), result.stack);
  };
  await fc.assert(fc.asyncProperty(change, holds), { seed: 1, numRuns: 60 });
  assert.is(outcomes.size, 2);
  await assertRefused(
    () => resume(encodeMemory({ ...memory, arrays: {} })),
    /old.memory: It holds no remembered devices/,
  );
});

test.run();
