import { outsideSimulators } from "./published/simulators.ts";
import { tr37868 } from "./published/tr37868.ts";
import { type Check, type Runner, compare, meanOf } from "./check.ts";

export async function rachChecks(run: Runner): Promise<Check[]> {
  const cases = [...tr37868, ...outsideSimulators].map(async ({ name, source, scenario, values }) => {
    const result = await run(scenario);
    return values.map(({ metric, published, tolerance }) =>
      compare(`${name}: ${metric}`, source, meanOf(result, "plain", metric), published, tolerance),
    );
  });
  return (await Promise.all(cases)).flat();
}
