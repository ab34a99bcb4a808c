import { execFileSync } from "node:child_process";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { formatValidation } from "../../src/report/validation.ts";
import { below, compare } from "../../src/validation/check.ts";

test("a known departure passes only at its reference, and a missing value never does", () => {
  const departure = { reason: "Another reading.", reference: 12, tolerance: 0.1 };
  const checks = [10.4, 12.05, 11, NaN].map((ours) => compare("x", "source", ours, 10, 0.5, departure));
  checks.push(
    compare("x", "source", 12, 10, 0.5),
    ...[0.9, 1, NaN].map((ours) => below("y", "source", ours, 1)),
  );
  assert.equal(
    checks.map(({ status }) => status),
    ["agrees", "known departure", "miss", "miss", "miss", "holds", "miss", "miss"],
  );
  assert.ok(checks.every(({ status, pass }) => pass === (status !== "miss")));
  assert.match(formatValidation(checks), /Another reading[^]*1 known departures, 5 misses/);
});

test("rachlab validate passes, and covers both papers, the standard and two other simulators", () => {
  const { rows } = JSON.parse(
    execFileSync(process.execPath, ["build/cli/rachlab.js", "validate", "--json"], { encoding: "utf8" }),
  );
  assert.equal(
    rows.filter(({ pass }) => !pass),
    [],
  );
  assert.is(new Set(rows.map(({ source }) => source)).size, 5);
  // Only the beam paper is known to depart.
  assert.ok(rows.every(({ source, departure }) => !departure || source === "beam paper"));
});

test.run();
