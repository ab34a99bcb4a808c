import fc from "fast-check";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { tableOptions } from "../../src/completion/options.ts";
import { edgesFault } from "../../src/kernels/edges.ts";
import { titleOf, unitAfter } from "../../src/model/titles.ts";
import { isTree } from "../../src/model/tree.ts";
import { presets } from "../../src/presets/index.ts";
import { planStudy } from "../../src/study/run.ts";
import { withEdgeMoved } from "../../src/web/beam/geometry.ts";
import { parseValue } from "../../src/study/scenario/text.ts";
import { draftOf, withValue } from "../../src/web/draft/draft.ts";
import { inspect } from "../../src/web/draft/faults.ts";
import { keyAt } from "../../src/web/draft/keys.ts";
import { withCopy, withName, withoutEntry } from "../../src/web/draft/named.ts";
import { inWords, textOf } from "../../src/web/draft/words.ts";
import { inTitles, optionsOf } from "../../src/web/tools/options.ts";
import { entriesOf } from "../../src/web/form/outline.ts";

/** The paths of a scenario's fields. */
function fieldsOf(scenario, group = { path: "", key: keyAt(scenario, "").key, is: "group" }) {
  return entriesOf(group, keyAt(scenario, group.path).value).flatMap((entry) =>
    entry.is === "field" ? entry.path : fieldsOf(scenario, entry),
  );
}
const pathsOf = (tree, prefix) =>
  Object.entries(tree).flatMap(([name, value]) =>
    isTree(value) ? pathsOf(value, `${prefix}${name}.`) : prefix + name,
  );

test("every key of every preset has a field", async () => {
  for (const preset of Object.values(presets)) {
    const { sweep: _sweep, ...scenario } = (await planStudy(preset)).scenario;
    const fields = new Set(fieldsOf(scenario));
    assert.equal(
      pathsOf(scenario, "").filter((path) => !fields.has(path)),
      [],
    );
  }
});

test("a scheme of an unknown type can be given any type but one that needs a module", () => {
  const scheme = { type: "nonsense" };
  const { key } = keyAt({ model: "beam", schemes: { a: scheme } }, "schemes.a");
  const [{ path, choices }, ...others] = entriesOf({ path: "schemes.a", key, is: "group" }, scheme);
  assert.equal([path, others], ["schemes.a.type", []]);
  assert.equal([choices.includes("ddqn"), choices.includes("custom")], [true, false]);
});

test("what a stand-in, a type or a switch pushes aside comes back, with its sweep", () => {
  const beam = {
    model: "beam",
    traffic: { arrivalRate: 50, hotspot: 2 },
    schemes: { a: { type: "fixed", edgesDeg: [0, 90], receiver: { anyBeam: true } } },
    sweep: { "traffic.hotspotRatio": [1, 2], "schemes.a.edgesDeg": [[0], [90]] },
  };
  const rach = { model: "rach", retry: { afterS: 5 }, network: { standard: "nbiot" }, schemes: { a: {} } };
  for (const [scenario, path, there, back] of [
    [beam, "traffic.sectorRates", [5, 5], null],
    [beam, "schemes.a.type", "static", "fixed"],
    [rach, "retry", false, true],
    [rach, "network.sib", { standard: "lte", values: {} }, null],
  ]) {
    const moved = withValue(draftOf(scenario), path, there);
    assert.equal(inspect(moved).faults, []);
    assert.equal(withValue(moved, path, back), draftOf(scenario));
  }
});

test("a first group takes over the traffic and its sweep, and gives them back when removed", () => {
  const scenario = { model: "rach", traffic: { devices: 70 }, sweep: { "traffic.periodS": [1, 2] } };
  const [grouped, name] = withCopy(draftOf(scenario), "groups");
  assert.equal(grouped.scenario, {
    model: "rach",
    groups: { devices: { traffic: { devices: 70 } } },
    sweep: { "groups.devices.traffic.periodS": [1, 2] },
  });
  assert.equal(withoutEntry(grouped, "groups", name), draftOf(scenario));
});

test("a new name reaches a scheme's cases, and leaves alone a label that begins like it", () => {
  const named = (label) => ({
    model: "rach",
    schemes: { [label]: {}, "a.b": {} },
    cases: [{ name: "north", [`schemes.${label}.beams`]: 2, "schemes.a.b.beams": 3 }],
  });
  assert.is(
    JSON.stringify(withName(draftOf(named("a")), "schemes", "a", "c").scenario),
    JSON.stringify(named("c")),
  );
});

test("any value comes back from the text of its field", () => {
  fc.assert(
    fc.property(fc.array(fc.jsonValue({ maxDepth: 2 })), (given) => {
      const json = JSON.stringify(given);
      assert.is(JSON.stringify(parseValue(textOf(JSON.parse(json)), "field")), json);
    }),
    { seed: 1, numRuns: 300 },
  );
});

test("a key's title is in words, and does not repeat its unit", () => {
  const titled = (name, unit) => [titleOf(name, { unit }), unitAfter(titleOf(name, { unit }), { unit })];
  assert.equal(titled("devices", "devices"), ["Devices", undefined]);
  assert.equal(titled("blockersPerM2", "per m²"), ["Blockers", "per m²"]);
  assert.equal(titled("msg3DelayMs", "ms"), ["Msg3 delay", "ms"]);
  assert.equal(titled("nprach-StartTime", "ms"), ["nprach-StartTime", "ms"]);
  assert.is(
    inWords({ model: "cran" }, 'farM of "farM" in network.farM'),
    '“Far distance” of "farM" in “Network › Far distance”',
  );
});

test("a message names a scheme's key by its title, and a tool's repeated option once", () => {
  const schemes = { plain: {}, steered: { control: { type: "feedback" } } };
  assert.match(
    inWords({ model: "rach", schemes }, "set control.updateMs."),
    /^set “Control › Update[^.]*”\.$/,
  );
  assert.is(
    inTitles(
      'give --missing -200 --missing -199; or --real -200, not "--real"',
      optionsOf(tableOptions.shape),
    ),
    'give “Missing” -200, -199; or “Real” -200, not "--real"',
  );
});

test("however edges are dragged, they stay a layout", () => {
  const layouts = fc.uniqueArray(fc.integer({ min: -1800, max: 1799 }), { minLength: 1, maxLength: 8 });
  const drags = fc.array(fc.tuple(fc.nat(), fc.integer({ min: -60, max: 179 })), { size: "large" });
  fc.assert(
    fc.property(layouts, drags, (tenths, moves) => {
      let edges = tenths.map((tenth) => tenth / 10).toSorted((a, b) => a - b);
      for (const [pick, byDeg] of moves) {
        const edge = pick % edges.length;
        edges = withEdgeMoved(edges, edge, edges[edge] + byDeg);
        assert.is(edgesFault(edges), undefined);
      }
    }),
    { seed: 1 },
  );
});

test("an edge follows the pointer across the back of the cell, and stops short of its neighbour", () => {
  assert.equal(withEdgeMoved([-30, 30, 180], 2, -170), [-30, 30, 190]);
  assert.equal(withEdgeMoved([-30, 30, 180], 0, 45), [29, 30, 180]);
});

test.run();
