// Prints the success and the mean delay that test/rach/published.test.ts quotes, each from 8 replications.
import { type RachOptions, rachReference } from "./rach.ts";

const uniform = { beta: false, periodMs: 60_000 };
const burst = { periodMs: 0 };

const CASES: Record<string, RachOptions> = {
  "5,000 uniform": { ...uniform, devices: 5000 },
  "30,000 uniform": uniform,
  "5,000": { devices: 5000 },
  "10,000": { devices: 10_000 },
  plain: {},
  "late collisions": { late: true },
  "fixed barring": { barring: "fixed" },
  "ideal barring": { barring: "ideal", load: 35 },
  "the idle-count rule": { barring: "estimated", load: 29 },
  "one beam": { beams: 1 },
  "6 beams": { beams: 6 },
  "12 beams": { beams: 12 },
  "a burst": burst,
  "a burst, fixed barring": { ...burst, barring: "fixed" },
  "a burst, the idle-count rule": { ...burst, barring: "estimated", load: 29 },
  "a burst, ideal barring": { ...burst, barring: "ideal", load: 35 },
  "5,000 on 6 beams": { devices: 5000, beams: 6 },
  "5,000 indoors": { devices: 5000, beams: 6, penetrationDb: 20 },
};

for (const [name, options] of Object.entries(CASES)) {
  const { successProbability, meanDelayMs } = rachReference(options);
  console.log(
    `${name.padEnd(30)} ${(100 * successProbability).toPrecision(3)}%  ${meanDelayMs.toPrecision(3)} ms`,
  );
}
