// One episode of one scheme, recorded for drawing. This runs in a worker.
import { InputError } from "../../base/errors.ts";
import type { Devices, Episode } from "../../beam/episode.ts";
import { beamGains } from "../../beam/patterns.ts";
import { type BeamScenario, useOf } from "../../beam/scenario.ts";
import { meanDevices, radioSettings } from "../../beam/setting.ts";
import { cellOf, controllerOf } from "../../beam/simulate.ts";
import { inForce, parsePoint } from "../../model/parse.ts";
import type { Tree } from "../../model/tree.ts";
import type { Estimate } from "../../stats/moments.ts";
import { modelNamed } from "../../study/models.ts";
import { type Policy, run } from "../../study/run.ts";
import { createContext } from "../../model/context.ts";
import { withRadio } from "../../radio/kept.ts";
import { PAGE_LIMITS } from "../limits.ts";
import { firstPoint } from "../work/scenario.ts";
import type { Watch } from "../work/serve.ts";

export interface Layout {
  edgesDeg: number[];
  /** [beam][degree]: the power gain towards each whole degree. */
  gains: Float32Array[];
}

export interface BeamScene {
  shown: string;
  radiusKm: number;
  sectors: number;
  /** The hot sector in the first slot. Undefined where the scenario gives each sector its own rate. */
  hotspot: number | undefined;
  devices: Devices;
  /** `driftDeg` is how far the pattern of arrivals has turned. It stops with the last of them. */
  slots: { layout: Layout; senders: number; served: number; driftDeg: number }[];
  /** Whether the episode goes on beyond `slots`. */
  cut: boolean;
  /** Why the last of `slots` leaves devices waiting, if it does. */
  ending?: string;
  /** The mean delay from a few hundred episodes, quick enough to follow a drag. */
  delay?: Estimate;
}

interface Request {
  scenario: Tree;
  shown: string;
  episode: number;
  /** The latest policy trained for this scheme. */
  policy?: Policy["files"];
}

/** About 10 ms of work. */
const PREVIEW_ATTEMPTS = 6e5;

/** The scenario with the shown scheme alone, and with a policy in place of its training. */
async function narrowed({ scenario, shown, policy: files }: Request): Promise<BeamScenario> {
  const point = await firstPoint<BeamScenario>(scenario);
  const use = useOf(point, shown);
  if (!use.type.preparations?.(use)) return { ...point, schemes: { [shown]: use.scheme } };
  if (!files) throw new InputError(`${shown} is drawn once it has been trained.`);
  const { readPolicy } = await import("../../learn/policy-files.ts");
  const child = async (name: string): Promise<Uint8Array> =>
    new Uint8Array(await new Blob([files[name] as BlobPart]).arrayBuffer());
  const policy = await readPolicy({ name: shown, child });
  return { ...point, schemes: { [shown]: { ...use.scheme, policy } } };
}

function endingOf({ done, terminated, jammed, waiting }: Episode, stopBacklog: number): string | undefined {
  if (!done || waiting === 0) return undefined;
  const end = `The episode ends with ${waiting} still waiting`;
  if (terminated) return `${end}, because “Stop backlog” lets it end at ${stopBacklog} or fewer.`;
  return `${end}, because ${jammed ? "the cell is jammed: hardly anyone gets through" : "it has reached “Max slots”"}.`;
}

export async function beamScene(request: Request, { signal }: Watch<never>): Promise<BeamScene> {
  const { shown } = request;
  const model = modelNamed("beam");
  const saved = inForce(model, { ...(await narrowed(request)) });
  const scenario = parsePoint(model, saved) as BeamScenario;
  const { traffic, cell } = scenario;
  if (meanDevices(traffic) > PAGE_LIMITS.drawnPoints) {
    throw new InputError(`A cell with more than ${PAGE_LIMITS.drawnPoints} devices is not drawn.`);
  }

  const use = useOf(scenario, shown);
  const scene = await withRadio(radioSettings(use.setting), async (radio): Promise<BeamScene> => {
    const environment = cellOf(radio, use);
    const controller = await controllerOf(environment, use, createContext({ signal }));
    const [episode] = environment.episodes;
    environment.reset(0, { seed: scenario.seed, replication: request.episode });
    const layouts = new Map<string, Layout>();
    const slots: BeamScene["slots"] = [];
    while (!episode.done && slots.length < PAGE_LIMITS.drawnSlots) {
      const chosen = controller();
      const edgesDeg = environment.edgesOf(0, chosen);
      const name = edgesDeg.join();
      if (!layouts.has(name)) layouts.set(name, { edgesDeg, gains: beamGains(edgesDeg, cell) });
      const senders = episode.waiting;
      const driftDeg = traffic.driftDegPerSlot * Math.min(episode.slot, traffic.arrivalSlots - 1);
      environment.step(Int32Array.of(chosen));
      slots.push({ layout: layouts.get(name)!, driftDeg, senders, served: senders + environment.rewards[0] });
    }
    controller.dispose?.();
    const { sectors, done } = episode;
    return {
      shown,
      radiusKm: cell.radiusKm,
      sectors,
      hotspot: traffic.sectorRates ? undefined : episode.hotspot,
      devices: episode.devices(),
      slots,
      cut: !done,
      ending: endingOf(episode, scenario.stopBacklog),
    };
  });
  if (scene.cut) return scene;

  const attempts = scene.slots.reduce((sum, { senders }) => sum + senders + 100, 0);
  const replications = Math.min(scenario.replications, Math.ceil(PREVIEW_ATTEMPTS / attempts));
  const { rows } = await run({ ...saved, replications }, { signal });
  return { ...scene, delay: rows[0].metrics.meanDelaySlots };
}
