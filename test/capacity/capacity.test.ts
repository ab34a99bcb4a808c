import fc from "fast-check";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { cran } from "../../src/cran/model.ts";
import { rach } from "../../src/rach/model.ts";
import { formatCapacity } from "../../src/report/capacity.ts";
import { formatRequirement, parseRequirement } from "../../src/study/require.ts";
import { search } from "../../src/capacity/search.ts";
import { capacity } from "../../src/capacity/capacity.ts";
import { run } from "../../src/study/run.ts";
import { FLAWLESS } from "../rach/support.ts";
import { assertRefused } from "../support/assert.ts";

/** Searches a known function, whose interval narrows with the replications, for where it is at least 0. */
function searchOf(f, range, { smallest = false, noise = 0 } = {}) {
  const requirements = [{ metric: "f", relation: ">=", bound: 0 }];
  const steps = search({
    requirements,
    range,
    smallest,
    replications: { usual: 16, most: 1024, affordable: () => 1024 },
  });
  const probes = [];
  for (let state = steps.next(); ;) {
    if (state.done) return { ...state.value, probes };
    probes.push(state.value);
    const [mean, half] = [f(state.value.value), noise / Math.sqrt(state.value.replications)];
    state = steps.next({ metrics: { f: { mean, low: mean - half, high: mean + half } } });
  }
}

const wholes = { min: 0, max: 1000, whole: true, finest: 1 };

test("a threshold anywhere in the range is found to 0.5%, from the safe side", () => {
  const cases = fc.tuple(
    fc.constantFrom(-500, 0, 3),
    fc.integer({ min: 1, max: 1e6 }),
    fc.double({ min: 0.001, max: 0.999, noNaN: true }),
    fc.boolean(),
    fc.boolean(),
  );
  const property = fc.property(cases, ([min, width, share, whole, smallest]) => {
    const edge = min + share * width;
    const f = (x) => (smallest ? x - edge : edge - x);
    const { status, trial, probes } = searchOf(
      f,
      { min, max: min + width, whole, finest: whole ? 1 : width / 1024 },
      { smallest },
    );
    assert.is(status, "found");
    const short = f(trial.value);
    assert.ok(
      short >= 0 && short <= Math.max(whole ? 1 : 1e-5 * width, 0.0051 * Math.abs(edge)),
      `${trial.value} for ${edge}`,
    );
    assert.ok(
      probes.length < 100 &&
        probes.every(
          ({ value }) => value >= min && value <= min + width && (!whole || Number.isInteger(value)),
        ),
    );
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});

test("the scan finds a window that bisection alone would miss, and names what fails below it", () => {
  const { status, trial, hole } = searchOf((x) => Math.min(x - 20, 45 - x), wholes);
  assert.equal([status, trial.value, hole.value < 20], ["found", 45, true]);
});

test("none and all are told apart from an answer at the end of the range", () => {
  const outcome = (f) => (({ status, trial }) => [status, trial.value])(searchOf(f, wholes));
  assert.equal(
    outcome((x) => -1 - Math.abs(x - 500)),
    ["none", 500],
  );
  assert.equal(
    outcome(() => 1),
    ["all", 1000],
  );
  assert.equal(
    outcome((x) => x - 100),
    ["found", 1000],
  );
});

test("replications are added only near the boundary, and the safe end of the interval decides", () => {
  const { trial, probes } = searchOf((x) => 150 - x, wholes, { noise: 64 });
  assert.equal([trial.value, trial.replications], [148, 1024]);
  assert.ok(probes.every(({ value, replications }) => replications <= 16 || Math.abs(value - 150) <= 16));
});

// One try in one burst succeeds with chance (1 − 1/M)^(n−1).
const oneTry = {
  model: "rach",
  replications: 2000,
  traffic: { devices: 10, shape: "burst" },
  rach: { ...FLAWLESS, maxTransmissions: 1 },
  schemes: { plain: {} },
};
const half = { vary: "traffic.devices", require: "successProbability>=0.5" };

test("the largest number of devices, and the smallest of preambles, are those of the closed form", async () => {
  // 38 devices on 54 preambles give 0.5008, which may be too close to call; 39 give 0.491.
  const [most] = (await capacity(oneTry, half)).rows;
  assert.ok(most.status === "found" && [37, 38].includes(most.capacity), JSON.stringify(most));
  // 10 devices give 0.487 on 13 preambles, and 0.513 on 14.
  const [fewest] = (await capacity(oneTry, { ...half, vary: "rach.preambles", smallest: true })).rows;
  assert.is(fewest.capacity, 14);
});

test("other swept keys give a row each, a swept varied key gives way, and progress only rises", async () => {
  const shares = [];
  const sweep = { "rach.preambles": [4, 8], "traffic.devices": [1, 2] };
  const { rows } = await capacity(
    { ...oneTry, sweep },
    { ...half, max: 50, onProgress: ({ share }) => shares.push(share) },
  );
  assert.equal(
    rows.map(({ point, capacity }) => [point, capacity]),
    [
      [{ "rach.preambles": 4 }, 3],
      [{ "rach.preambles": 8 }, 6],
    ],
  );
  assert.equal(
    shares,
    shares.toSorted((a, b) => a - b),
  );
  assert.is(shares.at(-1), 1);
});

test("an auto key and an option of one scheme can be varied", async () => {
  const scenario = { model: "rach", replications: 4, traffic: { devices: 2000, shape: "burst" } };
  const require = ["successProbability>=0.99"];
  const { rows } = await capacity(scenario, { vary: "schemes.adaptive.barring.load", require, max: 100 });
  assert.equal(
    rows.map(({ scheme, status }) => [scheme, status]),
    [["adaptive", "found"]],
  );
  assert.ok(rows[0].capacity > 35 && rows[0].capacity < 100);
});

const tinyCran = {
  model: "cran",
  frames: 1,
  network: { sites: 9, sideM: 95 },
  access: { activeDevices: 40 },
};

test("it works for the beam and C-RAN models, and shows their success share", async () => {
  const beam = { model: "beam", replications: 50, schemes: { static: { type: "static" } } };
  const [row] = (
    await capacity(beam, { vary: "traffic.arrivalRate", require: "meanDelaySlots<=4", max: 600 })
  ).rows;
  assert.ok(
    row.status === "found" && row.metrics.meanDelaySlots.high <= 4 && row.metrics.meanDelaySlots.mean > 3.7,
  );
  assert.is(row.metrics.unservedShare.mean, 0);

  const question = { vary: "access.pilotSlots", require: "detectionRate>=0.7", smallest: true, max: 200 };
  const [slots] = (await capacity(tinyCran, question)).rows;
  assert.ok(slots.status === "found" && slots.metrics.detectionRate.low >= 0.7, JSON.stringify(slots));
});

test("classifiers are run only for a metric that they change", async () => {
  let calls = 0;
  const module = (frame) => (calls++, new Float32Array(frame.unknown.sector.length));
  const scenario = { ...tinyCran, schemes: { own: { type: "custom", module }, belief: { type: "belief" } } };
  const question = { vary: "access.pilotSlots", smallest: true, min: 4, max: 40 };
  const { rows } = await capacity(scenario, { ...question, require: "detectionRate>=0.7" });
  assert.equal([calls, rows.map(({ scheme }) => scheme)], [0, ["own", "belief"]]);

  const { replications, at } = rows[0];
  const direct = await run({ ...scenario, replications, access: { activeDevices: 40, pilotSlots: at } });
  for (const [i, { metrics }] of direct.rows.entries())
    assert.equal(rows[i].metrics.detectionRate, metrics.detectionRate);
  for (const name of cran.standIn.metrics)
    assert.equal(direct.rows[0].metrics[name], direct.rows[1].metrics[name], name);

  const [own, belief] = (await capacity(scenario, { ...question, require: "auc>=0.6" })).rows;
  assert.ok(own.status === "none" && belief.status !== "none");
});

test("a value that fails by far costs two replications, unless they agree exactly", () => {
  const asked = (noise) =>
    searchOf((x) => 100 - x, wholes, { noise }).probes.filter(({ value }) => value === 1000);
  assert.equal(
    [1, 0].map((noise) => asked(noise).map(({ replications }) => replications)),
    [[2], [2, 4]],
  );
  assert.is(searchOf(() => -100, wholes, { noise: 1 }).trial.replications, 16);
});

test("a value that leans towards failing is rejected on fewer added replications", () => {
  const { probes } = searchOf((x) => 488 - x, wholes, { noise: 64 });
  assert.is(probes.findLast(({ value }) => value === 500).replications, 48);
});

test("the user's own arrivals or sites are never swapped for a number", async () => {
  const logged = { model: "rach", traffic: { file: [0, 0.5, 1] } };
  for (const vary of ["traffic.devices", "traffic.periodS"]) {
    await assertRefused(() => capacity(logged, { ...half, vary }), /list or file in traffic\.file/);
  }
  const sites = [
    [0, 0],
    [50, 0],
    [0, 50],
  ].map(([xM, yM], i) => ({ id: `${i}`, xM, yM }));
  await assertRefused(
    () =>
      capacity(
        { model: "cran", network: { sites } },
        { vary: "network.sites", require: "detectionRate>0.5" },
      ),
    /list or file in network\.sites/,
  );
});

test("a value that is refused while it runs is named", async () => {
  const jammed = {
    ...tinyCran,
    frames: 300,
    network: { sites: 1, sideM: 5 },
    access: { probability: 1, pilotSlots: 1 },
  };
  await assertRefused(
    () => capacity(jammed, { vary: "access.arrivalRate", require: "detectionRate>0.5", max: 20 }),
    /cannot try 20; .*--max.*queue has grown/,
  );
});

test("--min and --max are suggested only where the key goes further", async () => {
  const notes = async (max) =>
    (
      await capacity({ ...oneTry, replications: 20 }, { ...half, vary: "rach.preambles", min: 500, max })
    ).rows[0].notes.join();
  assert.match(await notes(600), "--max searches higher");
  assert.not.match(await notes(1024), "--max searches");
});

test("the table says plainly when nothing or everything qualifies", async () => {
  const print = async (range) => formatCapacity(await capacity(oneTry, { ...half, ...range }));
  assert.match(
    await print({ min: 100, max: 200 }),
    /none \(nearest: 100\)[^]*No value tried from 100 to 200/,
  );
  assert.match(
    await print({ min: 1, max: 20 }),
    /Success \(%\)[^]*20 \(all qualify\)[^]*Every value tried from 1 to 20/,
  );
});

test("a question that cannot be answered is refused with the reason", async () => {
  for (const [change, message] of [
    [{ require: "meanDelayMs<=100" }, /counts only the devices that get through.*successProbability/],
    [{ require: ["p90DelayMs<=100", "collisionProbability<0.1"] }, /Add a requirement on successProbability/],
    [{ require: [] }, /--require is missing/],
    [{ require: "successProbability" }, /In a shell, quote it/],
    [{ require: "sucessProbability>=0.9" }, /Did you mean "successProbability"/],
    [{ require: "successProbability>=99" }, /write 0.99 or 99%/],
    [{ require: "successProbability>=100%" }, /100% can never be shown/],
    [{ require: "coverageLossShare<=0" }, /0% can never be shown/],
    [{ vary: "traffic.device" }, /Did you mean "devices"/],
    [{ vary: "traffic.shape" }, /not a number/],
    [{ vary: "seed" }, /cannot be varied/],
    [{ vary: "schemes.plan.beams" }, /Did you mean "plain"/],
    [{ min: 9, max: 3 }, /--min is 9/],
    [{ max: 2.5 }, /traffic\.devices: is 2.5, but must be a whole number/],
    [{ max: 1e9 }, /traffic\.devices: is 1000000000/],
    [{ maxReplications: 5 }, /--max-replications is 5/],
  ] as const) {
    await assertRefused(() => capacity(oneTry, { ...half, ...change }), message);
  }
});

test("a rare failure is not taken for none, and a true 99.99% is found with the trials that it needs", async () => {
  const question = { vary: "traffic.devices", require: "successProbability>=99.99%" };
  // One omnidirectional antenna leaves 0.2% of the devices out of coverage, however few they are.
  const [omni] = (
    await capacity({ model: "rach", schemes: { omni: { beams: 1 } } }, { ...question, max: 200 })
  ).rows;
  assert.equal([omni.status, omni.capacity], ["none", null]);

  const plain = { model: "rach", schemes: { plain: {} } };
  const [few] = (await capacity(plain, { ...question, max: 20 })).rows;
  assert.is(few.capacity, 20);
  // With no failure in n trials, the 97.5% bound on their share is 3.7 / n.
  assert.ok(20 * few.replications > 3.7e4, `${few.replications} replications`);

  for (const change of [{ maxReplications: 100 }, { require: "successProbability>=0.999999999999" }]) {
    const [row] = (await capacity(plain, { ...question, max: 20, ...change })).rows;
    assert.is(row.status, "none");
    assert.match(row.notes[0], "could be shown");
  }
});

test("aborting stops the search", async () => {
  const stop = new AbortController();
  const error = await capacity(oneTry, {
    ...half,
    signal: stop.signal,
    onProgress: () => stop.abort(),
  }).catch((thrown) => thrown);
  assert.is(error.name, "AbortError");
});

test("any text is a requirement that prints and parses back, or gets one clear error", () => {
  const names = [...Object.keys(rach.metrics), "constructor", "__proto__", ""];
  const numbers = fc.oneof(
    fc.double().map(String),
    fc.constantFrom("0.5", ".5", "5.", "99", "1e999", "0x1", "1,5", ""),
  );
  const shaped = fc.tuple(
    fc.constantFrom(...names),
    fc.constantFrom(">=", " <= ", "<", "≥", "=", "=>", ">>"),
    numbers,
    fc.constantFrom("", "", "%", " ms", "\n"),
  );
  let accepted = 0;
  const property = fc.property(
    fc.oneof(
      fc.string({ unit: "binary" }),
      shaped.map((parts) => parts.join("")),
    ),
    (text) => {
      let requirement;
      try {
        requirement = parseRequirement(text, rach);
      } catch (error) {
        return assert.ok(error.name === "InputError" && error.message.startsWith("--require "), error.stack);
      }
      accepted++;
      assert.ok(Number.isFinite(requirement.bound));
      assert.equal(parseRequirement(formatRequirement(requirement), rach), requirement);
    },
  );
  fc.assert(property, { seed: 1, numRuns: 5000 });
  assert.ok(accepted > 100);
  assert.is(parseRequirement(" successProbability ≥ 99.9 % ", rach).bound, 0.999);
});

test.run();
