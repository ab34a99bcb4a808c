// The C-RAN paper's results are figures only, so these check the findings that its text states.
import { presets } from "../presets/index.ts";
import { withChange } from "../study/scenario/edit.ts";
import { type Check, type Runner, below, compare, meanOf } from "./check.ts";

const SOURCE = "C-RAN paper";

async function detectionChecks(run: Runner): Promise<Check[]> {
  const sweep = { "access.overhead": [0.2, 0.5] };
  const result = await run({ ...presets["cran-fig5"], replications: 16, frames: 4, sweep });
  return sweep["access.overhead"].map((theta) => {
    const rate = meanOf(result, "baseline", "detectionRate", { "access.overhead": theta });
    // At p*, eq. 10 gives the paper's target of 99%; collisions, which it leaves out, cost under a point.
    return compare(`Fig. 5, θ ${theta}: share detected at p*`, SOURCE, rate, 0.99, 0.01);
  });
}

async function classifierChecks(run: Runner): Promise<Check[]> {
  const quick = { ...withChange(presets["cran-fig6"], "sweep", null), replications: 2 };
  const [usual, overheads] = await Promise.all([
    run(quick),
    run({ ...quick, schemes: { baseline: { type: "baseline" } }, sweep: { "access.overhead": [0.1, 0.3] } }),
  ]);
  const miss = (scheme: string): number => meanOf(usual, scheme, "missRate");
  const measured = (theta: number): number =>
    meanOf(overheads, "baseline", "measuredShare", { "access.overhead": theta });
  return [
    below("Fig. 6: misses of completion over the baseline's", SOURCE, miss("gradient") / miss("baseline"), 1),
    below(
      "Fig. 6: misses of two frames over one frame's",
      SOURCE,
      miss("gradient, two frames") / miss("gradient"),
      1,
    ),
    below("Fig. 6: links measured at θ 0.1 over θ 0.3", SOURCE, measured(0.1) / measured(0.3), 1),
  ];
}

export async function cranChecks(run: Runner): Promise<Check[]> {
  return (await Promise.all([detectionChecks(run), classifierChecks(run)])).flat();
}
