import fc from "fast-check";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { decodeMemory, encodeMemory } from "../../../src/links/files/memory-file.ts";
import { assertRefused } from "../../support/assert.ts";
import { ROW, SMALL, classifyAll, filesOf, rowOptions, simulate } from "../support.ts";

const run = simulate({ ...SMALL, frames: 6, receiver: { captureDb: 12 } });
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
  const newer = saved.with(new TextDecoder().decode(saved).indexOf('"format":2') + 9, "3".charCodeAt(0));
  await assertRefused(() => resume(newer), /has format 3, but this version reads formats 1 to 2/);
  await assertRefused(() => resume(new Uint8Array()), /is not a memory/);
});

test("a frame that the memory has learned is refused, under any number and however long ago", async () => {
  const bytes = (await resume(saved)).job.saveMemory();
  await assertRefused(
    () => resume(bytes, part(0, 1)),
    /reports.csv: frame 0 is one that old.memory has already learned/,
  );
  const overlapping = filesOf({ ...run, frames: [run.frames[2], run.frames[1]] });
  await assertRefused(() => resume(bytes, overlapping), /frame 1 is one that old.memory has already/);
});

test("a tiny frame may come again under another number, and an empty one under any", async () => {
  const empty = "5,0,west,0,silence,,";
  const memory = named((await classifyAll(rowOptions([...ROW.lines, empty]))).job.saveMemory());
  await assertRefused(() => classifyAll(rowOptions(ROW.lines, { memory })), /frame 0 is one that/);
  const later = ROW.lines.map((line) => line.replace(/^0/, "1"));
  assert.is((await classifyAll(rowOptions([...later, empty], { memory }))).summary.frames, 2);
});

test("a custom classifier has a memory only if it keeps nothing of its own", async () => {
  const method = (keeps) => ({
    type: "custom",
    module({ unknown }, { memory }) {
      if (keeps) memory.seen = true;
      return unknown.sector;
    },
  });
  const bytes = (await classifyAll({ ...part(0, 1), method: method(false) })).job.saveMemory();
  assert.is((await resume(bytes, { method: method(false) })).summary.frames, 1);
  await assertRefused(
    () => resume(bytes, { method: method(true) }),
    /memory: cannot hold what your classifier keeps/,
  );
  const { job } = await classifyAll({ ...part(0, 1), method: method(true) });
  await assertRefused(() => job.saveMemory(), /memory: cannot hold/);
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
