import { test } from "uvu";
import * as assert from "uvu/assert";
import { LIMITS } from "../../src/base/limits.ts";
import { resultJson } from "../../src/node/result-json.ts";
import { parseScenario, readScenarioText, withSetting } from "../../src/study/scenario/text.ts";
import { assertRefused } from "../support/assert.ts";

const refused = (text, message) => assertRefused(() => parseScenario(text, "s.yaml"), message);

test("any line ending is read, and a fault shows its line with invisible characters spelt out", async () => {
  assert.equal(parseScenario("model: beam\rseed: 2\r", "s.yaml"), { model: "beam", seed: 2 });
  await refused("```yaml\nmodel: beam\n```\n", /line 1: .*The line is "```yaml"/);
  await refused("model:\u00A0beam\nseed: 2\n", /"model:<U\+00A0>beam"/);
  await refused("# nothing\n", /^s.yaml: is empty/);
  await refused('{"model": "beam",\n"model": "cran"}', /line 2: the key "model" is given twice/);
});

test("a --- with nothing beyond it is ignored, and a second scenario is refused by its line", async () => {
  for (const text of ["model: beam\n---", "---\nmodel: beam\n---\n# end\n...\n", "---\n---\nmodel: beam\n"])
    assert.equal(parseScenario(text, "s.yaml"), { model: "beam" });
  await refused("model: beam\n---\nseed: 2\n", /line 2: a second scenario begins here/);
  await refused("---\n", /^s.yaml: is empty/);
});

test("a number with a thousands separator is refused, in a file and in a setting", async () => {
  const set = (setting) => withSetting({ model: "rach" }, setting);
  for (const [path, value] of [
    ["sweep.traffic.devices", "[5,000, 10,000]"],
    ["sweep.traffic.devices", "[5,000,10,000]"],
    ["sweep.traffic.devices", "[1,500, 2,500]"],
    ["sweep.traffic.devices", "[5.000, 10.000]"],
    ["sweep.traffic.devices", "[5 000]"],
    ["traffic", "{devices: 12,500}"],
    ["traffic", "{devices: 30.000}"],
    ["traffic.devices", "30,000"],
    ["traffic.devices", "30.000"],
    ["traffic.periodS", "1,200.5"],
    ["traffic.sectorShares", "[1,000, 50]"],
  ]) {
    await assertRefused(() => set(`${path}=${value}`), /thousands separator/);
    await refused(`model: rach\n${path.replace(".", ":\n  ")}: ${value}\n`, /line \d: .*thousands separator/);
  }
  assert.equal(set("sweep.traffic.devices=[50,100,200]").sweep["traffic.devices"], [50, 100, 200]);
  assert.equal(set("traffic={periodS: 10.000, sectorShares: [1,100], devices: 5}").traffic, {
    periodS: 10,
    sectorShares: [1, 100],
    devices: 5,
  });
});

test("aliases and merges work, but cannot blow up", async () => {
  assert.equal(parseScenario("a: &a {x: 1}\nb: {<<: *a, y: 2}\n", "s.yaml").b, { x: 1, y: 2 });
  const layers = Array.from({ length: 45 }, (_, i) => `k${i + 1}: &k${i + 1} {<<: [*k${i}, *k${i}]}`);
  await refused(["k0: &k0 {x: 1}", ...layers].join("\n"), /line \d+: aliases expand/);
  await refused(`a: &a 1\nb: [${"*a, ".repeat(101)}]`, /at most 100 aliases/);
  await refused(`a: &a ${"x".repeat(50_000)}\nb: [${"*a, ".repeat(30)}]`, /aliases expand/);
  const lists = Array.from({ length: 45 }, (_, i) => `k${i + 1}: &k${i + 1} [*k${i}, *k${i}]`);
  await refused(["k0: &k0 []", ...lists].join("\n"), /aliases expand/);
  await refused("a: &a {<<: *a}\n", /the alias \*a/);
});

test("a long scenario may be JSON, but not YAML", async () => {
  const times = Array.from({ length: 1e6 }, (_, i) => i / 8);
  assert.is(parseScenario(JSON.stringify({ times }), "s.json").times.length, 1e6);
  await refused(`times: [${times.join(", ")}]`, /YAML may be at most 1 MB/);
});

test("a saved result opens however long its rows are, and wherever its pieces are cut", async () => {
  const scenario = { model: "beam", schemes: { rows: { type: "static" } } };
  const [head] = resultJson({ format: 1, version: "0", scenario, rows: [] });
  for (let cut = 20; cut < head.length; cut++) {
    async function* pieces() {
      yield* [head.slice(0, cut), head.slice(cut)];
      yield " ".repeat(LIMITS.scenarioBytes + 1);
    }
    assert.equal(await readScenarioText(pieces(), "result.json"), scenario);
  }
});

test("text that is not YAML is refused in plain words", async () => {
  await refused("%5", /: cannot be read; check its brackets/);
  await refused("seed: [1, 2", /a list that opens with \[ must end with a \]$/);
  await refused("model: 'beam", /a quotation mark is not closed$/);
  await refused("model: beam seed: 2", /each key needs its own line/);
  await refused("cell:\n\tbeams: 2\n", /line 2: a line is indented with a tab/);
});

test.run();
