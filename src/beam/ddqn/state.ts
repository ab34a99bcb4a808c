// What the network sees of the cell.
import type { Episode } from "../episode.ts";
import type { Use } from "../scheme.ts";
import { meanDevices, type Setting } from "../setting.ts";
import type { DdqnScheme } from "./keys.ts";

/** Training and validation episodes are cut `episodeSlots` after their last arrivals. */
export function trainingSetting({ scheme, setting }: Use<DdqnScheme>): Setting {
  const maxSlots = Math.min(setting.maxSlots, setting.traffic.arrivalSlots - 1 + scheme.episodeSlots);
  return { ...setting, maxSlots };
}

/** The backlog peaks between one slot's arrivals and all of them; "auto" is their geometric mean. */
export function backlogScaleOf({ scheme, setting: { traffic } }: Use<DdqnScheme>): number {
  if (scheme.backlogScale !== "auto") return scheme.backlogScale;
  return Math.max(1, Math.round(meanDevices(traffic) / Math.sqrt(traffic.arrivalSlots)));
}

/** A function that gives the scaled backlog by sector, in an array that it reuses. */
export function observer(episode: Episode, inputScale: number): () => Float32Array {
  const state = new Float32Array(episode.sectors);
  return () => {
    const { backlog } = episode;
    for (let j = 0; j < state.length; j++) state[j] = backlog[j] * inputScale;
    return state;
  };
}
