// The refusal of what cannot be run, or is too large.
import { InputError, quote } from "../base/errors.ts";
import { LIMITS } from "../base/limits.ts";
import { areaOf } from "./area.ts";
import { LINKS_LIMIT } from "./channel.ts";
import { pilotSlots } from "./derived.ts";
import type { ScaledScenario } from "./scenario.ts";
import { sizeOf } from "./size.ts";

export const MOST = {
  cells: 50_000_000,
  /** Of scatterers, and of blockers. */
  obstacles: 5_000_000,
  legGains: 200_000_000,
  /** About half a minute. */
  steps: 2e10,
  /** The engine can address 2.1e9. */
  bytes: 1.9e9,
};

function checkLayout({ network }: ScaledScenario, areaM2: number): void {
  const { sites, sectors, antennas, marginM } = network;
  if (sectors > antennas) {
    throw new InputError(
      `is ${sectors}, but an array of ${antennas} antennas forms at most ${antennas}`,
      "network.sectors",
    );
  }
  if (areaM2 < 1) {
    throw new InputError(
      `is ${marginM}, and the sites enclose no area for devices, being fewer than three or in a line; give a margin`,
      "network.marginM",
    );
  }
  if (typeof sites === "number") return;
  const seen = new Set<string>();
  const repeated = sites.find(({ id }) => seen.size === seen.add(id).size);
  if (repeated)
    throw new InputError(`has two sites named ${quote(repeated.id)}; give each its own`, "network.sites");
}

export function checkScenario(scenario: ScaledScenario): void {
  const { access } = scenario;
  const slots = pilotSlots(access);
  if (slots < 1 || slots > LIMITS.pilotSlots) {
    throw new InputError(
      `is ${access.overhead}, which gives ${slots} pilot slots, but there must be from 1 to ${LIMITS.pilotSlots}`,
      "access.overhead",
    );
  }
  const areaM2 = areaOf(scenario.network).sizeM2;
  checkLayout(scenario, areaM2);

  const size = sizeOf(scenario, areaM2);
  const limit = (value: number, most: number, key: string, what: string, cure: string): void => {
    if (value <= most) return;
    const [found, allowed] = [value, most].map((count) => count.toPrecision(2));
    throw new InputError(`gives about ${found} ${what}, but at most ${allowed} are allowed; ${cure}`, key);
  };
  const load = access.activeDevices === undefined ? "access.arrivalRate" : "access.activeDevices";
  const shorten = "lower it, or shorten the reach with network.thresholdDb and the channel's keys";
  const thin = `lower it to suit the area of ${(areaM2 / 1e6).toPrecision(3)} km²`;
  limit(
    size.cells,
    MOST.cells,
    "network.sites",
    "reports a frame",
    "use fewer sites, sectors or pilot slots",
  );
  limit(size.scatterers, MOST.obstacles, "channel.scatterersPerM2", "scatterers", thin);
  limit(size.blockers, MOST.obstacles, "channel.blockersPerM2", "blockers", thin);
  limit(
    size.legGains,
    MOST.legGains,
    "channel.scatterersPerM2",
    "gains from scatterers to sectors",
    "lower it, or raise channel.pathFloorDb",
  );
  limit(size.steps, MOST.steps, load, "steps of work a frame", shorten);
  limit(size.links, LINKS_LIMIT, load, "links a frame", shorten);
  limit(
    size.bytes,
    MOST.bytes,
    load,
    "bytes of memory",
    "lower it, or use fewer sites, pilot slots or scatterers",
  );
}
