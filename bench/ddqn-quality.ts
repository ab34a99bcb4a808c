// How good the trained policies are, over seeds: `npx tsx bench/ddqn-quality.ts`. It takes a few minutes,
// and exits with 1 if a policy misses its bound.
import { PAPER_LAYOUTS_DEG } from "../src/beam/scheme.ts";
import { run } from "../src/study/run.ts";

const SEEDS = [1, 2, 3];
const constants = Object.fromEntries(
  PAPER_LAYOUTS_DEG.map((edgesDeg, i) => [`a${i + 1}`, { type: "fixed", edgesDeg }]),
);

/** Trains once a seed, and prints the delay beside that of the best constant action on the same episodes. */
async function compare(
  traffic: object,
  learner: string,
  bound: (bestConstant: number) => number,
): Promise<void> {
  for (const seed of SEEDS) {
    const schemes = { ddqn: { type: "ddqn", learner, episodes: 2000 }, ...constants };
    const { rows } = await run({
      model: "beam",
      seed,
      replications: 10_000,
      stopBacklog: 10,
      traffic,
      schemes,
    });
    const [ddqn, ...others] = rows.map(({ metrics }) => metrics.meanDelaySlots.mean!);
    const best = Math.min(...others);
    const pass = ddqn <= bound(best);
    if (!pass) process.exitCode = 1;
    const figures = `ddqn ${ddqn.toFixed(3)}, best constant ${best.toFixed(3)} (${(100 * (ddqn / best - 1)).toFixed(2)}%)`;
    console.log(`${pass ? "ok  " : "MISS"} ${JSON.stringify(traffic)} ${learner} seed ${seed}: ${figures}`);
  }
}

for (const arrivalRate of [150, 300]) {
  for (const hotspotRatio of [2, 5, 20])
    await compare({ arrivalRate, hotspotRatio }, "fused", (best) => 1.02 * best);
}
for (const learner of ["fused", "tfjs"]) await compare({ hotspot: "random" }, learner, () => 4.75);
