import * as assert from "uvu/assert";

export function assertClose(actual, expected, tolerance, what = "value") {
  const close = typeof actual === "number" && Math.abs(actual - expected) <= tolerance;
  assert.ok(close, `${what} is ${actual}, expected ${expected} ± ${tolerance}`);
}

export function assertAllClose(actual, expected, tolerance, what = "array") {
  assert.is(actual.length, expected.length, `length of ${what}`);
  for (let i = 0; i < expected.length; i++) assertClose(actual[i], expected[i], tolerance, `${what}[${i}]`);
}

/** Within four standard errors, which a right answer misses for one seed in 16,000. */
export function assertProportion(hits, trials, probability, what = "proportion") {
  assertClose(hits / trials, probability, 4 * Math.sqrt((probability * (1 - probability)) / trials), what);
}

/** A metric against a reference with an error of its own, within four standard errors of their difference. */
export function assertEstimate(estimate, expected, referenceError = 0, what = "estimate") {
  const ownError = Math.max(estimate.high - estimate.mean, estimate.mean - estimate.low) / 1.96;
  assertClose(estimate.mean, expected, 4 * Math.hypot(ownError, referenceError), what);
}

/** Requires `work` to throw or reject with an `InputError` whose message matches. */
export async function assertRefused(work, pattern) {
  const error = await Promise.resolve()
    .then(work)
    .then(
      () => assert.unreachable(`expected a refusal matching ${pattern}`),
      (thrown) => thrown,
    );
  assert.is(error.name, "InputError", error.stack);
  assert.match(error.message, pattern);
}
