// An independent reference for random access in an NB-IoT cell with three coverage levels.
import { COMMERCIAL_CELL, Carrier, type Cell, LEVELS, lanesOf, preambleMs } from "./nbiot-carrier.ts";
import { createDraws } from "./random.ts";

const DEFAULTS = {
  seed: 12345,
  runs: 20,
  /** Devices activate uniformly over the period. */
  devices: 1000,
  periodS: 10,
  /** Three coupling losses, and the share of devices at each. */
  lossDb: [130, 142, 155],
  shares: [0.8, 0.15, 0.05],
  /** Changes to the commercial cell. */
  set: {} as Partial<Cell>,
  /** Collided preambles are detected, and collide at Msg3. */
  late: true,
  backoffMs: 1024,
  inBand: false,
  t300: 10_000,
  /** How long each of the ten access classes has its turn; 0 for no barring. */
  rotateMs: 0,
  /** Every preamble is heard. */
  certain: false,
  /** The carrier has room for every message. */
  free: false,
  /** A device that gets no response moves up a level. */
  climb: true,
  dciDivisor: 2,
};

export type NbiotOptions = Partial<typeof DEFAULTS>;

export interface NbiotResult {
  success: number;
  /** Success by the level at which devices began. */
  byLevel: number[];
  meanDelayMs: number;
  minDelayMs: number;
  transmissionsPerDevice: number;
  /** The shares of devices that moved up a level, and that `t300` stopped. */
  climbed: number;
  timedOut: number;
  lanes: number;
}

/** By level, the downlink subframes of one grant and of Msg4. */
const STAND_ALONE = { grant: [1, 2, 8], msg4: [3, 4, 32] };
const IN_BAND = { grant: [2, 6, 96], msg4: [3, 20, 256] };
const GRANTS_A_RESPONSE = 12;

interface Device {
  lossDb: number;
  level: number;
  firstLevel: number;
  bornMs: number;
  tx: number;
  /** Preambles with no response at this level. */
  missed: number;
  expiresMs: number;
}

interface Detection {
  senders: Device[];
  order: number;
  /** When its Msg3 ends; -1 while it has no grant. */
  msg3Ms: number;
}

/** Pooled over all runs. */
export function nbiotReference(given: NbiotOptions = {}): NbiotResult {
  const options = { ...DEFAULTS, ...given };
  const cell = { ...COMMERCIAL_CELL, ...options.set };
  const cost = options.inBand ? IN_BAND : STAND_ALONE;
  const { uniform } = createDraws(options.seed);
  const lengthsMs = LEVELS.map((level) => preambleMs(cell, level));
  const horizonMs = 1000 * options.periodS + 10 * options.rotateMs + 200_000;
  const delaysMs: number[] = [];
  const totals = { sent: 0, climbed: 0, timedOut: 0, connected: [0, 0, 0], devices: [0, 0, 0] };
  /** By level, the devices that are ready at each occasion. */
  let calendar: Device[][][] = [];

  function isHeard({ level, lossDb, tx }: Device): boolean {
    const reps = cell.reps[level];
    const wantedDbm = cell.target + (tx - 1) * cell.step - 10 * Math.log10(reps);
    const receivedDbm = level ? 23 - lossDb : Math.min(23 - lossDb, wantedDbm);
    const shortfall = 0.1486 * 10 ** ((-118 - 2.8 * Math.log2(reps) - receivedDbm) / 10);
    return options.certain || uniform() < (1 + shortfall) * Math.exp(-shortfall);
  }

  function schedule(device: Device, ms: number): void {
    const { level } = device;
    const occasion = Math.max(0, Math.ceil((ms - cell.start[level]) / cell.period[level]));
    if (cell.start[level] + occasion * cell.period[level] > device.expiresMs) totals.timedOut++;
    else (calendar[level][occasion] ??= []).push(device);
  }

  function fail(devices: Device[], learnAtMs: number, noResponse: boolean): void {
    for (const device of devices) {
      if (device.tx === cell.maxTx) continue;
      if (noResponse && options.climb && device.level < 2 && ++device.missed === cell.tries[device.level]) {
        if (device.level === device.firstLevel) totals.climbed++;
        device.level++;
        device.missed = 0;
      }
      schedule(device, learnAtMs + options.backoffMs * uniform());
    }
  }

  function activate(): void {
    const { shares, rotateMs } = options;
    const draw = uniform();
    const lossDb = options.lossDb[draw < shares[0] ? 0 : draw < shares[0] + shares[1] ? 1 : 2];
    const level = cell.rsrp.filter((threshold) => cell.nrs - lossDb < threshold).length;
    const bornMs = 1000 * options.periodS * uniform();
    let beginsMs = bornMs;
    if (rotateMs) {
      const turn = Math.floor(bornMs / rotateMs);
      const turnsToWait = (Math.floor(10 * uniform()) - (turn % 10) + 10) % 10;
      if (turnsToWait) beginsMs = (turn + turnsToWait) * rotateMs;
    }
    totals.devices[level]++;
    const expiresMs = beginsMs + options.t300;
    schedule({ lossDb, level, firstLevel: level, bornMs, tx: 0, missed: 0, expiresMs }, beginsMs);
  }

  /** The preambles that are detected, in random order. The senders of the others fail when the window closes. */
  function detect(ready: Device[], level: number, closesMs: number): Detection[] {
    const chosen = Array.from({ length: cell.preambles[level] }, (): Device[] => []);
    for (const device of ready) {
      device.tx++;
      totals.sent++;
      chosen[Math.floor(uniform() * chosen.length)].push(device);
    }
    const detections: Detection[] = [];
    for (const senders of chosen) {
      if ((senders.length === 1 || options.late) && senders.some(isHeard))
        detections.push({ senders, order: uniform(), msg3Ms: -1 });
      else fail(senders, closesMs, true);
    }
    return detections.sort((a, b) => a.order - b.order);
  }

  /** Plays one occasion, whose preambles end at `endMs`, through to Msg4. */
  function play(carrier: Carrier, ready: Device[], level: number, endMs: number): void {
    const searchPeriodMs = cell.rmax[level] * cell.g[level];
    const opensMs = endMs + (cell.reps[level] >= 64 ? 40 : 3);
    const closesMs = opensMs + Math.min(10_240, cell.window[level] * searchPeriodMs);
    let queue = detect(ready, level, closesMs);
    const granted: Detection[] = [];
    for (let responseMs = opensMs; queue.length > 0;) {
      const batch = queue.slice(0, GRANTS_A_RESPONSE);
      responseMs = carrier.bookDown(level, responseMs, closesMs, batch.length * cost.grant[level]);
      if (responseMs < 0) break;
      for (const detection of batch) {
        detection.msg3Ms = carrier.bookUp(level, responseMs);
        if (detection.msg3Ms >= 0) granted.push(detection);
      }
      queue = queue.filter(({ msg3Ms }) => msg3Ms < 0);
    }
    for (const { senders } of queue) fail(senders, closesMs, true);
    for (const { senders, msg3Ms } of granted) {
      const deadlineMs = msg3Ms + Math.min(10_240, cell.timer[level] * searchPeriodMs);
      const msg4Ms =
        senders.length === 1 ? carrier.bookDown(level, msg3Ms + 3, deadlineMs, cost.msg4[level]) : -1;
      if (msg4Ms < 0) fail(senders, deadlineMs, false);
      else if (msg4Ms > senders[0].expiresMs) totals.timedOut++;
      else {
        totals.connected[senders[0].firstLevel]++;
        delaysMs.push(msg4Ms - senders[0].bornMs);
      }
    }
  }

  /** By level, the next occasion. */
  const next = [0, 0, 0];
  const endOf = (level: number): number =>
    cell.start[level] + next[level] * cell.period[level] + lengthsMs[level];

  for (let run = 0; run < options.runs; run++) {
    const carrier = new Carrier(cell, horizonMs, options.dciDivisor, options.free);
    calendar = [[], [], []];
    next.fill(0);
    for (let n = 0; n < options.devices; n++) activate();
    while (LEVELS.some((level) => next[level] < calendar[level].length)) {
      const level = LEVELS.reduce((a, b) => (endOf(b) < endOf(a) ? b : a));
      const endMs = endOf(level);
      play(carrier, calendar[level][next[level]++] ?? [], level, endMs);
    }
  }
  const total = options.devices * options.runs;
  delaysMs.sort((a, b) => a - b);
  return {
    success: delaysMs.length / total,
    byLevel: LEVELS.map((level) => totals.connected[level] / totals.devices[level] || 0),
    meanDelayMs: delaysMs.reduce((a, b) => a + b, 0) / delaysMs.length,
    minDelayMs: delaysMs[0] ?? 0,
    transmissionsPerDevice: totals.sent / total,
    climbed: totals.climbed / total,
    timedOut: totals.timedOut / total,
    lanes: lanesOf(cell),
  };
}
