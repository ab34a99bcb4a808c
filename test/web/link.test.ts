import fc from "fast-check";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { presets } from "../../src/presets/index.ts";
import { PAGE_LIMITS } from "../../src/web/limits.ts";
import { formatLink, parseLink } from "../../src/web/link.ts";
import { assertRefused } from "../support/assert.ts";

const seeded = { seed: 1, numRuns: 300 };
/** As a browser keeps it. */
const fragmentOf = (link) => new URL(formatLink(link), "http://127.0.0.1/").hash;
const raw = (text) => `#scenario=${encodeURIComponent(text)}`;

test("any scenario and label come back from their link as they went in", () => {
  const text = fc.string({ unit: "binary" });
  const keys = fc.dictionary(text, fc.jsonValue({ maxDepth: 3, stringUnit: "binary" }));
  fc.assert(
    fc.property(keys, text, (others, shown) => {
      const scenario = JSON.parse(JSON.stringify({ ...others, model: "rach" }));
      const back = parseLink(fragmentOf({ view: "rach", scenario, shown }));
      assert.is(JSON.stringify(back), JSON.stringify({ view: "rach", scenario, shown }));
    }),
    seeded,
  );
});

test("a damaged link gives a scenario or an InputError, and changes no prototype", () => {
  const links = Object.values(presets).map((scenario) => fragmentOf({ view: "beam", scenario }));
  const pieces = [
    "%",
    "%ff",
    "&view=",
    "&a ",
    "*a",
    "<<: ",
    "!!js/function ",
    '"__proto__":{"hit":1},',
    "[[[",
    "\n",
  ];
  const insertion = fc.oneof(fc.constantFrom(...pieces), fc.string());
  const outcomes = new Set();
  fc.assert(
    fc.property(fc.constantFrom(...links), fc.nat(), fc.nat(8), insertion, (link, place, cut, inserted) => {
      const at = place % link.length;
      try {
        assert.type(parseLink(link.slice(0, at) + inserted + link.slice(at + cut)).view, "string");
        outcomes.add("opened");
      } catch (error) {
        assert.is(error.name, "InputError", error.stack);
        outcomes.add("refused");
      }
    }),
    { ...seeded, numRuns: 600 },
  );
  assert.is(outcomes.size, 2);
  assert.is({}.hit, undefined);
});

test("a link that is too long, too deep or of no known view is refused", async () => {
  const long = { model: "beam", note: "x".repeat(PAGE_LIMITS.linkLength) };
  assert.is(formatLink({ view: "beam", scenario: long }), undefined);
  await assertRefused(() => parseLink(raw(JSON.stringify(long))), /limit is 60000/);
  await assertRefused(
    () => parseLink(raw(`{"model":"beam","a":${"[".repeat(40)}${"]".repeat(40)}}`)),
    /nested/,
  );
  await assertRefused(() => parseLink(raw("[".repeat(50_000))), /scenario/);
  await assertRefused(() => parseLink("#view=constructor"), /no view "constructor"/);
  await assertRefused(() => parseLink(raw('{"model":"benchmark"}')), /^model: is "benchmark"/);
});

test.run();
