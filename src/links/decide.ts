import { exp } from "../wasm/math.ts";
import type { Frame } from "./frame.ts";

/**
 * The lowest of a frame's log-odds that can be accepted while the expected false links, Σ (1 − q) over those
 * accepted, stay within `falseAlarm` of the expected weak links. Infinity if none can.
 */
export function thresholdAt(falseAlarm: number, logOdds: Float32Array, frame: Frame): number {
  const { network, reports, measured } = frame;
  const rising = logOdds.toSorted();
  const weak = Float64Array.from(rising).map((score) => 1 / (1 + exp(score)));
  const links = network.siteX.length * network.sectorsPerSite * reports.devices;
  const knownWeak = links - measured.sector.length - rising.length;
  let allowed = falseAlarm * weak.reduce((sum, chance) => sum + chance, knownWeak);
  let threshold = Infinity;
  for (let k = rising.length - 1; k >= 0 && weak[k] <= allowed; k--) {
    allowed -= weak[k];
    if (rising[k] !== rising[k - 1]) threshold = rising[k];
  }
  return threshold;
}
