// An independent reference for the timed procedure of 3GPP TR 37.868, with barring and the beam receiver.
import { createDraws } from "./random.ts";

const DEFAULTS = {
  seed: 12345,
  runs: 8,
  devices: 30_000,
  /** Activations are Beta(3, 4) over the period, or else uniform. */
  beta: true,
  periodMs: 10_000,
  preambles: 54,
  grantsPerRar: 3,
  backoffMs: 20,
  maxTx: 10,
  /** Collided preambles are detected, and collide at Msg3. */
  late: false,
  /** Equal beams at Msg3; with 0 there is no radio. */
  beams: 0,
  radiusKm: 2,
  fixedShadowingDb: 8,
  shadowingDb: 0,
  penetrationDb: 0,
  barring: "none" as "none" | "fixed" | "ideal" | "estimated",
  factor: 0.5,
  barMs: 4000,
  /** The senders wanted at an occasion. The estimating rule counts only those that it hears. */
  load: 40,
};

export type RachOptions = Partial<typeof DEFAULTS>;

export interface RachResult {
  collisionProbability: number;
  successProbability: number;
  meanTransmissions: number;
  meanDelayMs: number;
}

interface Device {
  tx: number;
  angle: number;
  snr: number;
  startMs: number;
}

/** Pooled over all runs. */
export function rachReference(given: RachOptions = {}): RachResult {
  const options = { ...DEFAULTS, ...given };
  const { preambles, beams, barring, grantsPerRar } = options;
  const { uniform, normal, beta34, repeats } = createDraws(options.seed);
  const width = (2 * Math.PI) / beams;
  const elements = Math.ceil((1.391 * 4) / (Math.PI * Math.sin(width / 2)));
  /** The devices that are ready at each occasion. Occasions are 5 ms apart. */
  let calendar: (Device[] | null)[] = [];

  function gain(beam: number, angle: number): number {
    if (beams === 1) return 1;
    const half = (Math.PI / 4) * Math.sin(angle - beam * width);
    return (Math.sin(elements * half) / (elements * Math.sin(half))) ** 2;
  }

  function decodedAtMsg3(senders: Device[]): Device[] {
    if (!beams) return senders.length === 1 ? senders : [];
    const power = senders.map(({ snr }) => snr * 10 ** (0.1 * options.shadowingDb * normal()));
    return senders.filter(({ angle }, i) => {
      const beam = Math.round(angle / width);
      const total = senders.reduce((sum, other, j) => sum + power[j] * gain(beam, other.angle), 0);
      return 2 * power[i] * gain(beam, angle) > total + 1;
    });
  }

  function schedule(device: Device, ms: number): number {
    const occasion = Math.max(1, Math.ceil(ms / 5));
    (calendar[occasion] ??= []).push(device);
    return occasion;
  }

  function fail(device: Device, learnsAtMs: number): void {
    if (device.tx < options.maxTx) schedule(device, learnsAtMs + options.backoffMs * uniform());
  }

  function activate(): void {
    const km = Math.max(0.001, options.radiusKm * Math.sqrt(uniform()));
    const marginDb = 30.1 - options.penetrationDb + (beams ? options.fixedShadowingDb * normal() : 0);
    const device = {
      tx: 0,
      angle: 2 * Math.PI * uniform(),
      snr: 10 ** (marginDb / 10) * km ** -3.76,
      startMs: 0,
    };
    device.startMs = 5 * schedule(device, (options.beta ? beta34() : uniform()) * options.periodMs);
  }

  /** The senders of each preamble. */
  function send(ready: Device[], now: number, pass: number): Device[][] {
    const chosen = Array.from({ length: preambles }, (): Device[] => []);
    for (const device of ready) {
      if (barring === "fixed" && !device.tx && uniform() > options.factor) {
        schedule(device, now + (0.7 + 0.6 * uniform()) * options.barMs);
      } else if (uniform() > pass) {
        schedule(device, now + 5);
      } else {
        device.tx++;
        chosen[Math.floor(uniform() * preambles)].push(device);
      }
    }
    return chosen;
  }

  const totals = { succeeded: 0, transmissions: 0, delayMs: 0, collided: 0, occasions: 0 };

  /** Answers the preamble that is `rank`-th in the queue for grants. */
  function answer(senders: Device[], rank: number, now: number): void {
    if (rank >= 5 * grantsPerRar) return senders.forEach((device) => fail(device, now + 8));
    const msg3Ms = now + 8 + Math.floor(rank / grantsPerRar) + 1;
    const decoded = decodedAtMsg3(senders);
    for (const device of senders) {
      // The timer restarts at each repeat of Msg3. A Msg3 that nobody decodes is repeated to the end.
      const up = decoded.length ? repeats() : 5;
      const down = repeats();
      if (!decoded.includes(device) || up === 5 || down === 5) {
        fail(device, msg3Ms + 8 * Math.min(up, 4) + 48);
      } else {
        totals.succeeded++;
        totals.transmissions += device.tx;
        totals.delayMs += msg3Ms + 6 + 8 * up + 5 * down - device.startMs;
      }
    }
  }

  const isHeard = (device: Device): boolean => uniform() < 1 - Math.exp(-device.tx);

  for (let run = 0; run < options.runs; run++) {
    calendar = [];
    for (let n = 0; n < options.devices; n++) activate();
    let pass = 1;
    for (let occasion = 1; occasion < calendar.length; occasion++) {
      const now = 5 * occasion;
      const ready = calendar[occasion] ?? [];
      if (barring === "ideal") pass = Math.min(1, options.load / ready.length);
      const chosen = send(ready, now, pass);
      calendar[occasion] = null;
      if (barring === "estimated") {
        const idle = chosen.filter((senders) => !senders.some(isHeard)).length;
        const seen = -preambles * Math.log(Math.max(0.5, idle) / preambles);
        pass = Math.min(1, pass * (options.load / Math.max(1, seen)) ** 0.2);
      }
      const detected = [];
      for (const senders of chosen) {
        if (senders.length > 1) totals.collided++;
        if ((senders.length === 1 || options.late || beams) && senders.some(isHeard))
          detected.push({ senders, order: uniform() });
        else for (const device of senders) fail(device, now + 8);
      }
      detected.sort((a, b) => a.order - b.order).forEach(({ senders }, rank) => answer(senders, rank, now));
    }
    totals.occasions += calendar.length - 1;
  }
  return {
    collisionProbability: totals.collided / totals.occasions / preambles,
    successProbability: totals.succeeded / options.devices / options.runs,
    meanTransmissions: totals.transmissions / totals.succeeded,
    meanDelayMs: totals.delayMs / totals.succeeded,
  };
}
