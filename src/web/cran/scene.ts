// The first scored frame of a scenario, as one scheme classifies it. This runs in a worker.
import { InputError } from "../../base/errors.ts";
import type { Points } from "../../cran/area.ts";
import { siteCount } from "../../cran/derived.ts";
import { type SimulatedFrame, simulateFrames } from "../../cran/frames.ts";
import { outcomeOf } from "../../cran/metrics.ts";
import { cran } from "../../cran/model.ts";
import { scaled } from "../../cran/scale.ts";
import type { CranScenario } from "../../cran/scenario.ts";
import { devicesAFrame } from "../../cran/size.ts";
import { createRandom } from "../../kernels/random.ts";
import { methods } from "../../links/classifiers/methods.ts";
import { decide } from "../../links/decide.ts";
import { labelLinks } from "../../links/truth.ts";
import type { Tree } from "../../model/tree.ts";
import type { Estimate } from "../../stats/moments.ts";
import { createContext } from "../../model/context.ts";
import { Engine } from "../../wasm/engine.ts";
import { PAGE_LIMITS } from "../limits.ts";
import { firstPoint } from "../work/scenario.ts";
import type { Watch } from "../work/serve.ts";
import { type MapScene, checkDrawable, drawnLinks } from "./links.ts";

export async function cranScene(
  { scenario: given, shown }: { scenario: Tree; shown: string },
  { signal }: Watch<never>,
): Promise<MapScene & { shown: string; missRate?: Estimate }> {
  const point = scaled(await firstPoint<CranScenario>(given));
  const scheme = point.schemes[shown];
  const method = methods[scheme.type];
  const warmupFrames = Math.max(point.warmupFrames, method.framesNeeded?.(scheme) ?? 0);
  const scenario = { ...point, warmupFrames, frames: 1, schemes: { [shown]: scheme } };
  checkDrawable({ sites: siteCount(scenario), devices: devicesAFrame(scenario) });
  if (cran.workload(scenario).replicationMs > PAGE_LIMITS.watchdogMs / 2) {
    throw new InputError(
      `The map is not drawn, as ${shown} would take too long over this network and its warm-up.`,
    );
  }

  const { world, frames } = simulateFrames(scenario);
  const { sites, scatterers, blockers, network } = world;
  const context = createContext({ signal });
  const random = createRandom({ seed: scenario.seed, stream: "classifier" });
  const classifier = await method.create(scheme, network, { ...context, engine: new Engine(), random });
  let played: SimulatedFrame;
  while ((played = frames.next().value).warmup) {
    await classifier.observe?.(played.frame);
    await context.tick(0);
  }

  const { frame, strong, positions, counts, steady } = played;
  const scores = await classifier.classify(frame);
  const called = decide(scheme, frame, scores, { seed: scenario.seed });
  const judged = { labels: labelLinks(frame, strong), scores, strong: called };
  const { values } = outcomeOf(scenario, [counts], steady, [judged]);
  const mean = values.missRate[0];
  return {
    shown,
    missRate: Number.isNaN(mean) ? undefined : { mean, low: null, high: null },
    sites,
    devices: drawnLinks(frame, called, strong).map((links, j) => ({
      id: String(j),
      xM: positions.x[j],
      yM: positions.y[j],
      links,
    })),
    judged: true,
    clutter: {
      scatterers: ifDrawable(scatterers),
      blockers: ifDrawable(blockers),
      blockerRadiusM: scenario.channel.blockerRadiusM,
    },
  };
}

/** Clutter that is too dense to tell apart is left off the map. */
function ifDrawable(points: Points): Points {
  return points.x.length <= PAGE_LIMITS.drawnPoints
    ? points
    : { x: new Float64Array(), y: new Float64Array() };
}
