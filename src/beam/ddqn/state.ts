// What the network sees of the cell.
import type { Sees } from "../episode.ts";
import type { Use } from "../scheme.ts";
import { meanDevices, type Setting } from "../setting.ts";
import type { DdqnScheme } from "./keys.ts";

export const seesOf = ({ scheme }: Use<DdqnScheme>): Sees => scheme.sees ?? scheme.policy?.sees ?? "backlog";

/**
 * Training and validation episodes are cut `episodeSlots` after their last arrivals, and never sooner for a jam:
 * a policy that jammed the cell would then collect the least cost, and validate best.
 */
export function trainingSetting({ scheme, setting }: Use<DdqnScheme>): Setting {
  const maxSlots = Math.min(setting.maxSlots, setting.traffic.arrivalSlots - 1 + scheme.episodeSlots);
  return { ...setting, maxSlots, jam: { ...setting.jam, successShare: 0 } };
}

/** The backlog peaks between one slot's arrivals and all of them; "auto" is their geometric mean. */
export function backlogScaleOf({ scheme, setting: { traffic } }: Use<DdqnScheme>): number {
  if (scheme.backlogScale !== "auto") return scheme.backlogScale;
  return Math.max(1, Math.round(meanDevices(traffic) / Math.sqrt(traffic.arrivalSlots)));
}
