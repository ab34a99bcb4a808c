import { presets } from "../presets/index.ts";
// Under our reading of the paper, from a separate C++ implementation: see test/reference/README.md.
import sameReading from "./beam-reference.json" with { type: "json" };
import { FIG_5, TABLE_III } from "./published/beam-paper.ts";
import type { Result } from "../study/run.ts";
import { type Check, type Runner, below, compare, meanOf } from "./check.ts";

/** The paper gives no errors, so agreement is our own bar: 3% of a delay, or one point of a share. */
const DELAY_TOLERANCE = 0.03;
const SHARE_TOLERANCE = 0.01;

const READING =
  "The beam paper's equations cannot be run as printed; the nearest coherent reading gives other delays (docs/beam.md).";

/** Four standard errors of the difference from the reference, at the preset's 10,000 episodes. */
const SAMPLING_TOLERANCE = 0.03;
/** How near a trained policy must come to the best constant action. */
const LEARNING_TOLERANCE = 0.02;

function tableChecks(result: Result): Check[] {
  return TABLE_III.flatMap(({ arrivalRate, hotspotRatio, ...published }, i) => {
    const point = { "traffic.arrivalRate": arrivalRate, "traffic.hotspotRatio": hotspotRatio };
    const delay = (scheme: string): number => meanOf(result, scheme, "meanDelaySlots", point);
    const place = `Table III, λ ${arrivalRate}, ρ ${hotspotRatio}`;
    const delays = (["static", "random", "ddqn"] as const).map((scheme) => {
      // The DDQN's reference is the best constant action.
      const reference = sameReading.tableIII[i][scheme === "ddqn" ? "a1" : scheme].mean;
      const tolerance = scheme === "ddqn" ? LEARNING_TOLERANCE * reference : SAMPLING_TOLERANCE;
      const departure = { reason: READING, reference, tolerance };
      return compare(
        `${place}: ${scheme} delay`,
        "beam paper",
        delay(scheme),
        published[scheme],
        DELAY_TOLERANCE * published[scheme],
        departure,
      );
    });
    const gain = delay("ddqn") / Math.min(delay("static"), delay("random"));
    return [...delays, below(`${place}: ddqn over the better reference`, "beam paper", gain, 1)];
  });
}

function curveChecks({ rows }: Result): Check[] {
  const { delayCdf, trainingLossSmoothed: loss, actionValueSmoothed: value } = rows.at(-1)!.curves!;
  const served = FIG_5.map(({ slots, share }, i) =>
    compare(
      `Fig. 5: share served within ${slots} slots`,
      "beam paper",
      // The paper counts the slots used, which is the delay plus one.
      delayCdf.y[slots - 1],
      share,
      SHARE_TOLERANCE,
      { reason: READING, reference: sameReading.fig5[i].share, tolerance: SHARE_TOLERANCE / 2 },
    ),
  );
  return [
    below("Fig. 4: last loss over the highest", "beam paper", loss.y.at(-1)! / Math.max(...loss.y), 0.5),
    below("Fig. 4: last action value minus the first", "beam paper", value.y.at(-1)! - value.y[0], 0),
    ...served,
  ];
}

export async function beamChecks(run: Runner): Promise<Check[]> {
  const result = await run(presets["beam-table3"]);
  return [...tableChecks(result), ...curveChecks(result)];
}
