// A classified frame in the form that the map draws. This runs in a worker.
import { InputError } from "../../base/errors.ts";
import type { Points } from "../../cran/area.ts";
import type { Frame, Links } from "../../links/frame.ts";
import type { Site } from "../../links/sites/read.ts";
import { PAGE_LIMITS } from "../limits.ts";

export type LinkKind = "measured" | "inferred" | "missed" | "false";

export interface DrawnLink {
  site: number;
  sector: number;
  kind: LinkKind;
  /** For a measured link. */
  gainDb?: number;
}

export interface MapScene {
  sites: Site[];
  devices: { id: string; xM: number; yM: number; links: DrawnLink[] }[];
  /** Whether the true links are known, and with them which were missed or are false. */
  judged: boolean;
  /** Only a simulation knows this, and where the devices are. */
  clutter?: { scatterers: Points; blockers: Points; blockerRadiusM: number };
}

export function checkDrawable(counts: Record<string, number>, most: number = PAGE_LIMITS.drawnPoints): void {
  const crowd = Object.keys(counts).find((name) => counts[name] > most);
  if (crowd) throw new InputError(`A map with more than ${most} ${crowd} is not drawn.`);
}

/** By device: the links that were measured or `called` strong and, where `strong` is known, the ones that should have been. */
export function drawnLinks(frame: Frame, called: Uint8Array, strong?: Links): DrawnLink[][] {
  const { measured, unknown, network, reports } = frame;
  const shown = called.reduce((sum, one) => sum + one, (strong ?? measured).sector.length);
  checkDrawable({ links: shown }, PAGE_LIMITS.drawnLinks);
  return Array.from({ length: reports.devices }, (_, j) => {
    const links = new Map<number, Pick<DrawnLink, "kind" | "gainDb">>();
    for (const v of strong?.sector.subarray(strong.start[j], strong.start[j + 1]) ?? [])
      links.set(v, { kind: "missed" });
    for (let k = unknown.start[j]; k < unknown.start[j + 1]; k++) {
      if (called[k])
        links.set(unknown.sector[k], {
          kind: strong && !links.has(unknown.sector[k]) ? "false" : "inferred",
        });
    }
    for (let k = measured.start[j]; k < measured.start[j + 1]; k++) {
      links.set(measured.sector[k], { kind: "measured", gainDb: measured.gainDb[k] });
    }
    const { sectorsPerSite } = network;
    return [...links].map(([v, link]) => ({
      site: Math.floor(v / sectorsPerSite),
      sector: v % sectorsPerSite,
      ...link,
    }));
  });
}
