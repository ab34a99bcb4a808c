import type { Engine } from "../wasm/engine.ts";
import type { Traffic } from "./scenario.ts";

/** About three years. */
export const MAX_PERIOD_S = 1e8;

/** The periods of the TR's traffic models 2 and 1. */
const USUAL_PERIOD_S = { beta: 10, uniform: 60 };

export function deviceCount(traffic: Traffic): number {
  return traffic.file?.length ?? traffic.devices;
}

/** The time over which devices activate. */
export function periodS({ file, shape, periodS }: Traffic): number {
  if (file) {
    const latest = file.reduce((a, b) => Math.max(a, b), -Infinity);
    return Math.max(0, latest - file.reduce((a, b) => Math.min(a, b), Infinity));
  }
  if (shape === "burst") return 0;
  return periodS === "auto" ? USUAL_PERIOD_S[shape] : periodS;
}

/** The address of new `Arrivals`. Times from a file count from the earliest. */
export function createArrivals(engine: Engine, traffic: Traffic, occasionMs: number): number {
  const { file, devices, shape } = traffic;
  if (!file) {
    const [alpha, beta] = shape === "beta" ? [traffic.alpha, traffic.beta] : [1, 1];
    return engine.wasm.createDrawnArrivals(devices, (1000 * periodS(traffic)) / occasionMs, alpha, beta);
  }
  const times = new Float64Array(file.length + 1).fill(Infinity);
  times.set(file);
  // Logs mostly come in order, and sorting would cost more than the replication.
  if (file.some((time, i) => time < times[i - 1])) times.sort();
  const earliest = times[0];
  for (let i = 0; i < file.length; i++) {
    // Whole microseconds, so that 0.015 s is exactly the third occasion.
    times[i] = Math.max(1, Math.ceil(Math.round(1e6 * (times[i] - earliest)) / (1000 * occasionMs)));
  }
  return engine.wasm.createGivenArrivals(file.length, engine.upload(times));
}
