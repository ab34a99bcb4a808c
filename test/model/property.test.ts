// Walks each model's declared keys, so that a new key is covered as soon as it exists.
import fc from "fast-check";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { childKey, isTree, keysWithin, rootKey } from "../../src/model/tree.ts";
import { figuresOf } from "../../src/report/figures.ts";
import { formatResult } from "../../src/report/terminal.ts";
import { models } from "../../src/study/models.ts";
import { planStudy, runPlan } from "../../src/study/run.ts";
import { withKey } from "../../src/study/scenario/edit.ts";

const RUNS = Number(process.env.RACHLAB_FUZZ_RUNS ?? 150);
const SEED = Number(process.env.RACHLAB_FUZZ_SEED ?? 1);
/** Longer scenarios are checked and costed, but not run. */
const MOST_MS = 150;

const typed = (...types) => Object.fromEntries(types.map((type) => [type, { type }]));
const small = {
  beam: {
    replications: 2,
    maxSlots: 200,
    traffic: { arrivalRate: 40 },
    schemes: {
      ...typed("static", "random", "adaptive"),
      fixed: { type: "fixed", edgesDeg: [0, 90] },
      ddqn: { type: "ddqn", learner: "fused", episodes: 3, validation: { episodes: 2 } },
    },
  },
  cran: {
    replications: 2,
    frames: 1,
    network: { sites: 6, sideM: 80 },
    access: { arrivalRate: 20, pilotSlots: 24 },
    schemes: {
      ...typed("baseline", "centroid", "belief"),
      als: { type: "als", rank: 30 },
      subspace: { type: "subspace", rank: 10 },
      gradient: { type: "gradient", rank: 30, iterations: 20 },
    },
  },
  rach: {
    replications: 2,
    traffic: { devices: 300, periodS: 0.2 },
    schemes: {
      plain: {},
      fixed: { barring: { type: "fixed" }, beams: 1 },
      ideal: { barring: { type: "ideal" }, beams: "adaptive" },
      estimated: { barring: { type: "estimated" }, beams: 6 },
    },
  },
};

function valuesOf(key) {
  const arbitraries = key.forms.flatMap((form) => {
    if (form.is === "flag") return [fc.boolean()];
    if (form.is === "word") return [fc.constant(form.word)];
    if (form.is === "list" && valuesOf(form.item)) return [fc.array(valuesOf(form.item), { maxLength: 4 })];
    if (form.is !== "number") return [];
    const [min, max] = [Math.max(form.min, -1e9), Math.min(form.max, 1e9)];
    const usual = [-30, 0, 1e-9, 0.01, 0.5, 1, 2, 3, 5, 7, 33, 129, 1000].filter(
      (x) => x >= min && x <= max && (!form.whole || Number.isInteger(x)),
    );
    return [fc.constantFrom(min, max), fc.constantFrom(min, ...usual)];
  });
  return arbitraries.length > 0 ? fc.oneof(...arbitraries) : undefined;
}

/** An arbitrary [path, value] for each key below `key`. */
function changesOf(key, value, path = []) {
  if (!isTree(value))
    return valuesOf(key) && !["model", "type", "learner"].includes(path.at(-1))
      ? [fc.tuple(fc.constant(path.join(".")), valuesOf(key))]
      : [];
  return Object.keys(keysWithin(key, value) ?? value).flatMap((name) =>
    changesOf(childKey(key, value, name), value[name], [...path, name]),
  );
}

function assertFinite(value, path) {
  if (typeof value === "number") assert.ok(Number.isFinite(value), `${path} is ${value}`);
  if (typeof value === "string") assert.not.match(value, /NaN|Infinity|undefined\b/, path);
  if (typeof value === "object" && value)
    for (const [name, child] of Object.entries(value)) assertFinite(child, `${path}.${name}`);
}

for (const [name, model] of Object.entries(models)) {
  test(`any ${name} scenario ends with finite metrics or a clear error`, async () => {
    const base = (await planStudy({ model: name, ...small[name] })).scenario;
    let finished = 0;
    const property = fc.asyncProperty(
      fc.array(fc.oneof(...changesOf(rootKey(model), base)), { minLength: 1, maxLength: 5 }),
      async (changes) => {
        try {
          const plan = await planStudy(
            changes.reduce((scenario, [path, value]) => withKey(scenario, path, value), base),
          );
          assert.ok(plan.ms > 0 && plan.ms < Infinity, `the cost is ${plan.ms} ms`);
          if (plan.ms > MOST_MS) return;
          if (process.env.RACHLAB_FUZZ_RUNS) console.log(name, JSON.stringify(changes));
          const result = await runPlan(plan, { signal: AbortSignal.timeout(60_000) });
          assertFinite(result.rows, "rows");
          for (const { mean, low, high, reason } of result.rows.flatMap((row) =>
            Object.values(row.metrics),
          )) {
            assert.ok(
              mean === null ? reason : low === null || (low <= mean + 1e-12 && mean <= high + 1e-12),
              `${low} ≤ ${mean} ≤ ${high}`,
            );
          }
          assertFinite(formatResult(result), "table");
          assertFinite(await figuresOf(result), "figures");
          finished++;
        } catch (error) {
          if (error.name !== "InputError") throw error;
        }
      },
    );
    await fc.assert(property, { seed: SEED, numRuns: RUNS, includeErrorInReport: true });
    assert.ok(finished > RUNS / 3, `only ${finished} of ${RUNS} scenarios ran`);
  });
}

test.run();
