// Rough sizes of an episode, good to a factor of a few, for sharing out work and showing progress.
import { edgePowerDbm } from "../radio/radio.ts";
import { exp } from "../wasm/math.ts";
import { meanDevices, type Setting } from "./setting.ts";

const SLOT_MS = 2e-4;
const ADMISSION_MS = 1e-3;
const ATTEMPT_MS = 4e-6;

/** The attempts that noise alone costs a device at the edge, with the normal distribution taken as a logistic one. */
function edgeAttempts({ cell, receiver }: Setting, shadowDb: number): number {
  const shortDb = receiver.noiseDbm + receiver.sinrDb + shadowDb - edgePowerDbm(cell);
  return 1 + exp((1.7 * shortDb) / Math.max(cell.shadowingDb, 0.1));
}

export function episodeCost(setting: Setting): { slots: number; ms: number } {
  const { traffic, cell, maxSlots, jam } = setting;
  const devices = meanDevices(traffic);
  // Arrivals pile up when a slot brings more than it can serve, which is about one device a preamble.
  const backlog = Math.max(devices / traffic.arrivalSlots, devices - traffic.arrivalSlots * cell.preambles);
  const load = backlog / cell.preambles;
  const collisions = load * (0.6 + load / 36);
  const tries = collisions + 0.7 + 0.3 * edgeAttempts(setting, 0);
  const longest = 2 * (collisions + edgeAttempts(setting, 2 * cell.fixedShadowingDb));
  const untilJam = tries * jam.successShare > 1 ? Math.ceil(jam.attempts / backlog) : Infinity;
  const slots = Math.min(maxSlots, untilJam, traffic.arrivalSlots + longest);
  const attempts = devices * Math.min(slots, tries);
  const ms =
    ADMISSION_MS * traffic.arrivalSlots + SLOT_MS * slots + ATTEMPT_MS * attempts * (1 + cell.beams / 32);
  return { slots, ms };
}
