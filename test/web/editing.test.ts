import fc from "fast-check";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { edgesFault } from "../../src/kernels/edges.ts";
import { childKey, isTree, rootKey } from "../../src/model/tree.ts";
import { models } from "../../src/study/models.ts";
import { presets } from "../../src/presets/index.ts";
import { planStudy } from "../../src/study/run.ts";
import { withEdgeMoved } from "../../src/web/beam/geometry.ts";
import { entriesOf } from "../../src/web/form/outline.ts";

const leaves = (entries) => entries.flatMap((entry) => (entry.entries ? leaves(entry.entries) : entry));
const pathsOf = (tree, prefix) =>
  Object.entries(tree).flatMap(([name, value]) =>
    isTree(value) ? pathsOf(value, `${prefix}${name}.`) : prefix + name,
  );
const schemeKey = (model) => childKey(childKey(rootKey(model), {}, "schemes"), {}, "any");

test("every key of every preset has a field", async () => {
  for (const preset of Object.values(presets)) {
    const { sweep: _sweep, ...scenario } = (await planStudy(preset)).scenario;
    const model = models[scenario.model];
    const entries = [
      ...entriesOf(rootKey(model), scenario, ""),
      ...Object.entries(scenario.schemes).flatMap(([label, scheme]) =>
        entriesOf(schemeKey(model), scheme, `schemes.${label}.`),
      ),
    ];
    const fields = new Set(leaves(entries).map(({ path }) => path));
    assert.equal(
      pathsOf(scenario, "").filter((path) => !fields.has(path)),
      [],
    );
  }
});

test("a scheme of an unknown type can be given any type but one that needs a module", () => {
  const [{ path, types }, ...others] = entriesOf(schemeKey(models.beam), { type: "nonsense" }, "");
  assert.equal([path, others], ["type", []]);
  assert.equal([types.includes("ddqn"), types.includes("custom")], [true, false]);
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
