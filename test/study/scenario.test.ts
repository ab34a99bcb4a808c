import fc from "fast-check";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { presets, run } from "../../src/index.ts";
import { planStudy } from "../../src/study/run.ts";
import { formatScenario } from "../../src/study/scenario/template.ts";
import { parseScenario, withSetting } from "../../src/study/scenario/text.ts";
import { assertRefused } from "../support/assert.ts";

const filled = async (scenario, ...settings) =>
  (await planStudy(settings.reduce(withSetting, scenario))).scenario;
const beam = { model: "beam" };

const faults = [
  [{}, /^model: is missing.*beam, cran, rach/],
  [{ model: "baem" }, /^model: is "baem". Did you mean "beam"/],
  [[1], /a scenario is a group of keys/],
  [{ ...beam, trafic: {} }, /^trafic: unknown key. Did you mean "traffic"/],
  [{ ...beam, arrivalRate: 3 }, /Did you mean "traffic.arrivalRate"/],
  [{ ...beam, cell: { beams: 2.5 } }, /^cell.beams: is 2.5, but must be a whole number from 1 to/],
  [{ ...beam, cell: { radiusKm: "1,5" } }, /^cell.radiusKm: is "1,5", but must be a number.*\(km\)/],
  [{ ...beam, cell: { radiusKm: NaN } }, /^cell.radiusKm: is NaN/],
  [{ ...beam, traffic: { hotspot: "any" } }, /^traffic.hotspot: is "any", but must be .* or "random"/],
  [{ ...beam, traffic: { sectorRates: [1, -2] } }, /^traffic.sectorRates.1: is -2/],
  [{ ...beam, traffic: { sectorRates: [1], arrivalRate: 2 } }, /stands in for traffic.arrivalRate/],
  [{ ...beam, schemes: { a: { type: "statik" } } }, /^schemes.a.type: is "statik". Did you mean "static"/],
  [
    { ...beam, schemes: { a: { type: "fixed", edges: [0] } } },
    /^schemes.a.edges: unknown key. Did you mean "edgesDeg"/,
  ],
  [{ ...beam, schemes: {} }, /^schemes: has 0 entries/],
  [{ ...beam, schemes: JSON.parse('{"__proto__":{"type":"static"}}') }, /cannot be a label/],
  [{ ...beam, sweep: { "cell.beams": 3 } }, /^sweep.cell.beams: is 3, but must be a list/],
  [{ ...beam, sweep: { "cell.beams": [3, 0] } }, /^cell.beams: is 0/],
  [
    { ...beam, sweep: { "cell.beams": [2, 4], cell: [{}] } },
    /^sweep.cell: would undo the sweep of cell.beams/,
  ],
  [
    { ...beam, sweep: { "traffic.arrivalRate": [1, 2], "traffic.sectorRates": [[9, 9]] } },
    /^sweep.traffic.sectorRates: would undo the sweep of traffic.arrivalRate/,
  ],
  [{ ...beam, sweep: { "cell.beems": [3] } }, /Did you mean "beams"/],
  [
    { ...beam, sweep: { seed: Array(400).fill(1), stopBacklog: Array(400).fill(1) } },
    /^sweep: has 160000 points/,
  ],
  [
    { model: "cran", network: { sites: "sites.csv" } },
    /^network.sites: names the file "sites.csv".*rachlab\/node/,
  ],
];
for (const [scenario, message] of faults)
  test(`refuses with ${message.source}`, () => assertRefused(() => planStudy(scenario), message));

test("every preset, once filled in or printed by init, is the same scenario", async () => {
  for (const preset of Object.values(presets)) {
    const scenario = await filled(preset);
    assert.equal(await filled(JSON.parse(JSON.stringify(scenario))), scenario);
    assert.equal(await filled(parseScenario(formatScenario(scenario, "heading"), "s.yaml")), scenario);
  }
});

test("a saved scenario gives the same rows, also where the sweep changes which keys exist", async () => {
  const sweeps = [
    { "schemes.a.type": ["adaptive", "static", "random"] },
    {
      "traffic.sectorRates": [
        [9, 1],
        [1, 2, 3],
      ],
      seed: [1, 2],
    },
  ];
  for (const sweep of sweeps) {
    const result = await run({ ...beam, replications: 5, schemes: { a: { type: "static" } }, sweep });
    assert.equal(await run(parseScenario(JSON.stringify(result), "result.json")), result);
  }
});

test("a point of a sweep has the rows of the same scenario run alone", async () => {
  const { rows } = await run({
    ...beam,
    replications: 50,
    sweep: { "cell.beams": [3, 5], "traffic.arrivalRate": [20, 40] },
  });
  const alone = await run({ ...beam, replications: 50, cell: { beams: 5 }, traffic: { arrivalRate: 20 } });
  const point = { "cell.beams": 5, "traffic.arrivalRate": 20 };
  assert.equal(
    rows.slice(2 * alone.rows.length, 3 * alone.rows.length),
    alone.rows.map((row) => ({ ...row, point })),
  );
});

test("a setting displaces rival keys, ends a sweep, reaches default schemes and dotted labels, and removes with null", async () => {
  const rates = await filled(
    presets["beam-compare"],
    "traffic.sectorRates=[1, 2]",
    "traffic.sectorRates.1=5",
  );
  assert.equal([rates.traffic.sectorRates, rates.traffic.arrivalRate], [[1, 5], undefined]);
  assert.is((await filled(rates, "traffic.arrivalRate=7")).traffic.sectorRates, undefined);
  assert.equal((await filled(beam, "sweep.seed=[1,2]", "sweep.cell.beams=[3]", "seed=4")).sweep, {
    "cell.beams": [3],
  });
  assert.is(
    (await filled(beam, "schemes.static.receiver.anyBeam=true")).schemes.static.receiver.anyBeam,
    true,
  );
  assert.not("static" in (await filled(beam, "schemes.static=null")).schemes);
  const dotted = { ...beam, schemes: { "v1.2": { type: "static" } } };
  assert.is((await filled(dotted, "schemes.v1.2.type=random")).schemes["v1.2"].type, "random");
});

test("a sweep whose rows would not fit in memory is refused at its start", async () => {
  const seeds = (length) => ({ seed: Array.from({ length }, (_, i) => i) });
  const schemes = (length, scheme) => Object.fromEntries(Array.from({ length }, (_, i) => [`s${i}`, scheme]));
  const many = { ...beam, schemes: schemes(6, { type: "static" }), sweep: seeds(100_000) };
  await assertRefused(() => planStudy(many), /^sweep: gives 600000 rows/);
  const long = { model: "rach", replications: 1, schemes: schemes(100, {}), sweep: seeds(2000) };
  await assertRefused(() => run(long), /^sweep: would give about [\d.]+ GB of rows/);
});

test("a sweep never undoes a setting in silence", async () => {
  const rival = await filled(beam, "sweep.traffic.arrivalRate=[1, 2]", "traffic.sectorRates=[3, 4]");
  assert.equal([rival.traffic.sectorRates, rival.sweep], [[3, 4], undefined]);
  const whole = { ...beam, sweep: { cell: [{ preambles: 5 }, { preambles: 6 }] } };
  await assertRefused(
    () => filled(whole, "cell.beams=3"),
    /^cell.beams: would have no effect.*sweep.cell.beams/,
  );
  assert.is((await filled(whole, "sweep.cell.beams=[3]")).cell.beams, 3);
});

test("YAML faults name their line, and aliases cannot blow up", async () => {
  await assertRefused(() => parseScenario("model: beam\nseed: 1\nseed: 2\n", "s.yaml"), /^s.yaml, line 3: /);
  await assertRefused(() => parseScenario("a: &a [*a]\n", "s.yaml"), /^s.yaml, line 1: /);
  const layers = Array.from({ length: 30 }, (_, i) => `k${i + 1}: &k${i + 1} [*k${i}, *k${i}, *k${i}]`);
  await assertRefused(() => parseScenario(["k0: &k0 x", ...layers].join("\n"), "s.yaml"), /alias/);
  assert.is((await filled(parseScenario("model: beam\ntraffic:\n", "s.yaml"))).traffic.arrivalRate, 300);
});

test("any setting is applied or refused as bad input, and changes nothing else", async () => {
  const names = [
    "model",
    "sweep",
    "schemes",
    "static",
    "type",
    "traffic",
    "sectorRates",
    "cell",
    "beams",
    "network",
    "sites",
    "0",
    "",
    "__proto__",
    "constructor",
    "length",
  ];
  const path = fc
    .array(fc.constantFrom(...names), { minLength: 1, maxLength: 4 })
    .map((parts) => parts.join("."));
  const value = fc.oneof(
    fc.json({ maxDepth: 2 }),
    fc.string(),
    fc.constantFrom("null", "cran", "[1,2]", ".inf", "{}", "!!binary aGk=", "*a"),
  );
  const before = JSON.stringify(presets);
  const property = fc.asyncProperty(fc.array(fc.tuple(path, value), { maxLength: 3 }), async (settings) => {
    await filled(presets["beam-compare"], ...settings.map((pair) => pair.join("="))).catch((error) =>
      assert.is(error.name, "InputError", error.stack),
    );
  });
  await fc.assert(property, { seed: 1, numRuns: 2000 });
  assert.is(JSON.stringify(presets), before);
  assert.equal(Object.keys(Object.prototype), []);
});

test.run();
