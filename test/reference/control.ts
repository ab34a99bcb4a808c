// An independent reference for a controller that uses only LTE's own signals, backoff and barring, in the TR's cell.
import { createDraws } from "./random.ts";

const DEFAULTS = {
  seed: 12345,
  runs: 4,
  devices: 30_000,
  shape: "beta" as "beta" | "uniform" | "burst",
  periodMs: 10_000,
  preambles: 54,
  maxTx: 200,
  /** Collided preambles are detected, and collide at Msg3. */
  late: false,
  /** The backoff and the barring factor, where there is no control. */
  backoffMs: 20,
  factor: 1,
  control: false,
  /** The senders an occasion that the controller aims for, how often it may change barring, and how hard. */
  load: 45,
  updateMs: 640,
  gain: 12,
  /** After `t300` ms of trying, a device waits `retryMs` and starts again. */
  t300: Infinity,
  retryMs: 10_000,
};

export type ControlOptions = Partial<typeof DEFAULTS>;

export interface ControlResult {
  successProbability: number;
  meanDelayMs: number;
  p99DelayMs: number;
  transmissionsPerDevice: number;
}

/** The values that LTE can signal. */
const BACKOFFS_MS = [0, 10, 20, 30, 40, 60, 80, 120, 160, 240, 320, 480, 960];
const FACTORS = [0.05, 0.1, 0.15, 0.2, 0.25, 0.3, 0.4, 0.5, 0.6, 0.7, 0.75, 0.8, 0.85, 0.9, 0.95, 1];
const GRANTS = 15;

interface Device {
  tx: number;
  startMs: number;
  expiresMs: number;
}

interface Signals {
  backoffMs: number;
  factor: number;
}

/** It sees each occasion's idle preambles and grants, and keeps a calendar of the retries that its own backoff will bring. */
function createController(
  options: typeof DEFAULTS,
): (occasion: number, idle: number, granted: number) => Signals {
  const { preambles, load } = options;
  const expected: number[] = [];
  let [backlog, fresh, average] = [0, 0, 0];
  let announced = FACTORS.length - 1;
  let inForce = announced;
  return (occasion, idle, granted) => {
    const due = expected[occasion] ?? 0;
    const senders = idle
      ? Math.log(idle / preambles) / Math.log(1 - 1 / preambles)
      : Math.max(6 * preambles, due);
    const alone =
      options.late && senders ? Math.max(0.05, senders / preambles / Math.expm1(senders / preambles)) : 1;
    const failed = Math.max(0, senders - granted * alone);
    fresh += 0.1 * (senders - due - fresh);
    average += 0.1 * (senders - average);
    backlog = Math.max(0, backlog - due) + failed;
    const wantedMs = 2 * ((5 * backlog) / Math.max(5, load - Math.max(0, fresh)) - 10);
    const backoffMs = BACKOFFS_MS.find((ms) => ms >= wantedMs) ?? 960;
    const spread = Math.max(1, Math.round(backoffMs / 5));
    for (let k = occasion + 3; k < occasion + 3 + spread; k++)
      expected[k] = (expected[k] ?? 0) + failed / spread;
    if ((5 * occasion) % options.updateMs === 0) {
      // What was chosen at the last boundary holds from this one.
      inForce = announced;
      const steps = Math.round(options.gain * Math.log(load / Math.max(1, average)));
      announced = Math.max(0, Math.min(FACTORS.length - 1, inForce + steps));
    }
    return { backoffMs, factor: FACTORS[inForce] };
  };
}

/** Pooled over all runs. */
export function controlReference(given: ControlOptions = {}): ControlResult {
  const options = { ...DEFAULTS, ...given };
  const { uniform, beta34, repeats } = createDraws(options.seed);
  const activation = { burst: () => 0, uniform, beta: beta34 }[options.shape];
  const delaysMs: number[] = [];
  let sent = 0;
  /** The devices that are ready at each occasion. Occasions are 5 ms apart. */
  let calendar: (Device[] | null)[] = [];
  let signals: Signals = options;

  function schedule(device: Device, ms: number): number {
    const occasion = Math.max(1, Math.ceil(ms / 5));
    (calendar[occasion] ??= []).push(device);
    return occasion;
  }

  function fail(devices: Device[], learnAtMs: number): void {
    for (const device of devices) {
      const nextMs = learnAtMs + signals.backoffMs * uniform();
      if (nextMs > device.expiresMs) {
        device.tx = 0;
        schedule(device, device.expiresMs + options.retryMs);
      } else if (device.tx < options.maxTx) schedule(device, nextMs);
    }
  }

  /** The senders of each preamble. */
  function send(ready: Device[], now: number): Device[][] {
    const chosen = Array.from({ length: options.preambles }, (): Device[] => []);
    for (const device of ready) {
      if (!device.tx && uniform() > signals.factor) {
        schedule(device, now + (0.7 + 0.6 * uniform()) * 4000);
        continue;
      }
      if (device.tx++ === 0) device.expiresMs = now + options.t300;
      sent++;
      chosen[Math.floor(uniform() * options.preambles)].push(device);
    }
    return chosen;
  }

  /** Answers the preamble that is `rank`-th in the queue for grants. */
  function answer(senders: Device[], rank: number, now: number): void {
    if (rank >= GRANTS) return fail(senders, now + 8);
    const msg3Ms = now + 9 + Math.floor(rank / 3);
    const up = senders.length > 1 ? 5 : repeats();
    const down = repeats();
    if (up === 5 || down === 5) fail(senders, msg3Ms + 8 * Math.min(up, 4) + 48);
    else delaysMs.push(msg3Ms + 6 + 8 * up + 5 * down - senders[0].startMs);
  }

  const isHeard = (device: Device): boolean => uniform() < 1 - Math.exp(-device.tx);

  for (let run = 0; run < options.runs; run++) {
    calendar = [];
    signals = { backoffMs: options.backoffMs, factor: options.factor };
    const control = createController(options);
    for (let n = 0; n < options.devices; n++) {
      const device = { tx: 0, startMs: 0, expiresMs: Infinity };
      device.startMs = 5 * schedule(device, activation() * options.periodMs);
    }
    for (let occasion = 1; occasion < calendar.length; occasion++) {
      const now = 5 * occasion;
      const chosen = send(calendar[occasion] ?? [], now);
      calendar[occasion] = null;
      const detected = [];
      const missed: Device[] = [];
      let idle = 0;
      for (const senders of chosen) {
        const heard = senders.some(isHeard);
        if (!heard) idle++;
        if (heard && (senders.length === 1 || options.late)) detected.push({ senders, order: uniform() });
        else missed.push(...senders);
      }
      if (options.control) signals = control(occasion, idle, Math.min(GRANTS, detected.length));
      fail(missed, now + 8);
      detected.sort((a, b) => a.order - b.order).forEach(({ senders }, rank) => answer(senders, rank, now));
    }
  }
  delaysMs.sort((a, b) => a - b);
  const total = options.devices * options.runs;
  return {
    successProbability: delaysMs.length / total,
    meanDelayMs: delaysMs.reduce((a, b) => a + b, 0) / delaysMs.length,
    p99DelayMs: delaysMs[Math.floor(0.99 * delaysMs.length)],
    transmissionsPerDevice: sent / total,
  };
}
