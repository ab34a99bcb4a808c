// Whether intervals and capacities claim no more than is true. It takes a quarter of an hour: `npx tsx bench/interval-quality.ts`.
import { capacity, run } from "../src/index.ts";

const SEEDS = 200;
const LEAST_COVERAGE = 0.92;
const SEARCHES = 10;
const LEAST_HOLDING = 9;
const CHECKING_RATIO = 50;
/** A cell that may collapse takes thousands of replications to search, and fifty times those would take an hour. */
const MOST_CHECKING = 20_000;

const seeds = (count: number): number[] => Array.from({ length: count }, (_, i) => i + 1);
const timed = (devices: number, scheme = {}): object => ({
  model: "rach",
  traffic: { devices },
  schemes: { scheme },
});

const nbiot = (devices: number): object => ({
  ...timed(devices),
  network: { standard: "nbiot" },
  traffic: { devices, shape: "uniform", periodS: 600 },
  connectedByS: 660,
  cutoffS: 60,
});

const SHARES: [metric: string, what: string, scenario: object][] = [
  ["successProbability", "10,000 timed devices", timed(10_000)],
  ["errorLossShare", "14,000 timed devices", timed(14_000)],
  ["connectedByShare", "an NB-IoT cell that seldom collapses", nbiot(4550)],
  ["outageShare", "the default C-RAN", { model: "cran", schemes: { baseline: { type: "baseline" } } }],
];

// The mean over all seeds stands for the truth.
for (const [metric, what, scenario] of SHARES) {
  const { rows } = await run({ ...scenario, sweep: { seed: seeds(SEEDS) } });
  const estimates = rows.map((row) => row.metrics[metric] as Record<"mean" | "low" | "high", number>);
  const truth = estimates.reduce((sum, { mean }) => sum + mean, 0) / SEEDS;
  const coverage = estimates.filter(({ low, high }) => low <= truth && truth <= high).length / SEEDS;
  console.log(`${metric}, ${what}: covered ${100 * coverage}% of the time (target ${100 * LEAST_COVERAGE}%)`);
}

const CLAIMS: [metric: string, bound: number, cell: (devices: number) => object, start: number][] = [
  ["successProbability", 0.99, timed, 30_000],
  ["successProbability", 0.9999, timed, 30_000],
  ["connectedByShare", 0.99, nbiot, 4000],
];

for (const [metric, bound, cell, start] of CLAIMS) {
  const answers: number[] = [];
  let holding = 0;
  for (const seed of seeds(SEARCHES)) {
    const question = { vary: "traffic.devices", require: `${metric}>=${bound}` };
    const [{ capacity: devices, replications }] = (await capacity({ ...cell(start), seed }, question)).rows;
    const again = await run({
      ...cell(devices!),
      seed: 1000 + seed,
      replications: Math.min(MOST_CHECKING, CHECKING_RATIO * replications),
    });
    answers.push(devices!);
    holding += Number(again.rows[0].metrics[metric].mean! >= bound);
  }
  const range = `${Math.min(...answers)} to ${Math.max(...answers)} devices`;
  console.log(
    `capacity at ${metric} ${bound}: ${range}, which hold in ${holding} of ${SEARCHES} (target ${LEAST_HOLDING})`,
  );
}
